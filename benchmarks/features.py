"""Each feature through each way in that offers it, and the preview of each kind of text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from . import inputs, tables
from .inputs import KB, MB
from .processes import Site, new_site
from .tables import Row
from .ways import Arguments, Way, api, command_line, hook, proxy, run, stdio

_WAYS: dict[str, Way] = {
    "Python API": api,
    "stdio": stdio,
    "command line": command_line,
    "`run`": run,
    "hook": hook,
    "proxy": proxy,
}
_NOTE = "Median time (peak memory of the process). Commands and hooks include their start."
_QUICK_CALLS = 15


@dataclass(frozen=True)
class Scale:
    size: int
    turns: int
    files: int
    calls: int


_SMALL, _LARGE = Scale(30 * KB, 10, 10, 5), Scale(10 * MB, 500, 2000, 3)


def features() -> None:
    parts = (part(scale) for scale in (_SMALL, _LARGE) for part in (_storing, _reading))
    rows = (row for part in parts for row in part)
    tables.show("Features", _NOTE, ["", *_WAYS], rows)


def previews() -> None:
    def cell(kind: str, scale: Scale) -> str:
        with new_site() as site:
            return tables.cost(api(site, "offload", _files(site, kind, scale)))

    tables.show(
        "Previews",
        "`offload(file=…)` through the Python API: median time (peak memory of the process).",
        ["file", tables.size(_SMALL.size), tables.size(_LARGE.size)],
        ((kind, cell(kind, _SMALL), cell(kind, _LARGE)) for kind in inputs.KINDS),
    )


def _files(site: Site, kind: str, scale: Scale) -> list[Arguments]:
    seeds = range(scale.calls)
    return [{"file": site.file(f"{n}-{kind}", inputs.text(kind, scale.size, n))} for n in seeds]


def _storing(scale: Scale) -> Iterator[Row]:
    """Each way starts with an empty workspace, since a text that is stored already costs less."""
    size, turns, seeds = tables.size(scale.size), f"{scale.turns} turns", range(scale.calls)
    logs = [inputs.text("ci.log", scale.size, seed) for seed in seeds]
    talks = [inputs.conversation(scale.turns, seed) for seed in seeds]
    sessions = [inputs.host_log(talk) for talk in talks]

    def row(what: str, tool: str, offered: Sequence[Way], given: Sequence[Arguments | str]) -> Row:
        def cell(way: Way) -> str:
            with new_site() as site:
                calls = [
                    {"file": site.file(f"file{n}", item)} if isinstance(item, str) else item
                    for n, item in enumerate(given)
                ]
                return tables.cost(way(site, tool, calls))

        return [what, *(cell(way) if way in offered else "" for way in _WAYS.values())]

    yield row(f"store and preview a log, {size}", "offload", list(_WAYS.values()), logs)
    notes = [{"content": log, "path": f"/notes/{n}.log"} for n, log in enumerate(logs)]
    yield row(f"store `content` as a note, {size}", "offload", (api, stdio), notes)
    summarising = (api, stdio, command_line, hook)
    yield row(f"store and summarise {turns}", "summarize_transcript", summarising, sessions)
    histories = [{"messages": talk, "context_window": 400 * scale.turns} for talk in talks]
    yield row(f"compact {turns}", "compact_transcript", (api, stdio), histories)


def _reading(scale: Scale) -> Iterator[Row]:
    size, questions = tables.size(scale.size), inputs.questions(_QUICK_CALLS)
    words = [question.split()[0] for question in questions]
    step = scale.size // 100 // _QUICK_CALLS
    pages = [{"path": "/code/source.py", "start_line": 1 + n * step} for n in range(_QUICK_CALLS)]
    query = {"path": "/orders.json", "query": "orders[?status=='failed'].id | [:20]"}
    tools, everywhere = (api, stdio, proxy), (api, stdio, command_line, proxy)
    with new_site() as site:
        _fill(site, scale)

        def row(what: str, tool: str, offered: Sequence[Way], calls: Sequence[Arguments]) -> Row:
            costs = (way(site, tool, calls) if way in offered else None for way in _WAYS.values())
            return [what, *(tables.cost(cost) if cost else "" for cost in costs)]

        patterns = [rf"def \w*{word}\w*\(" for word in words]
        for mode, queries in (("ranked", questions), ("exact", words), ("regex", patterns)):
            searches = [{"query": q, "mode": mode, "path": "/code/"} for q in queries]
            yield row(f"{mode} search in {size}", "search", everywhere, searches)
        yield row(f"read a page of {size}", "read_file", tools, pages)
        whole = [{"path": "/code/source.py"}] * scale.calls
        yield row(f"read all of {size}", "original", (api, command_line), whole)
        yield row(f"query {size} of JSON", "read_file", tools, [query] * scale.calls)
        folder = [{"path": "/notes/"}] * _QUICK_CALLS
        yield row(f"list {scale.files:,} files", "read_file", everywhere, folder)
        resource = [{"uri": "ctxfs://transcripts/work"}] * _QUICK_CALLS
        yield row(f"a resource page of {scale.turns} turns", "resources/read", [stdio], resource)


def _fill(site: Site, scale: Scale) -> None:
    with site.open() as ctxfs:
        ctxfs.offload(inputs.text("source.py", scale.size), path="/code/source.py")
        ctxfs.offload(inputs.text("orders.json", scale.size), path="/orders.json")
        for n in range(scale.files):
            ctxfs.offload(inputs.text("manual.md", KB, n), path=f"/notes/{n}.md")
        ctxfs.summarize_transcript(inputs.conversation(scale.turns), session="work")
    site.wait_for_indexer()
