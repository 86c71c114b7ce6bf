"""Requests from standard input.

The SDK's own reader does not limit a line, refuses a lone surrogate, does not name the nesting
limit, and takes nearly twice as long over a large request.
"""

import io
import re
import sys
from collections.abc import Iterator

import mcp_types as types
import pydantic
import pydantic_core

from ...storage import limits
from .. import wording
from . import surrogates

_BUFFER = 1 << 20
_EDGE = 200  # bytes at each end of a request; clients put its id first or last
_ID = re.compile(rb'"id": ?(?:(\d{1,18})|"([\w.:-]{1,80})")')


class Refused(types.JSONRPCError):
    """Our answer to a line that is no message, as against an error that the client sent."""


def messages() -> Iterator[types.JSONRPCMessage]:
    """Blocks until the next message, and ends with the input."""
    wire = io.BufferedReader(io.FileIO(sys.stdin.fileno(), closefd=False), _BUFFER)
    while line := wire.readline(limits.REQUEST_BYTES + 1):
        if len(line) > limits.REQUEST_BYTES:
            end = line[-_EDGE:]
            while not end.endswith(b"\n") and (more := wire.readline(_BUFFER)):
                end = (end + more)[-_EDGE:]
            yield _refused(line[:_EDGE], end, types.INVALID_REQUEST, wording.REQUEST_TOO_LARGE)
        elif not line.isspace():
            yield _parsed(line)


def _parsed(line: bytes) -> types.JSONRPCMessage:
    try:
        value = pydantic_core.from_json(line)
        message = types.jsonrpc_message_adapter.validate_python(value, by_name=False)
        if isinstance(message, types.JSONRPCNotification) and value.get("id") is not None:
            types.JSONRPCRequest.model_validate(value)  # a request with an id of the wrong type
    except pydantic.ValidationError:
        return _refused(line, line, types.INVALID_REQUEST, wording.NOT_A_REQUEST)
    except ValueError as error:
        if (repaired := surrogates.repaired(line)) != line:
            return _parsed(repaired)
        why = wording.REQUEST_TOO_DEEP if "recursion limit" in str(error) else wording.NOT_JSON
        return _refused(line, line, types.PARSE_ERROR, why)
    return message


def _refused(start: bytes, end: bytes, code: int, why: str) -> Refused:
    first = _ID.search(start[:_EDGE].partition(b'"params"')[0])
    found = first or [None, *_ID.finditer(end[-_EDGE:])][-1]
    request = None if not found else int(found[1]) if found[1] else found[2].decode()
    return Refused(jsonrpc="2.0", id=request, error=types.ErrorData(code=code, message=why))
