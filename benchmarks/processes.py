"""A throwaway project with its data folder, and the processes that are timed in it."""

import contextlib
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Generator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import psutil

from ctxfs.server.api import Ctxfs

CTXFS = str(Path(sys.executable).with_name("ctxfs"))
_HERE = Path(__file__).parent


class FailedError(Exception):
    """What was timed did not work, so its time means nothing."""


@dataclass(frozen=True)
class Finished:
    seconds: float
    peak: int
    """Bytes."""
    output: bytes
    errors: bytes


def child(name: str) -> list[str]:
    return [sys.executable, "-P", str(_HERE / "children.py"), name]


class Site:
    def __init__(self, root: Path) -> None:
        self.root, self.project, self.home = root, root / "project", root / "data"
        self.project.mkdir()
        # Nothing else is inherited: no model, no database, and bytecode is cached as usual.
        self._env = {"PATH": os.environ["PATH"], "HOME": str(root), "CTXFS_HOME": str(self.home)}

    def open(self) -> Ctxfs:
        return Ctxfs(project=self.project, home=self.home)

    def file(self, name: str, text: str) -> str:
        (self.project / name).write_bytes(text.encode())
        return str(self.project / name)

    def start(self, command: Sequence[str], **env: str) -> tuple[subprocess.Popen[bytes], Path]:
        """The process, and where its time and memory will be once it has ended."""
        report = self.root / f"{time.perf_counter_ns()}.report"
        with report.with_suffix(".errors").open("wb") as errors:
            process = subprocess.Popen(
                [sys.executable, "-IS", _HERE / "watch.py", report, *command],
                bufsize=1 << 20,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                cwd=self.project,
                env=self._env | env,
            )
        return process, report

    def run(self, command: Sequence[str], given: bytes = b"", **env: str) -> Finished:
        return finish(*self.start(command, **env), given)

    def processes(self) -> list[psutil.Process]:
        """Those that name this data folder, as its indexer does."""
        listed = psutil.process_iter(["cmdline"])
        return [p for p in listed if str(self.home) in (p.info["cmdline"] or ())]

    def wait_for_indexer(self) -> None:
        while running := self.processes():
            psutil.wait_procs(running, timeout=1)

    def stop_indexer(self) -> None:
        """So that it does not slow down whatever is timed next."""
        for indexer in self.processes():
            with contextlib.suppress(psutil.NoSuchProcess):
                indexer.terminate()
        self.wait_for_indexer()

    def stored_bytes(self) -> int:
        return sum(path.stat().st_size for path in self.home.rglob("*") if path.is_file())


@contextlib.contextmanager
def new_site() -> Generator[Site]:
    with tempfile.TemporaryDirectory(prefix="ctxfs-benchmark-") as folder:
        site = Site(Path(folder).resolve())
        try:
            yield site
        finally:
            site.stop_indexer()


def finish(process: subprocess.Popen[bytes], report: Path, given: bytes = b"") -> Finished:
    assert process.stdin
    process.stdin.write(given)  # `communicate` would hand it over in small pieces, slowly
    output, _ = process.communicate()
    errors = report.with_suffix(".errors").read_bytes()
    if process.returncode:
        raise FailedError(process.args, errors.decode(errors="replace"))
    seconds, peak = report.read_text().split()
    return Finished(float(seconds), int(peak), output, errors)


class Server:
    """A bare JSON-RPC client, so that the times are the server's. `peak` is known on leaving."""

    def __init__(self, site: Site, command: Sequence[str]) -> None:
        self._started, self._last_id, self.peak = time.perf_counter(), 0, 0
        self.process, self._report = site.start(command)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.peak = finish(self.process, self._report).peak

    def greet(self) -> float:
        """The seconds from the start of the process to its tool list."""
        client = {"name": "benchmark", "version": "1"}
        self.ask("initialize", protocolVersion="2025-11-25", capabilities={}, clientInfo=client)
        self._send(b'{"jsonrpc":"2.0","method":"notifications/initialized"}')
        self.ask("tools/list")
        return time.perf_counter() - self._started

    def call(self, tool: str, **arguments: object) -> tuple[float, str]:
        seconds, result = self.ask("tools/call", name=tool, arguments=arguments)
        if result.get("isError"):
            raise FailedError(tool, result)
        return seconds, result["content"][0]["text"]

    def ask(self, method: str, /, **params: object) -> tuple[float, Any]:
        """Timed from the first byte of the request until its reply is parsed."""
        self._last_id += 1
        request = {"jsonrpc": "2.0", "id": self._last_id, "method": method, "params": params}
        line = json.dumps(request, ensure_ascii=False).encode()
        started = time.perf_counter()
        self._send(line)
        for reply in map(json.loads, self.process.stdout or ()):
            if reply.get("id") == self._last_id and "method" not in reply:
                if "error" in reply:
                    raise FailedError(method, reply["error"])
                return time.perf_counter() - started, reply["result"]
        raise FailedError(method, "the server ended")

    def _send(self, line: bytes) -> None:
        assert self.process.stdin
        self.process.stdin.writelines((line, b"\n"))
        self.process.stdin.flush()


def serving(site: Site, command: Sequence[str] = (CTXFS, "serve")) -> Server:
    server = Server(site, command)
    server.greet()
    return server
