"""ctxfs in a LangChain agent's loop: `create_agent(model, middleware=[CtxfsMiddleware()])`.

The agent's state keeps its history. Only what is sent to the model is compacted.
"""

import dataclasses
import functools
import json
from collections.abc import Awaitable, Callable, Generator, Mapping
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from anyio import to_thread
from langchain.agents.middleware import AgentMiddleware, AgentState, ModelRequest, ModelResponse
from langchain_core.messages import BaseMessage, ToolMessage, messages_from_dict
from langchain_core.tools import BaseTool, StructuredTool, ToolException
from langchain_core.utils.function_calling import convert_to_openai_tool
from langgraph.prebuilt.tool_node import ToolCallRequest
from langgraph.runtime import Runtime
from langgraph.types import Command

from ..storage import paths, tokens
from ..storage.errors import CtxfsError
from ..summarizer import defaults, policy
from ..summarizer.compaction import copies_pointer
from ..summarizer.compaction import wording as compaction_wording
from ..summarizer.compaction.settings import Settings
from ..summarizer.formats import read_messages
from ..summarizer.replies import Mode
from ..summarizer.transcripts.recording import record
from . import offered, wording
from .api import Ctxfs
from .faults import failing_open

ToolReply = ToolMessage | Command[Any]

_OWN_FOLDERS = (paths.OUTPUTS, paths.INPUTS, paths.TRANSCRIPTS)
_ANY_WINDOW = 200_000  # lets the other settings be checked before the model is known


class CtxfsMiddleware(AgentMiddleware):
    """Replaces large results at once, compacts at `trigger`, and gives the agent two tools.

    Without `context_window`, the model's profile gives it. Without `session`, the thread's id
    names the transcript. If ctxfs cannot store, the agent goes on with everything in its window.
    """

    def __init__(
        self,
        ctxfs: Ctxfs | None = None,
        *,
        context_window: int | None = None,
        trigger: float = defaults.TRIGGER,
        keep_recent: int = defaults.KEEP_RECENT,
        max_turns: int | None = None,
        session: str | None = None,
    ) -> None:
        self.ctxfs = ctxfs or Ctxfs()
        self.tools = _tools(self.ctxfs)
        self._settings = Settings(context_window or _ANY_WINDOW, trigger, keep_recent, max_turns)
        self._window, self._session = context_window, session
        self._tool_tokens: dict[str, int] = {}

    @property
    def name(self) -> str:
        """Deep Agents gives up its own summariser for a middleware of the same name."""
        return "SummarizationMiddleware"

    def wrap_model_call(
        self, request: ModelRequest, handler: Callable[[ModelRequest], ModelResponse]
    ) -> ModelResponse:
        return handler(self._compacted(request))

    async def awrap_model_call(
        self, request: ModelRequest, handler: Callable[[ModelRequest], Awaitable[ModelResponse]]
    ) -> ModelResponse:
        return await handler(await to_thread.run_sync(self._compacted, request))

    def wrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], ToolReply]
    ) -> ToolReply:
        return self._answered(request) or self._shortened(request, handler(request))

    async def awrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Awaitable[ToolReply]]
    ) -> ToolReply:
        answer = await to_thread.run_sync(self._answered, request)
        return answer or await to_thread.run_sync(self._shortened, request, await handler(request))

    def after_agent(self, state: AgentState[Any], runtime: Runtime[None]) -> None:
        """The last answer is in no request, so it is recorded here."""
        with self._failing_open():
            messages = read_messages([_fields(message) for message in state["messages"]])
            record(self.ctxfs.store, messages, self._session_in(runtime))

    async def aafter_agent(self, state: AgentState[Any], runtime: Runtime[None]) -> None:
        await to_thread.run_sync(self.after_agent, state, runtime)

    def _compacted(self, request: ModelRequest) -> ModelRequest:
        window = self._window or (request.model.profile or {}).get("max_input_tokens")
        if not window:
            raise CtxfsError(compaction_wording.NO_WINDOW)
        # The tools' schemas are in the window too.
        free = window - sum(map(self._size_of, request.tools))
        settings = dataclasses.replace(self._settings, context_window=free)
        with self._failing_open():
            result = self.ctxfs.compact_transcript(
                [_fields(message) for message in request.messages],
                system=request.system_message and request.system_message.content,
                session=self._session_in(request.runtime),
                **dataclasses.asdict(settings),
            )
            if result.steps:
                return _rebuilt(request, result.messages, result.system)
        return request

    def _answered(self, request: ToolCallRequest) -> ToolMessage | None:
        """The reply to a call that must not reach its tool."""
        call = request.tool_call
        reply = functools.partial(ToolMessage, tool_call_id=call["id"], name=call["name"])
        if not call["name"].startswith(offered.PREFIX) and copies_pointer(call["args"]):
            return reply(compaction_wording.COPIED_POINTER, status="error")
        # Stand-ins say "read_file" and "search", which an agent may have of its own, or lack.
        tool = next((t for t in self.tools if t.name == offered.PREFIX + call["name"]), None)
        path = str(call["args"].get("path") or call["args"].get("file_path"))
        with self._failing_open():
            if tool and path.startswith(_OWN_FOLDERS) and self.ctxfs.store.find(path):
                return reply(tool.run(_as_ours(call["args"])))
        return None

    def _shortened(self, request: ToolCallRequest, reply: ToolReply) -> ToolReply:
        """Here, and not only before the model, since Deep Agents would cut a large result first."""
        call = request.tool_call
        with self._failing_open():
            if isinstance(reply, ToolMessage) and isinstance(text := reply.content, str):
                stand_in = policy.stand_in_for(self.ctxfs.store, text, call["name"], call["args"])
                return reply.model_copy(update={"content": stand_in}) if stand_in else reply
        return reply

    def _session_in(self, runtime: Runtime[None]) -> str | None:
        """A subagent shares its parent's thread, so its transcript is named from its task."""
        run = runtime.execution_info
        if run and "|" in run.checkpoint_ns:
            return None
        return self._session or (str(run.thread_id) if run and run.thread_id else None)

    def _size_of(self, tool: BaseTool | dict[str, Any]) -> int:
        if not isinstance(tool, BaseTool):
            return tokens.count(json.dumps(tool, default=str))
        if tool.name not in self._tool_tokens:
            self._tool_tokens[tool.name] = tokens.count(json.dumps(convert_to_openai_tool(tool)))
        return self._tool_tokens[tool.name]

    def _failing_open(self) -> AbstractContextManager[None]:
        return failing_open("langchain", self.ctxfs.store.workspace.home)


