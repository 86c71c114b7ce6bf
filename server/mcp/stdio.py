"""Serving one host over standard input and output."""

import functools
import io
import threading
from collections.abc import Sequence
from pathlib import Path

import anyio
import anyio.to_thread
import mcp_types as types
from mcp.server.lowlevel import NotificationOptions
from mcp.server.stdio import stdio_server
from mcp.shared.message import SessionMessage

from ...storage import workspace
from ..api import Ctxfs
from . import app, warming, wire
from .asking import Client, Context

_SECONDS_TO_ANSWER = 0.05  # a host's start-up ends with the tool list; warming up waits for that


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
    options = server.create_initialization_options(NotificationOptions(resources_changed=True))
    accepted, incoming = anyio.create_memory_object_stream[SessionMessage | Exception]()
    async with (
        stdio_server(stdin=anyio.wrap_file(io.StringIO())) as (_, outgoing),
        anyio.create_task_group() as tasks,
        accepted,
    ):
        tasks.start_soon(server.run, incoming, outgoing, options)
        messages = wire.messages()
        while message := await anyio.to_thread.run_sync(next, messages, None):
            stream = outgoing if isinstance(message, wire.Refused) else accepted
            await stream.send(SessionMessage(message))
            if isinstance(message, types.JSONRPCRequest) and message.method == "tools/list":
                threading.Timer(_SECONDS_TO_ANSWER, warming.ensure).start()
