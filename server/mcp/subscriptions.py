"""Telling subscribers of new and grown transcripts, whichever process recorded them."""

import contextlib
from collections.abc import Awaitable, Callable

import anyio
import anyio.abc
import anyio.to_thread
import mcp_types as types
from mcp.server.session import ServerSession
from mcp.server.subscriptions import (
    InMemorySubscriptionBus,
    ListenHandler,
    ResourcesListChanged,
    ResourceUpdated,
    ServerEvent,
)

from ...storage import paths
from ...storage.errors import CtxfsError
from ...storage.store import Store
from . import resources
from .asking import Context

# Hooks and other replicas record transcripts too. The store is polled only while someone listens.
_POLL_SECONDS = 1


async def _lengths(store: Store) -> dict[str, int]:
    files = await anyio.to_thread.run_sync(store.files, paths.TRANSCRIPTS)
    return {resources.uri_of(file): file.lines for file in files}


async def _watch(
    store: Store,
    publish: Callable[[ServerEvent], Awaitable[None]],
    *,
    task_status: anyio.abc.TaskStatus[None],
) -> None:
    known = await _lengths(store)
    task_status.started()
    while True:
        await anyio.sleep(_POLL_SECONDS)
        before = known
        with contextlib.suppress(CtxfsError):
            known = await _lengths(store)
        if before.keys() != known.keys():
            await publish(ResourcesListChanged())
        if changed := sorted({uri for uri, _ in before.items() ^ known.items()}):
            for uri in (resources.TRANSCRIPTS, *changed, *(f"{uri}/summary" for uri in changed)):
                await publish(ResourceUpdated(uri=uri))


async def listen(
    store: Store, context: Context, params: types.SubscriptionsListenRequestParams
) -> types.SubscriptionsListenResult:
    """The stateless revision: a subscription is one long request."""
    bus = InMemorySubscriptionBus()
    async with anyio.create_task_group() as tasks:
        await tasks.start(_watch, store, bus.publish)
        result = await ListenHandler(bus)(context, params)
        tasks.cancel_scope.cancel()
    return result  # pyright: ignore[reportPossiblyUnboundVariable]


class Subscriber:
    """The older revision: one connection's subscriptions, which outlive their requests."""

    def __init__(self, tasks: anyio.abc.TaskGroup) -> None:
        self._tasks = tasks
        self._watching: dict[str, anyio.CancelScope] = {}

    async def add(self, store: Store, session: ServerSession, uri: str) -> None:
        async def send(event: ServerEvent) -> None:
            if isinstance(event, ResourcesListChanged):
                await session.send_resource_list_changed()
            elif event == ResourceUpdated(uri=uri):
                await session.send_resource_updated(uri)

        async def watch(*, task_status: anyio.abc.TaskStatus[None]) -> None:
            with scope:
                await _watch(store, send, task_status=task_status)

        self.remove(uri)
        scope = self._watching[uri] = anyio.CancelScope()
        await self._tasks.start(watch)

    def remove(self, uri: str) -> None:
        if scope := self._watching.pop(uri, None):
            scope.cancel()
