"""Whether costs grow no faster than they must: with a file, a workspace and a transcript."""

import functools
import itertools
import re
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

import psutil

from ctxfs.summarizer.transcripts import record_file

from . import inputs, tables, ways
from .inputs import KB, MB
from .overheads import by_turns, seconds_of, start_up
from .processes import CTXFS, FailedError, Server, Site, new_site, serving
from .tables import Row

_HEADER = ["", "measured", "baseline", "ratio", "target"]
_FILE_BYTES = 25 * KB
_MIX = ("source.py", "manual.md", "source.py", "service.log", "grep.txt", "ci.log", "prose.txt")
_CALLS = 41
_IDLE_SECONDS = 3
_NEEDLE = "the quokka ledger closed at 7319"


def growth() -> None:
    parts = (_large_log, _space, _backlog, _idle, _long_transcript, _imports)
    note = "Medians, over stdio unless a row says otherwise."
    tables.show("Growth", note, _HEADER, (row for part in parts for row in part()))


def workspace() -> None:
    note = "Source, logs and prose in files of 25 KB, all indexed. Medians, over stdio."
    tables.show("A workspace of 500 MB in 20,000 files", note, _HEADER, _workspaces())


def _large_log() -> Iterator[Row]:
    def stored(size: int, seed: int) -> ways.Cost:
        with new_site() as site, serving(site) as server:
            server.call("offload", content=inputs.text("ci.log", 30 * KB))
            log = site.file("ci.log", inputs.text("ci.log", size, seed))
            seconds, _ = server.call("offload", file=log)
        return ways.Cost(seconds, server.peak)

    small, large = median(stored(10 * MB, seed).seconds for seed in range(3)), stored(100 * MB, 0)
    what = "a 100 MB log by `file`, against 10 MB"
    yield tables.compared(what, large.seconds, small, "at most 12×")
    yield "the server's peak memory for it", tables.size(large.peak), "", "", "under 400 MB"


def _space() -> Iterator[Row]:
    with new_site() as site:
        log = site.file("ci.log", inputs.text("ci.log", 10 * MB))

        def stored(*options: str) -> int:
            site.run([CTXFS, "offload", log, *options])
            site.wait_for_indexer()
            return site.stored_bytes()

        first, again, elsewhere = stored(), stored(), stored("--path", "/copy.log")
        yield _folder("the data folder, against its one log", first, Path(log).stat().st_size)
    yield "new space for the same log again", tables.size(again - first), "", "", "none"
    yield "and under another path", tables.size(elsewhere - again), "", "", "none for its text"


def _folder(what: str, used: int, text: int) -> Row:
    return what, tables.size(used), tables.size(text), f"{used / text:.2f}×", "at most 2×"


def _small_calls(server: Server) -> dict[str, Callable[[], float]]:
    numbers = itertools.count()
    server.call("offload", content=inputs.text("source.py", _FILE_BYTES), path="/page.py")

    def write() -> float:
        note = inputs.text("manual.md", KB, number := next(numbers))
        return server.call("offload", content=note, path=f"/notes/{number}.md")[0]

    return {
        "read a page": lambda: server.call("read_file", path="/page.py")[0],
        "write 1 KB": write,
    }


def _searching(server: Server) -> Callable[[], float]:
    questions = iter(inputs.questions(_CALLS))
    return lambda: server.call("search", query=next(questions))[0]


def _backlog() -> Iterator[Row]:
    with new_site() as site, serving(site) as server:
        backlog = site.file("backlog.py", f"{inputs.text('source.py', 50 * MB)}\n{_NEEDLE}\n")
        calls = _small_calls(server)
        idle = by_turns(_CALLS, *calls.values())
        server.call("offload", file=backlog)
        busy = by_turns(_CALLS, *calls.values())
        searches = [server.call("search", query="quokka ledger") for _ in range(3)]
        if not site.processes():
            raise FailedError("the indexer ended before the calls did")
    for what, during, before in zip(calls, busy, idle, strict=True):
        yield tables.compared(f"{what} while 50 MB is indexed", during, before, "at most 2×")
    found = "found" if all(_NEEDLE in reply for _, reply in searches) else "NOT FOUND"
    took = tables.duration(median(seconds for seconds, _ in searches))
    yield "search for its last line meanwhile", f"{found}, {took}", "", "", "found"


