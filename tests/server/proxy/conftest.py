import json
import sys

import pytest

from ctxfs.server.proxy.exchange import Exchange
from ctxfs.server.proxy.lines import encode
from ctxfs.server.proxy.place import Place


class Wire:
    """An exchange, with the test as both its host and its server."""

    def __init__(self, offers_tools=False, home=None):
        self.sent = []
        place = Place(None, None, home, self.sent.append)
        self.exchange = Exchange(place, self.sent.append, offers_tools=offers_tools)

    def ask(self, method, params, result):
        """What the host gets when the server answers with `result`."""
        request = encode({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
        assert self.exchange.from_host(request) == request
        reply = self.exchange.from_server(encode({"jsonrpc": "2.0", "id": 1, "result": result}))
        self.exchange.tidy()
        return json.loads(reply)["result"]

    def call(self, result, tool="build", **arguments):
        return self.ask("tools/call", {"name": tool, "arguments": arguments}, result)


@pytest.fixture
def wire():
    return Wire


@pytest.fixture
def log():
    return "".join(f"step {n}: built target_{n} in {n % 97} ms\n" for n in range(1000))


@pytest.fixture(scope="session")
def wrap():
    return [sys.executable, "-m", "ctxfs.server.cli", "wrap"]
