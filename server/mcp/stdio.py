"""Serving one host over standard input and output."""

import functools
import importlib
import io
import re
import sys
import threading
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from pathlib import Path

import anyio
import anyio.to_thread
import mcp_types as types
import pydantic_core
from mcp.server.lowlevel import NotificationOptions
from mcp.server.stdio import stdio_server
from mcp.shared.message import SessionMessage

from ...storage import limits, tokens, workspace
from .. import wording
from ..api import Ctxfs
from . import app
from .asking import Client, Context

_BUFFER = 1 << 20
_SECONDS_TO_ANSWER = 0.05  # a host's start-up ends with the tool list; warming up waits for that
_EDGE = 200  # bytes at each end of a request; clients put its id first or last
_ID = re.compile(rb'"id": ?(?:(\d{1,18})|"([\w.:-]{1,80})")')
_SURROGATE_ESCAPE = re.compile(
    rb"\\(?:\\|u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|(u[dD][89a-fA-F]\w\w))"
)


def serve(name: str | None, project: Path | None, home: Path | None, allow: Sequence[Path]) -> None:
    anyio.run(_serve, opener(name, project, home, allow))


def opener(
    name: str | None, project: Path | None, home: Path | None, allow: Sequence[Path]
) -> app.Opener:
    """Opens the workspace on first use, so that a fault in it is a reply and not a dead server."""
    settled: list[Ctxfs] = []

    @functools.cache
    def open_at(folder: Path | None) -> Ctxfs:
        return Ctxfs(name, project=folder or project, home=home, allow=allow)

    def open_for(_: Context, client: Client) -> Ctxfs:
        if settled:
            return settled[0]
        found = workspace.resolve(name, project, home).project
        roots = [] if found else client.roots()
        opened = open_at(workspace.resolve(name, project, home, roots or ()).project)
        if roots is not None:
            settled.append(opened)
        return opened

    return open_for


async def _serve(opener: app.Opener) -> None:
    server = app.build(opener)
    requests = _Requests()
    async with stdio_server(stdin=requests) as (incoming, outgoing):
        requests.reply = outgoing.send
        options = server.create_initialization_options(NotificationOptions(resources_changed=True))
        await server.run(incoming, outgoing, options)


def _warm_up() -> None:
    """Loads what the first call would otherwise wait for, while the user is still typing."""
    for module in ("offloading", "previews", "replies.best"):
        importlib.import_module(f"...summarizer.{module}", __package__)
    tokens.encoding()


def _nests_too_deeply(line: bytes) -> bool:
    """The SDK would only say "Parse error". Messages are the one argument that nests."""
    try:
        if b'"messages"' in line:
            pydantic_core.from_json(line)
    except ValueError as error:
        return "recursion limit" in str(error)
    return False


class _Requests(anyio.AsyncFile[str]):
    """Standard input for the SDK, which neither limits a line nor takes a lone surrogate."""

    reply: Callable[[SessionMessage], Awaitable[None]]

    def __init__(self) -> None:
        super().__init__(sys.stdin)
        self._wire = io.BufferedReader(io.FileIO(sys.stdin.fileno(), closefd=False), _BUFFER)

    async def __aiter__(self) -> AsyncIterator[str]:
        while line := await anyio.to_thread.run_sync(self._wire.readline, limits.REQUEST_BYTES + 1):
            if len(line) > limits.REQUEST_BYTES:
                end = await anyio.to_thread.run_sync(self._skip_rest, line[-_EDGE:])
                await self._refuse(line[:_EDGE], end, wording.REQUEST_TOO_LARGE)
                continue
            if b"\\ud" in line or b"\\uD" in line:
                # JavaScript hosts send half an emoji when they cut a string.
                line = _SURROGATE_ESCAPE.sub(lambda m: b"\\ufffd" if m[1] else m[0], line)
            if _nests_too_deeply(line):
                await self._refuse(line[:_EDGE], line[-_EDGE:], wording.REQUEST_TOO_DEEP)
                continue
            yield line.decode(errors="replace")
            if b'"tools/list"' in line[:_EDGE]:
                threading.Timer(_SECONDS_TO_ANSWER, _warm_up).start()

    def _skip_rest(self, end: bytes) -> bytes:
        while not end.endswith(b"\n") and (more := self._wire.readline(_BUFFER)):
            end = (end + more)[-_EDGE:]
        return end

    async def _refuse(self, start: bytes, end: bytes, why: str) -> None:
        found = _ID.search(start.partition(b'"params"')[0]) or [None, *_ID.finditer(end)][-1]
        request = None if not found else int(found[1]) if found[1] else found[2].decode()
        error = types.ErrorData(code=types.INVALID_REQUEST, message=why)
        await self.reply(SessionMessage(types.JSONRPCError(jsonrpc="2.0", id=request, error=error)))