def _idle() -> Iterator[Row]:
    with new_site() as site:
        with serving(site) as server:
            server.call("offload", content=inputs.text("source.py", MB))
            server.call("search", query="open a file")
            family = psutil.Process(server.process.pid).children(recursive=True)
            site.wait_for_indexer()
            before = sum(family[0].cpu_times()[:2])
            time.sleep(_IDLE_SECONDS)
            used = sum(family[0].cpu_times()[:2]) - before
        left = {*filter(psutil.Process.is_running, family), *site.processes()}
    yield f"processor time in {_IDLE_SECONDS} idle seconds", f"{used * 1000:.0f} ms", "", "", "none"
    yield "processes left behind", str(len(left)), "", "", "none"


def _long_transcript() -> Iterator[Row]:
    with new_site() as site, site.open() as ctxfs:
        turns = itertools.count(10_000)
        logs = [site.file(f"{n}", inputs.host_log(inputs.conversation(n, n))) for n in (2000, 20)]
        for log in logs:
            record_file(ctxfs.store, Path(log), Path(log).stem)
        site.wait_for_indexer()

        def longer(log: str) -> str:
            with Path(log).open("a", encoding="utf-8") as file:
                file.write(inputs.host_log(inputs.turn(next(turns))))
            return log

        def by_api(log: str) -> float:
            return seconds_of(record_file, ctxfs.store, Path(longer(log)), Path(log).stem)

        def by_hook(log: str) -> float:
            return ways.send_to_hook(site, ways.transcript_event("PreCompact", longer(log))).seconds

        for way, add in (("Python", by_api), ("a hook", by_hook)):
            long, short = by_turns(7, *(functools.partial(add, log) for log in logs))
            what = f"add a turn to 2,000, against 20, from {way}"
            yield tables.compared(what, long, short, "about 1×")


def _imports() -> Iterator[Row]:
    with new_site() as site:
        site.run([CTXFS, "offload", "--path", "/note.md"], _NEEDLE.encode())
        commands = (["search", "quokka"], ["cat", "/note.md"], ["ls"])
        runs = [site.run([CTXFS, *words], PYTHONPROFILEIMPORTTIME="1") for words in commands]
    modules = sum(len(re.findall(rb"\| +mcp(?:_types)?\b", done.errors)) for done in runs)
    yield "MCP SDK modules that `search`, `cat` and `ls` import", str(modules), "", "", "none"


def _workspaces() -> Iterator[Row]:
    with new_site() as large, new_site() as tenth, new_site() as empty:
        text = _fill(large, 500 * MB)
        _fill(tenth, 50 * MB)
        for site in (large, tenth):
            site.wait_for_indexer()
        yield _folder("the data folder, against the text", large.stored_bytes(), text)
        with serving(large) as full, serving(tenth) as part, serving(empty) as bare:
            slow, quick = by_turns(_CALLS, _searching(full), _searching(part))
            yield tables.compared("ranked search, against 50 MB", slow, quick, "at most 3×")
            calls, baselines = _small_calls(full), _small_calls(bare)
            for what in calls:
                slow, quick = by_turns(_CALLS, calls[what], baselines[what])
                yield tables.compared(f"{what}, against empty", slow, quick, "about 1×")
        large.wait_for_indexer()
        slow, quick = by_turns(5, lambda: start_up(large), lambda: start_up(empty))
        yield tables.compared("start to first tool list, against empty", slow, quick, "about 1×")
        yield "the server's peak memory", tables.size(full.peak), tables.size(bare.peak), "", ""


def _fill(site: Site, size: int) -> int:
    """Returns the bytes of text."""
    with site.open() as ctxfs:
        for n, kind in zip(range(size // _FILE_BYTES), itertools.cycle(_MIX)):
            ctxfs.offload(inputs.text(kind, _FILE_BYTES, n), path=f"/{n % 100}/{n}-{kind}")
        return sum(file.size for file in ctxfs.store.files("/"))
