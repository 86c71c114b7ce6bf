"""One JSON object a line, on standard error.

Every value is a number or a name that the server chose. What a client sent is never logged.
"""

import datetime
import json
import logging
import sys
from typing import Any

from mcp import MCPError
from mcp.server.context import CallNext, HandlerResult
from mcp_types.methods import MONOLITH_NOTIFICATIONS, MONOLITH_REQUESTS
from starlette.types import Scope

from .. import faults, wording
from ..mcp.asking import Context


def event(name: str, **fields: object) -> None:
    now = datetime.datetime.now(datetime.UTC).isoformat(timespec="milliseconds")
    sys.stderr.write(json.dumps({"time": now, "event": name, **fields}) + "\n")


def notes(scope: Scope) -> dict[str, Any]:
    """The fields of a request's line, which each layer adds to."""
    return scope["state"].setdefault("notes", {})


async def note_call(ctx: Context, call_next: CallNext) -> HandlerResult:
    """The SDK's middleware: notes the method, the tool, and whether the call failed."""
    fields = notes(ctx.request.scope) if ctx.request else {}
    if ctx.method in MONOLITH_REQUESTS or ctx.method in MONOLITH_NOTIFICATIONS:
        fields["method"] = ctx.method
    if (tool := (ctx.params or {}).get("name")) in [*wording.DESCRIPTIONS]:
        fields["tool"] = tool
    try:
        result = await call_next(ctx)
    except MCPError:
        fields["failed"] = True
        raise
    if isinstance(result, dict) and result.get("isError"):
        fields["failed"] = True
    return result


def take_over_logging() -> None:
    logging.basicConfig(level=logging.WARNING, handlers=[_Places()], force=True)
    logging.captureWarnings(True)


class _Places(logging.Handler):
    """A library's message may quote a request, so only its place is told."""

    def emit(self, record: logging.LogRecord) -> None:
        fields = {"logger": record.name, "at": f"{record.filename}:{record.lineno}"}
        fault = record.exc_info[1] if record.exc_info else None
        if isinstance(fault, Exception) and fault.__traceback__:
            fields["fault"] = faults.describe(fault)
        event(record.levelname.lower(), **fields)
