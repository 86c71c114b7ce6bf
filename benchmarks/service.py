"""Two replicas on a throwaway PostgreSQL, under load and under faults, all on loopback.

    python -m benchmarks.service [--clients 50] [--workspaces 1] [--seconds 15] [--stored-mb 0]

Each client writes a 10 KB note through one replica, and at once reads it and searches for it
through the other. In the second phase a replica is killed, and in the third the database crashes.
At the end every acknowledged note is read again. It prints JSON, and fails if anything was wrong.
"""

import argparse
import contextlib
import http.client
import json
import math
import os
import random
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Generator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

import psutil

from ctxfs.server.api import Ctxfs
from ctxfs.server.http.tokens import Tokens
from ctxfs.storage.content import Content
from scripts.postgres import Cluster, throwaway

NOTE_LINES = 128
OUTAGE_SECONDS = 1
PATIENCE_SECONDS = 90
PAUSE_AFTER_FAILURE = 0.1
PROTOCOL = "2026-07-28"


class UnavailableError(Exception):
    """The replica or its database is down. Any other answer counts as an answer."""


class Replica:
    """A server process with a data folder, and so an index, of its own."""

    def __init__(self, home: Path) -> None:
        self.home, self.port = home, 0
        self.start()

    def start(self) -> None:
        command = ["serve", "--http", "--port", str(self.port), "--home", str(self.home)]
        log = self.home.with_suffix(".log")
        with log.open("w") as output:
            self.process = subprocess.Popen(
                [sys.executable, "-m", "ctxfs.server.cli", *command], stderr=output
            )
        wait_until(lambda: "\n" in log.read_text())
        url = json.loads(log.read_text().splitlines()[0])["url"]
        self.port = int(url.removesuffix("/mcp").rpartition(":")[2])

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()


class Client:
    def __init__(self, token: str) -> None:
        self._token = token
        self._connections: dict[int, http.client.HTTPConnection] = {}

    def call(self, replica: Replica, tool: str, **arguments: object) -> str:
        fresh = http.client.HTTPConnection("127.0.0.1", replica.port, timeout=PATIENCE_SECONDS)
        connection = self._connections.setdefault(replica.port, fresh)
        meta = {"protocolVersion": PROTOCOL, "clientCapabilities": dict[str, str]()}
        envelope = {f"io.modelcontextprotocol/{name}": value for name, value in meta.items()}
        params = {"name": tool, "arguments": arguments, "_meta": envelope}
        request = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
        headers = {"Authorization": f"Bearer {self._token}", "Content-Type": "application/json"}
        headers |= {"Accept": "application/json, text/event-stream", "Mcp-Name": tool}
        headers |= {"MCP-Protocol-Version": PROTOCOL, "Mcp-Method": "tools/call"}
        try:
            connection.request("POST", "/mcp", json.dumps(request), headers)
            response = connection.getresponse()
            reply = json.load(response)
        except (OSError, http.client.HTTPException):
            connection.close()
            raise UnavailableError from None
        text = (
            reply["error"]["message"] if "error" in reply else reply["result"]["content"][0]["text"]
        )
        if response.status == 503 or "database cannot be used" in text:
            raise UnavailableError
        return text

    def close(self) -> None:
        for connection in self._connections.values():
            connection.close()


@dataclass
class Load:
    replicas: list[Replica]
    tokens: list[str]
    """One for each client."""
    written: list[tuple[str, str]] = field(default_factory=list[tuple[str, str]])
    """Every acknowledged note's token and word."""
    wrong: list[str] = field(default_factory=list[str])
    timings: list[tuple[str, float]] = field(default_factory=list[tuple[str, float]])
    failures: list[float] = field(default_factory=list[float])

    def phase(self, seconds: float, fault: Callable[[], None] | None = None) -> dict[str, object]:
        self.timings, self.failures = [], []
        done, start = threading.Event(), time.monotonic()
        with ThreadPoolExecutor(len(self.tokens)) as threads:
            clients = [threads.submit(self._work, token, done) for token in self.tokens]
            try:
                time.sleep(seconds / 2)
                if fault:
                    fault()
                back, before = time.monotonic(), len(self.written)
                time.sleep(seconds / 2)
                wait_until(lambda: len(self.written) > before)
            finally:
                done.set()
        for client in clients:
            client.result()
        report: dict[str, object] = {
            "calls": len(self.timings),
            "calls_per_second": round(len(self.timings) / (time.monotonic() - start)),
            "failed_calls": len(self.failures),
        }
        if fault:
            return report | {"seconds_to_recover": round(max([back, *self.failures]) - back, 2)}
        for tool in ("offload", "read_file", "search"):
            report[tool] = percentiles([took for name, took in self.timings if name == tool])
        return report | {"all": percentiles([took for _, took in self.timings])}

    def lost(self) -> int:
        def is_lost(note: tuple[str, str]) -> bool:
            with contextlib.closing(Client(note[0])) as client:
                reply = client.call(random.choice(self.replicas), "read_file", **whole(note[1]))
            return not holds(reply, note[1])

        with ThreadPoolExecutor(4) as threads:
            return sum(threads.map(is_lost, self.written))

    def _work(self, token: str, done: threading.Event) -> None:
        with contextlib.closing(Client(token)) as client:
            while not done.is_set():
                try:
                    self._round(client, token)
                except UnavailableError:
                    self.failures.append(time.monotonic())
                    time.sleep(PAUSE_AFTER_FAILURE)

    def _round(self, client: Client, token: str) -> None:
        def timed(replica: Replica, tool: str, **arguments: object) -> str:
            start = time.monotonic()
            reply = client.call(replica, tool, **arguments)
            self.timings.append((tool, time.monotonic() - start))
            return reply

        one, other = random.sample(self.replicas, 2)
        word = "".join(random.choices("bcdfghjkmnpqrtvwxz", k=12))
        saved = timed(one, "offload", content=note(word), path=path_of(word))
        self.written.append((token, word))
        read = timed(other, "read_file", **whole(word))
        found = timed(other, "search", query=word)
        if not (path_of(word) in saved and holds(read, word) and path_of(word) in found):
            self.wrong.append(f"{saved[:200]} | {read[:200]} | {found[:200]}")


