"""Whatever was acknowledged outlives `kill -9`. The 200 rounds run with `pytest -m slow`."""

import contextlib
import itertools
import json
import random
import re
import subprocess
import sys
import threading
import time
from subprocess import DEVNULL, PIPE

import pytest

from ctxfs.server.api import Ctxfs
from ctxfs.storage import content, integrity, workspace
from ctxfs.storage.search import indexer, sequence, shelf

HELLO = {
    "protocolVersion": "2025-11-25",
    "capabilities": {},
    "clientInfo": {"name": "test", "version": "1"},
}


def text_of(mark):
    lines = random.Random(mark).choice([1000, 1000, 4000])
    return "".join(f"step {n} of {mark}: compiled module_{n}\n" for n in range(lines))


class Rounds:
    """Each kills one process at a random moment, and yields the stand-ins that it gave out."""

    def __init__(self, command, shell_event):
        self.command, self.shell_event = command, shell_event
        self.chance = random.Random(8)
        self.marks = (f"job{n}x" for n in itertools.count())
        self.hook_seconds = 0

    def kill_within(self, seconds, process):
        threading.Timer(self.chance.uniform(0, seconds), process.kill).start()

    def server(self):
        process = subprocess.Popen(self.command.line("serve"), stdin=PIPE, stdout=PIPE, bufsize=0)

        def ask(method, params):
            request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
            process.stdin.write(json.dumps(request).encode() + b"\n")
            return process.stdout.readline()

        with process, contextlib.suppress(OSError):
            ask("initialize", HELLO)
            for n, mark in enumerate(self.marks):
                reply = ask(
                    "tools/call", {"name": "offload", "arguments": {"content": text_of(mark)}}
                )
                if not reply.endswith(b"\n"):
                    return
                if n == 0:
                    self.kill_within(0.2, process)
                yield mark, reply.decode()

    def hook(self):
        mark, started = next(self.marks), time.monotonic()
        line = self.command.line("hook", "claude-code")
        with subprocess.Popen(line, stdin=PIPE, stdout=PIPE) as process:
            if self.hook_seconds:
                self.kill_within(1.2 * self.hook_seconds, process)
            reply, _ = process.communicate(self.shell_event(text_of(mark)))
        if not self.hook_seconds:  # the first shows how long a hook lives
            self.hook_seconds = time.monotonic() - started
            yield from self.hook()
        if reply:
            yield mark, reply.decode()

    def indexer(self):
        with Ctxfs() as ctxfs:
            mark, place = next(self.marks), ctxfs.store.workspace
            file = ctxfs.store.write(f"/outputs/{mark}.txt", content.from_text(text_of(mark)))
        line = [sys.executable, "-m", indexer.__name__, place.home, place.name]
        with subprocess.Popen(line, stderr=DEVNULL) as process:
            while process.poll() is None and not (shelf.folder(place) / "draft").exists():
                with contextlib.suppress(subprocess.TimeoutExpired):
                    process.wait(0.002)
            self.kill_within(0.1, process)
        yield mark, file.path


def assert_whole_and_found(acknowledged):
    with Ctxfs() as ctxfs:
        for mark, reply in acknowledged:
            path = re.search(r"/outputs/[\w.-]+\w", reply)[0]
            assert ctxfs.original(path) == text_of(mark).encode()
            assert path in ctxfs.search(mark)


@pytest.mark.parametrize("count", [3, pytest.param(200, marks=pytest.mark.slow)])
def test_every_acknowledged_write_is_whole_and_found_after_a_kill(command, shell_event, count):
    rounds, acknowledged = Rounds(command, shell_event), []
    kinds = itertools.cycle([rounds.indexer, rounds.hook, rounds.server])
    for kind in itertools.islice(kinds, count):
        latest = list(kind())
        assert_whole_and_found(latest)
        acknowledged += latest
    with Ctxfs() as ctxfs, shelf.lock(place := workspace.resolve()):
        store = ctxfs.store
        assert integrity.verify(store) == []
        # A write that was not acknowledged is either whole or not there.
        for text in map(store.text, store.files("/")):
            assert text == text_of(re.search(r"job\d+x", text)[0])
        indexer.catch_up(store)
        position = sequence.position(store)
        assert shelf.covered(shelf.volumes(place, position)) == position.last_page
    assert len(acknowledged) >= 2 * count // 3
    assert_whole_and_found(acknowledged)
