"""The protocol's handlers. Each opens the caller's workspace, calls one function, and replies."""

import contextlib
import functools
from collections.abc import AsyncGenerator, Callable
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any, TypeVar

import anyio
import mcp_types as types
from mcp import MCPError
from mcp.server.lowlevel import Server
from mcp_types.version import MODERN_PROTOCOL_VERSIONS

from ...storage.errors import CtxfsError
from ...storage.text import encodable
from .. import wording
from ..api import Ctxfs
from . import prompts, resources, subscriptions, tools
from .asking import Client, Context, Unanswered
from .subscriptions import Subscriber
from .working import in_thread

Opener = Callable[[Context, Client], Ctxfs]
"""Gives a request's workspace. It runs in a worker thread."""

_T = TypeVar("_T")
_RECORDING = frozenset({"summarize_transcript", "compact_transcript"})


@dataclass(frozen=True)
class Offer:
    """What depends on the transport."""

    instructions: str
    tools: Callable[[], list[types.Tool]]
    has_sessions: bool
    """Whether a client of the older revision can be told anything between its requests."""


_LOCAL = Offer(wording.INSTRUCTIONS, tools.definitions, has_sessions=True)


def build(opener: Opener, offer: Offer = _LOCAL) -> Server[Subscriber]:
    handlers = _Handlers(opener, offer)
    return Server(
        "ctxfs",
        version=version("ctxfs"),
        instructions=offer.instructions,
        get_tool_input_schema=_schema,
        lifespan=_lifespan,
        on_list_tools=handlers.list_tools,
        on_call_tool=handlers.call_tool,
        on_list_resources=handlers.list_resources,
        on_list_resource_templates=handlers.list_templates,
        on_read_resource=handlers.read_resource,
        on_subscribe_resource=handlers.subscribe if offer.has_sessions else None,
        on_unsubscribe_resource=handlers.unsubscribe if offer.has_sessions else None,
        on_subscriptions_listen=handlers.listen,
        on_list_prompts=handlers.list_prompts,
        on_get_prompt=handlers.get_prompt,
    )


def _schema(tool: str) -> dict[str, Any] | None:
    """Spares the SDK listing every tool at each call over HTTP."""
    return tools.schema(tool) if tool in wording.DESCRIPTIONS else None


@contextlib.asynccontextmanager
async def _lifespan(_: Server[Subscriber]) -> AsyncGenerator[Subscriber]:
    async with anyio.create_task_group() as tasks:
        yield Subscriber(tasks)
        tasks.cancel_scope.cancel()


class _Handlers:
    def __init__(self, opener: Opener, offer: Offer) -> None:
        self._opener = opener
        self._offer = offer

    async def list_tools(self, context: Context, params: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=self._offer.tools())

    async def call_tool(
        self, context: Context, params: types.CallToolRequestParams
    ) -> types.CallToolResult | types.InputRequiredResult:
        tool, given = params.name, params.arguments or {}
        if tool not in wording.DESCRIPTIONS:
            raise MCPError(types.INVALID_PARAMS, wording.unknown_tool(tool))

        def work() -> str:
            arguments, client = tools.validate(tool, given), Client(context, params)
            ctxfs = self._opener(context, client)
            if tool in _RECORDING and not ctxfs.writer and (writer := client.writer()):
                ctxfs = ctxfs.with_writer(writer)
            return tools.call(ctxfs, tool, arguments)

        try:
            reply = await in_thread(context, work)
        except Unanswered as question:
            return question.result
        except CtxfsError as error:
            return tools.failure(str(error), given)
        if (
            tool == "summarize_transcript"
            and self._offer.has_sessions
            and context.protocol_version not in MODERN_PROTOCOL_VERSIONS
        ):
            await context.session.send_resource_list_changed()
        return tools.result(reply)

    async def list_resources(self, context: Context, params: object) -> types.ListResourcesResult:
        return types.ListResourcesResult(
            resources=await self._run(context, params, resources.recent)
        )

    async def list_templates(
        self, context: Context, params: object
    ) -> types.ListResourceTemplatesResult:
        return types.ListResourceTemplatesResult(resource_templates=resources.templates())

    async def read_resource(
        self, context: Context, params: types.ReadResourceRequestParams
    ) -> types.ReadResourceResult | types.InputRequiredResult:
        try:
            read = functools.partial(resources.read, uri=params.uri)
            return types.ReadResourceResult(contents=[await self._run(context, params, read)])
        except Unanswered as question:
            return question.result

    async def subscribe(
        self, context: Context, params: types.SubscribeRequestParams
    ) -> types.EmptyResult:
        store = await self._run(context, params, lambda ctxfs: ctxfs.store)
        await context.lifespan_context.add(store, context.session, params.uri)
        return types.EmptyResult()

    async def unsubscribe(
        self, context: Context, params: types.UnsubscribeRequestParams
    ) -> types.EmptyResult:
        context.lifespan_context.remove(params.uri)
        return types.EmptyResult()

    async def listen(
        self, context: Context, params: types.SubscriptionsListenRequestParams
    ) -> types.SubscriptionsListenResult:
        store = await self._run(context, params, lambda ctxfs: ctxfs.store)
        return await subscriptions.listen(store, context, params)

    async def list_prompts(self, context: Context, params: object) -> types.ListPromptsResult:
        return types.ListPromptsResult(prompts=prompts.definitions())

    async def get_prompt(
        self, context: Context, params: types.GetPromptRequestParams
    ) -> types.GetPromptResult | types.InputRequiredResult:
        session = (params.arguments or {}).get("session")
        try:
            return await self._run(context, params, lambda c: prompts.get(c, params.name, session))
        except Unanswered as question:
            return question.result

    async def _run(self, context: Context, params: object, work: Callable[[Ctxfs], _T]) -> _T:
        """For all but tools, where a failure is a protocol error."""
        client = Client(context, params)
        try:
            return await in_thread(context, lambda: work(self._opener(context, client)))
        except CtxfsError as error:
            raise MCPError(types.INVALID_PARAMS, encodable(str(error))) from None
