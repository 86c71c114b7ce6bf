"""What only the real wire can show."""

import json
import subprocess
import sys

import pytest

from ctxfs.server.api import Ctxfs
from ctxfs.storage import limits


class Wire:
    def __init__(self, process):
        self.process = process

    def send(self, **message):
        self.process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self.process.stdin.flush()

    def receive(self):
        return json.loads(self.process.stdout.readline())

    def start(self, number, tool, **arguments):
        params = {"name": tool, "arguments": arguments, "_meta": {"progressToken": "p"}}
        self.send(method="tools/call", params=params, id=number)

    def answer(self, number):
        return next(m for m in iter(self.receive, None) if m.get("id") == number)

    def call(self, tool, **arguments):
        self.start(7, tool, **arguments)
        answer = self.answer(7)
        return (
            answer["error"]["message"]
            if "error" in answer
            else answer["result"]["content"][0]["text"]
        )


@pytest.fixture
def wire():
    command = [sys.executable, "-m", "ctxfs.server.cli", "serve"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        wire = Wire(process)
        client = {"name": "test", "version": "1"}
        params = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client}
        wire.send(id=0, method="initialize", params=params)
        assert "offload(file=" in wire.receive()["result"]["instructions"]
        wire.send(method="notifications/initialized")
        yield wire
        process.stdin.close()
        assert process.wait(30) == 0


def test_odd_and_oversized_requests_are_answered_and_the_server_goes_on(wire):
    assert "saved" in wire.call("offload", content="half \ud83d, whole 🙂, text \\ud83d", path="/a")
    assert "64 MB" in wire.call("offload", content="x" * limits.REQUEST_BYTES)
    nested = json.loads("[" * 300 + "]" * 300)
    assert "200 levels" in wire.call("summarize_transcript", messages=nested)
    assert wire.call("read_file", path="/a").endswith("1: half \ufffd, whole 🙂, text \\ud83d")


def test_long_work_reports_progress_and_can_be_cancelled(wire):
    with Ctxfs() as ctxfs:
        ctxfs.offload("match\n" * 3_000_000, path="/long.txt")
    wire.start(1, "search", query="match", mode="exact")
    first, second = wire.receive()["params"], wire.receive()["params"]
    assert first["progress"] < second["progress"]
    assert first["message"].startswith("Searching")
    wire.send(method="notifications/cancelled", params={"requestId": 1})
    wire.start(2, "read_file", path="/long.txt", start_line=-1)
    assert "3000000: match" in str(wire.answer(2))
    wire.process.stdin.close()
    assert b'"result"' not in wire.process.stdout.read()