def note(word: str, lines: int = NOTE_LINES) -> str:
    """A made-up service log, of which one line holds the word."""
    dice = random.Random(word)
    events = [
        f"12:{dice.randrange(60):02}:{dice.randrange(60):02} INFO worker-{dice.randrange(99)} "
        f"handled GET /api/orders/{dice.randrange(10**5)} with 200 OK in {dice.randrange(900)} ms"
        for _ in range(lines - 1)
    ]
    return "\n".join([*events, f"The password of the day is {word}.\n"])


def path_of(word: str) -> str:
    return f"/notes/{word[::-1]}.log"  # so that a reply which repeats the query is no hit


def whole(word: str) -> dict[str, object]:
    return {"path": path_of(word), "max_tokens": 8000}


def holds(reply: str, word: str) -> bool:
    return all(f"{n}: {line}" in reply for n, line in enumerate(note(word).splitlines(), 1))


def percentiles(seconds: list[float]) -> dict[str, float]:
    ranked = sorted(seconds)
    return {
        f"p{p}_ms": round(1000 * ranked[math.ceil(len(ranked) * p / 100) - 1], 1) for p in (50, 99)
    }


def wait_until(condition: Callable[[], bool]) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError
        time.sleep(0.02)


def processor_ms(pid: int) -> float:
    """Of a process and its children, living or ended."""
    total = 0.0
    for process in [parent := psutil.Process(pid), *parent.children()]:
        with contextlib.suppress(psutil.NoSuchProcess):
            total += 1000 * sum(process.cpu_times()[:4])
    return total


@contextlib.contextmanager
def service(options: argparse.Namespace) -> Generator[tuple[Cluster, Load]]:
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
        cluster = stack.enter_context(throwaway())
        os.environ["CTXFS_DATABASE_URL"] = cluster.url
        tokens = [Tokens(folder).create(f"team-{n}")[1] for n in range(options.workspaces)]
        store = Ctxfs("team-0", home=folder).store
        for n in range(options.stored_mb):
            store.write(f"/old/{n}.log", Content(note(f"old{n}", 100 * NOTE_LINES)))
        load = Load([], [tokens[n % len(tokens)] for n in range(options.clients)])
        for name in ("one", "other"):
            load.replicas.append(Replica(folder / name))
            stack.callback(load.replicas[-1].kill)
        yield cluster, load


def warm_up(load: Load) -> dict[str, float]:
    """A new replica has no index. It answers by scanning, and builds one meanwhile."""
    report: dict[str, float] = {}
    with contextlib.closing(Client(load.tokens[0])) as client:
        for replica in load.replicas:
            client.call(replica, "read_file")
            start = time.monotonic()
            client.call(replica, "search", query="password")
            report["first_search_ms"] = round(1000 * (time.monotonic() - start))
            wait_until(lambda process=replica.process: not psutil.Process(process.pid).children())
            report["seconds_to_index"] = round(time.monotonic() - start, 1)
    return report


def measure(cluster: Cluster, load: Load, seconds: float) -> dict[str, object]:
    def kill_a_replica() -> None:
        load.replicas[0].kill()
        time.sleep(OUTAGE_SECONDS)
        load.replicas[0].start()

    def crash_the_database() -> None:
        cluster.stop("immediate")
        time.sleep(OUTAGE_SECONDS)
        cluster.start()

    def spent() -> dict[str, float]:
        pids = [replica.process.pid for replica in load.replicas]
        own = sum(1000 * sum(psutil.Process(pid).cpu_times()[:2]) for pid in pids)
        indexers = sum(map(processor_ms, pids)) - own
        return {"replicas": own, "indexers": indexers, "database": processor_ms(cluster.pid)}

    cold = warm_up(load)
    load.phase(1)  # the first calls wait for imports and connections
    before, steady, after = spent(), load.phase(seconds), spent()
    costs = {part: round((after[part] - before[part]) / len(load.timings), 2) for part in after}
    return {
        "new_replica": cold,
        "steady": steady | {"processor_ms_per_call": costs},
        "replica_killed": load.phase(seconds / 2, kill_a_replica),
        "database_crashed": load.phase(seconds / 2, crash_the_database),
        "acknowledged_writes": len(load.written),
        "lost_writes": load.lost(),
        "wrong_answers": load.wrong,
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in {"clients": 50, "workspaces": 1, "seconds": 15, "stored-mb": 0}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    options = parser.parse_args()
    with service(options) as (cluster, load):
        report = measure(cluster, load, options.seconds)
    print(json.dumps(report, indent=1))
    return bool(report["lost_writes"] or report["wrong_answers"])


if __name__ == "__main__":
    sys.exit(main())
