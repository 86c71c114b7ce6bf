"""What a request passes before the SDK sees it: its Host and Origin, its token, and its size."""

import contextlib
import time
from collections.abc import Sequence
from dataclasses import dataclass

import anyio
import anyio.to_thread
from mcp.server.transport_security import TransportSecurityMiddleware, TransportSecuritySettings
from mcp_types import INVALID_REQUEST
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ...storage import limits
from ...storage.errors import StoreUnusableError
from ..mcp import surrogates
from . import log, wording
from .tokens import Token, Tokens

# Checks have threads of their own, so that slow calls cannot make a replica look dead.
_CHECKS_AT_ONCE = 4


@dataclass(frozen=True)
class Rules:
    hosts: Sequence[str]
    """The names that the server answers to."""
    workspace: str | None = None
    """The only workspace that is served."""
    needs_token: bool = True


def workspace_of(scope: Scope) -> str:
    """The workspace that a request was admitted to."""
    return scope["state"]["workspace"]


class Gate:
    def __init__(self, app: ASGIApp, tokens: Tokens, rules: Rules) -> None:
        self._app, self._tokens, self._rules = app, tokens, rules
        hosts = [f"[{host}]" if host.count(":") > 1 else host for host in rules.hosts]
        hosts += [f"{host}:*" for host in hosts]
        origins = [f"{scheme}://{host}" for scheme in ("http", "https") for host in hosts]
        self._names = TransportSecurityMiddleware(
            TransportSecuritySettings(allowed_hosts=hosts, allowed_origins=origins)
        )
        self._checks = anyio.CapacityLimiter(_CHECKS_AT_ONCE)
        self._streams: set[anyio.CancelScope] = set()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request, notes, start = Request(scope, receive), log.notes(scope), time.monotonic()

        async def noting(message: Message) -> None:
            if "status" in message:
                notes["status"] = message["status"]
            await send(message)

        try:
            with contextlib.suppress(ClientDisconnect):
                await self._serve(request, noting)
        except HTTPException as refusal:
            await _response(refusal)(scope, receive, noting)
        finally:
            log.event("request", **notes, ms=round(1000 * (time.monotonic() - start), 1))

    async def health(self, _: Request) -> Response:
        """Whether the database answers. It tells nothing else, so anyone may ask."""
        try:
            await self._find("")
        except HTTPException as refusal:
            return JSONResponse({"status": "unavailable"}, refusal.status_code)
        return JSONResponse({"status": "ok"})

    def end_streams(self) -> None:
        """They never end by themselves, so a shutdown would wait for them in vain."""
        for stream in self._streams:
            stream.cancel()

    async def _serve(self, request: Request, send: Send) -> None:
        if refused := await self._names.validate_request(request):
            raise HTTPException(refused.status_code, wording.FOREIGN_NAME)
        workspace = await self._admit(request)
        request.state.workspace = log.notes(request.scope)["workspace"] = workspace
        unread = [{"type": "http.request", "body": surrogates.repaired(await _body(request))}]

        async def receive() -> Message:
            return unread.pop() if unread else await request.receive()

        # The SDK refuses a request whose body does not agree with this header.
        if request.headers.get("mcp-method") == "subscriptions/listen":
            await self._stream(request, receive, send)
        else:
            await self._app(request.scope, receive, send)

    async def _admit(self, request: Request) -> str | None:
        if not self._rules.needs_token:
            return self._rules.workspace
        scheme, _, secret = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            raise HTTPException(401, wording.NO_TOKEN, {"WWW-Authenticate": "Bearer"})
        token = await self._find(secret.strip())
        if not token or self._rules.workspace not in (None, token.workspace):
            challenge = {"WWW-Authenticate": 'Bearer error="invalid_token"'}
            raise HTTPException(401, wording.BAD_TOKEN, challenge)
        log.notes(request.scope)["token"] = token.id
        return token.workspace

    async def _find(self, secret: str) -> Token | None:
        try:
            return await anyio.to_thread.run_sync(self._tokens.find, secret, limiter=self._checks)
        except StoreUnusableError as error:
            log.event("database", cause=str(error))
            raise HTTPException(503, wording.UNAVAILABLE, {"Retry-After": "1"}) from None

    async def _stream(self, request: Request, receive: Receive, send: Send) -> None:
        """A subscription may outlive its token, so each part of it is admitted anew."""
        stream, is_open = anyio.CancelScope(), False

        async def admitted(message: Message) -> None:
            nonlocal is_open
            if message.get("more_body"):
                try:
                    await self._admit(request)
                except HTTPException:
                    stream.cancel()
                    await anyio.sleep_forever()
            await send(message)
            is_open = "status" in message or bool(message.get("more_body"))

        self._streams.add(stream)
        try:
            with stream:
                await self._app(request.scope, receive, admitted)
        finally:
            self._streams.discard(stream)
        if is_open:
            await send({"type": "http.response.body"})


async def _body(request: Request) -> bytes:
    if int(request.headers.get("content-length", 0)) > limits.REQUEST_BYTES:
        raise HTTPException(413, wording.TOO_LARGE)
    body = bytearray()
    async for part in request.stream():
        body += part
        if len(body) > limits.REQUEST_BYTES:
            raise HTTPException(413, wording.TOO_LARGE)
    return bytes(body)


def _response(refusal: HTTPException) -> Response:
    error = {"code": INVALID_REQUEST, "message": refusal.detail}
    body = {"jsonrpc": "2.0", "id": None, "error": error}
    return JSONResponse(body, refusal.status_code, refusal.headers)