def _tools(ctxfs: Ctxfs) -> list[BaseTool]:
    def read_file(
        path: str = "/",
        start_line: int | None = None,
        end_line: int | None = None,
        column: int | None = None,
        query: str | None = None,
        max_tokens: int = defaults.READ_TOKENS,
    ) -> str:
        place = {"start_line": start_line, "end_line": end_line, "column": column}
        with _told_to_model():
            page = ctxfs.read_file(path, **place, query=query, max_tokens=max_tokens)
        return offered.reply(page, max_tokens)

    def search(
        query: str,
        path: str | None = None,
        mode: Mode = "ranked",
        offset: int = 0,
        max_tokens: int = defaults.SEARCH_TOKENS,
    ) -> str:
        with _told_to_model():
            return ctxfs.search(query, path=path, mode=mode, offset=offset, max_tokens=max_tokens)

    return [
        StructuredTool.from_function(
            function,
            name=offered.PREFIX + function.__name__,
            description=wording.DESCRIPTIONS[function.__name__],
            handle_tool_error=True,
        )
        for function in (read_file, search)
    ]


@contextmanager
def _told_to_model() -> Generator[None]:
    """Any other exception would end the agent's run; this one goes to the model."""
    try:
        yield
    except CtxfsError as error:
        raise ToolException(offered.explained(error)) from error


def _as_ours(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """Deep Agents' `read_file` takes `file_path`, and an `offset` counted from 0."""
    if "file_path" not in arguments:
        return dict(arguments)
    start = int(arguments.get("offset") or 0) + 1
    end = start + int(limit) - 1 if (limit := arguments.get("limit")) else None
    return {"start_line": start, "end_line": end, **arguments, "path": arguments["file_path"]}


def _fields(message: BaseMessage) -> dict[str, Any]:
    return message.model_dump(exclude={"artifact", "response_metadata", "usage_metadata"})


def _rebuilt(request: ModelRequest, compacted: list[dict[str, Any]], system: Any) -> ModelRequest:
    """Kept messages are copies of the originals, so they keep what JSON cannot hold."""
    originals = {message.id: message for message in request.messages if message.id}
    messages: list[Any] = []
    for fields in compacted:
        if original := originals.get(fields.get("id", "")):
            changes = {name: fields[name] for name in ("content", "tool_calls") if name in fields}
            messages.append(original.model_copy(update=changes))
        else:
            messages += messages_from_dict([{"type": fields["type"], "data": fields}])
    if request.system_message is None:
        return request.override(messages=messages)
    prompt = request.system_message.model_copy(update={"content": system})
    return request.override(messages=messages, system_message=prompt)
