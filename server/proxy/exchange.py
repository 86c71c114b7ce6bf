"""What the proxy makes of each message.

Only two kinds are ever rewritten: a tool's large result, and the tool list. Any other line, and any
line that causes a fault, goes on as the very bytes that came.
"""

from __future__ import annotations

import contextlib
import functools
import json
import threading
from typing import TYPE_CHECKING, NamedTuple

from ...storage.limits import MEGABYTE
from ...summarizer import policy
from .. import results, spelling
from ..faults import failing_open
from ..results import StandIns, is_list, is_object
from . import wording
from .lines import encode

if TYPE_CHECKING:
    from collections.abc import Callable

    from ...storage.store import Store
    from ..results import Json
    from .place import Place
    from .reading import Reader


class Request(NamedTuple):
    method: str
    params: Json


class Exchange:
    def __init__(
        self, place: Place, to_host: Callable[[bytes], None], *, offers_tools: bool
    ) -> None:
        self._place, self._to_host, self._offers_tools = place, to_host, offers_tools
        self._awaited: dict[object, Request] = {}
        self._tasks: dict[str, Json] = {}
        """The call behind each task, whose result comes in answer to a later request."""
        self._apps: set[str] = set()
        """Tools whose results a user interface reads, and so must get whole."""
        self._store: Store | None = None
        """Open from a reply's first large text until the host has that reply."""
        self._opened = contextlib.ExitStack()

    def is_awaited(self) -> bool:
        return bool(self._awaited)

    def from_host(self, line: bytes) -> bytes:
        """What to send to the server."""
        with failing_open("wrap", self._place.home):
            return b"" if self._keeps(_message(line, json.loads)) else line
        return line

    def from_server(self, line: bytes) -> bytes:
        """What to send to the host."""
        with failing_open("wrap", self._place.home):
            message = _message(line, spelling.loads)
            # The server numbers its own requests, so their ids may equal the host's.
            request = None if "method" in message else self._awaited.pop(_id(message), None)
            if not request or not is_object(result := message.get("result")):
                return line
            stand_ins = StandIns()
            if new := self._rewritten(request, result, line, stand_ins):
                line = encode({**message, "result": new})
                stand_ins.count_savings()
        return line

    def tidy(self) -> None:
        """What the host need not wait for, once it has its result."""
        self._store = None
        with failing_open("wrap", self._place.home):
            self._opened.close()

    def _keeps(self, message: Json) -> bool:
        """Takes note of the host's message. True if it is for the proxy itself."""
        method, params = message.get("method"), message.get("params")
        params = params if is_object(params) else {}
        if not isinstance(method, str):
            return self._place.takes(message)
        if method == "notifications/cancelled":
            self._awaited.pop(_id(params, "requestId"), None)
        if (request_id := _id(message)) is None:
            return False
        self._place.learn(method, params)
        self._awaited[request_id] = Request(method, params)
        if method == "tools/call" and self._offers_tools and params.get("name") in wording.OFFERED:
            threading.Thread(target=self._answer, args=(request_id, params), daemon=False).start()
            return True
        return False

    def _answer(self, request_id: object, call: Json) -> None:
        result = self._reader.call(call["name"], call.get("arguments"))
        if self._awaited.pop(request_id, None):
            self._to_host(encode({"jsonrpc": "2.0", "id": request_id, "result": result}))

    def _rewritten(
        self, request: Request, result: Json, line: bytes, stand_ins: StandIns
    ) -> Json | None:
        method, params = request
        if method == "tools/list":
            return self._listed(result, is_first_page=not params.get("cursor"))
        if method == "tools/call" and (task := _task_of(result)):
            self._tasks[task] = params
            return None
        if len(line) <= policy.LARGE_RESULT_TOKENS:  # a token is at least a byte
            return None
        call = params if method == "tools/call" else self._tasks.get(str(params.get("taskId")))
        if call is None or call.get("name") in self._apps:
            return None
        stand_in = functools.partial(self._stand_in, stand_ins, call)
        if method in ("tools/call", "tasks/result"):
            return results.replaced(result, stand_in)
        if method == "tasks/get" and is_object(done := result.get("result")):
            return (new := results.replaced(done, stand_in)) and {**result, "result": new}
        return None

    def _listed(self, result: Json, *, is_first_page: bool) -> Json | None:
        """Without output schemas: a client would reject a stand-in for not fitting one."""
        tools: list[Json] = []
        for tool in result["tools"]:
            if _is_app(tool):
                self._apps.add(tool["name"])
                tools.append(tool)
            elif not (self._offers_tools and tool["name"] in wording.OFFERED):
                tools.append({key: v for key, v in tool.items() if key != "outputSchema"})
        if self._offers_tools and is_first_page:
            tools += self._reader.definitions()
        return None if tools == result["tools"] else {**result, "tools": tools}

    def _stand_in(self, stand_ins: StandIns, call: Json, text: str) -> str | None:
        ending = wording.THE_REST if self._offers_tools else ""
        return stand_ins.make(text, call["name"], call.get("arguments"), self._open, ending)

    def _open(self) -> Store:
        from ...storage.store import Store

        if not self._store:
            self._store = Store(self._place.resolved(shared=not self._offers_tools))
            self._opened.callback(self._store.close)
            self._opened.enter_context(self._store.database.hurrying())
        return self._store

    @functools.cached_property
    def _reader(self) -> Reader:
        from .reading import Reader

        return Reader(self._place)


def _message(line: bytes, loads: Callable[[str], object]) -> Json:
    """Empty for a line that is no single message, such as a server's banner."""
    try:
        message = _parsed(line, loads)
    except (ValueError, RecursionError):
        return {}
    return message if is_object(message) else {}


def _parsed(line: bytes, loads: Callable[[str], object]) -> object:
    """`json` first decodes the whole line, to four times its size if it holds one emoji.

    On many small values it is as quick as pydantic, and spares the look for floats.
    """
    if len(line) > MEGABYTE and b'"structuredContent"' not in line:
        import pydantic_core

        with contextlib.suppress(ValueError):  # only `json` takes half an emoji, or deep nesting
            if not _holds_float(message := pydantic_core.from_json(line)):
                return message
    return loads(line.decode())


def _holds_float(value: object) -> bool:
    """pydantic keeps no float's spelling."""
    if is_object(value):
        return any(map(_holds_float, value.values()))
    return any(map(_holds_float, value)) if is_list(value) else isinstance(value, float)


def _id(message: Json, key: str = "id") -> object:
    value = message.get(key)
    return value if type(value) in (str, int, float, spelling.Number) else None


def _task_of(result: Json) -> str | None:
    match result:
        case {"task": {"taskId": str(task)}} | {"resultType": "task", "taskId": str(task)}:
            return task
        case _:
            return None


def _is_app(tool: Json) -> bool:
    meta = tool.get("_meta")
    return is_object(meta) and ("ui" in meta or "ui/resourceUri" in meta)
