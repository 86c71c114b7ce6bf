"""One replica: its socket, its routes, and its life from start to shutdown."""

import contextlib
import ipaddress
import os
import signal
import socket
from collections.abc import AsyncGenerator, Sequence
from pathlib import Path

import anyio
import anyio.to_thread
import mcp_types as types
import uvicorn
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.applications import Starlette
from starlette.routing import Route

from ...storage import database, limits, tokens
from ..api import Ctxfs
from ..mcp import app, tools
from ..mcp.asking import Client, Context
from . import gate, log, wording, workspaces
from .gate import Gate, Rules
from .tokens import Tokens

_LOOPBACK = ("127.0.0.1", "localhost", "::1")
_SECONDS_TO_FINISH = 25  # Kubernetes kills after 30
_IDLE_SECONDS = 75  # longer than a load balancer's usual 60, so that it closes first
_SECONDS_BETWEEN_SWEEPS = 10
# Threads share one interpreter. With more, a writer keeps its workspace's turn for longer while it
# waits for its share; with fewer, a few slow calls would hold up all the others.
_CALLS_AT_ONCE = 16


def serve(
    host: str, port: int, home: Path, *, only: str | None, needs_token: bool, names: Sequence[str]
) -> None:
    """Until SIGTERM or SIGINT. Without tokens, `only` is the workspace that everyone gets."""
    with _listen(host, port, loopback_only=not needs_token) as listener:
        rules = Rules([*_LOOPBACK, host, socket.gethostname(), *names], only, needs_token)
        with contextlib.closing(Tokens(home)) as known:
            log.take_over_logging()
            tokens.encoding()
            replica = Replica(home, known, rules)
            # Having shut down, uvicorn sends itself the signal again, to end as if killed by it.
            for stop in (signal.SIGTERM, signal.SIGINT):
                signal.signal(stop, replica.handle_exit)
            address, port = listener.getsockname()[:2]
            address = f"[{address}]" if ":" in address else address
            log.event("listening", url=f"http://{address}:{port}/mcp", needs_token=needs_token)
            replica.run([listener])
    log.event("stopped")


def _listen(host: str, port: int, loopback_only: bool) -> socket.socket:
    try:
        # A name such as localhost means its IPv4 address, which every client tries.
        family, *_, address = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
        if loopback_only and not ipaddress.ip_address(address[0]).is_loopback:
            raise wording.OpenToAllError(host)
        listener = socket.create_server(address, family=family)
    except (OSError, UnicodeError) as error:
        raise wording.CannotListenError(
            host, port, getattr(error, "strerror", "bad name")
        ) from None
    # A reply's head and body are sent apart, and the body would wait 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listener


class Replica(uvicorn.Server):
    def __init__(self, home: Path, known: Tokens, rules: Rules) -> None:
        self._home = home
        server = app.build(self._open, app.Offer(wording.INSTRUCTIONS, _tools, has_sessions=False))
        server.middleware.append(log.note_call)
        # A reply that is streamed would be cut off by a shutdown; a whole one is waited for.
        self._protocol = StreamableHTTPSessionManager(
            server,
            stateless=True,
            json_response=True,
            json_cancel_on_disconnect=True,
            max_request_body_size=limits.REQUEST_BYTES,
        )
        self._gate = Gate(self._protocol.handle_request, known, rules)
        routes = [Route("/mcp", self._gate), Route("/health", self._gate.health)]
        config = uvicorn.Config(
            Starlette(routes=routes, lifespan=self._running),
            ws="none",
            log_config=None,
            access_log=False,
            server_header=False,
            timeout_keep_alive=_IDLE_SECONDS,
            timeout_graceful_shutdown=_SECONDS_TO_FINISH,
        )
        super().__init__(config)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        log.event("stopping")
        self._gate.end_streams()
        await super().shutdown(sockets)

    def _open(self, context: Context, _: Client) -> Ctxfs:
        assert context.request is not None
        return workspaces.opened(gate.workspace_of(context.request.scope), self._home)

    @contextlib.asynccontextmanager
    async def _running(self, _: Starlette) -> AsyncGenerator[None]:
        anyio.to_thread.current_default_thread_limiter().total_tokens = _CALLS_AT_ONCE
        async with self._protocol.run(), anyio.create_task_group() as tasks:
            if os.environ.get(database.URL_VARIABLE):
                tasks.start_soon(self._sweep)
            yield
            tasks.cancel_scope.cancel()

    async def _sweep(self) -> None:
        while True:
            await anyio.to_thread.run_sync(workspaces.follow_database, self._home)
            await anyio.sleep(_SECONDS_BETWEEN_SWEEPS)


def _tools() -> list[types.Tool]:
    """Without `file`, so that no model is invited to try it."""
    offered = tools.definitions()
    for tool in offered:
        tool.description = wording.DESCRIPTIONS.get(tool.name, tool.description)
        kept = {n: spec for n, spec in tool.input_schema["properties"].items() if n != "file"}
        tool.input_schema = {**tool.input_schema, "properties": kept}
    return offered
