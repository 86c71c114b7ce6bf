import contextlib
import socket
import threading
from dataclasses import dataclass

import httpx2
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from ctxfs.server.http.gate import Rules
from ctxfs.server.http.service import Replica
from ctxfs.server.http.tokens import Tokens
from ctxfs.storage.workspace import data_folder

MODERN = "2026-07-28"


@dataclass(frozen=True)
class Address:
    url: str

    @contextlib.asynccontextmanager
    async def client(self, token, mode="auto"):
        headers = {"Authorization": f"Bearer {token}"}
        async with (
            httpx2.AsyncClient(headers=headers, trust_env=False, timeout=60) as http,
            Client(streamable_http_client(self.url, http_client=http), mode=mode) as client,
        ):
            yield client

    def request(self, token, method, params=None, modern=True):
        """The arguments for httpx of one bare request."""
        params = dict(params or {})
        headers = {"Accept": "application/json, text/event-stream"}
        if token is not None:
            headers["Authorization"] = f"Bearer {token}"
        if modern:
            params["_meta"] = {
                "io.modelcontextprotocol/protocolVersion": MODERN,
                "io.modelcontextprotocol/clientCapabilities": {},
            }
            headers |= {"MCP-Protocol-Version": MODERN, "Mcp-Method": method}
            if name := params.get("name") or params.get("uri"):
                headers["Mcp-Name"] = name
        body = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        return {"method": "POST", "url": self.url, "headers": headers, "json": body}


@pytest.fixture
def http():
    with httpx2.Client(trust_env=False, timeout=60) as client:
        yield client


@pytest.fixture
def tokens(database_url):
    with contextlib.closing(Tokens(data_folder())) as opened:
        yield opened


@pytest.fixture
def start(tokens):
    """Starts a replica in a thread, on a port of its own."""

    def started(**rules):
        listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        address = Address(f"http://127.0.0.1:{listener.getsockname()[1]}/mcp")
        replica = Replica(data_folder(), tokens, Rules(["127.0.0.1", "ctxfs.test"], **rules))
        thread = threading.Thread(target=replica.run, args=([listener],))
        thread.start()
        stack.callback(thread.join)
        stack.callback(setattr, replica, "should_exit", True)
        return address

    with contextlib.ExitStack() as stack:
        yield started


@pytest.fixture
def service(start):
    return start()


@pytest.fixture
def address():
    """For a server that the test has started itself."""
    return Address
