"""What ctxfs adds to the least that the same job could cost."""

import json
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from statistics import median

from ctxfs.storage import tokens

from . import inputs, tables, ways
from .inputs import KB, MB
from .processes import CTXFS, FailedError, Server, Site, child, new_site, serving
from .tables import Row

_SUMMARISED_TOKENS = 200_000
_RESULTS = (
    ("a small result", "prose.txt", 200, 200),
    ("a CI log, 1 MB", "ci.log", MB, 5),
    ("a CI log, 10 MB", "ci.log", 10 * MB, 7),
    ("a service's log, 10 MB", "service.log", 10 * MB, 5),
    ("prose, 10 MB", "prose.txt", 10 * MB, 5),
    ("grep output, 10 MB", "grep.txt", 10 * MB, 5),
    ("JSON, 10 MB", "orders.json", 10 * MB, 5),
    ("source, 10 MB", "source.py", 10 * MB, 3),
    ("a file listing, 10 MB", "listing.txt", 10 * MB, 3),
    ("JSON Lines, 10 MB", "orders.jsonl", 10 * MB, 3),
    ("CSV, 10 MB", "orders.csv", 10 * MB, 3),
)


def overheads() -> None:
    rows = (row for part in (_start, _hook, _summary) for row in part())
    tables.show("Overheads", "Medians.", ["", "ctxfs", "baseline", "ratio", "target"], rows)


def wrap(jmunch: str | None) -> None:
    """With jmunch-mcp beside it, if the path of that command is given."""
    with new_site() as site, ExitStack() as stack:
        upstream = child("upstream")
        commands = {"direct": upstream, "`ctxfs wrap`": [CTXFS, "wrap", "--", *upstream]}
        if jmunch:
            config = {"upstream": {"command": upstream[0], "args": upstream[1:]}}
            commands["jmunch-mcp"] = [jmunch, "--config", site.file("j.json", json.dumps(config))]
        servers = [stack.enter_context(serving(site, command)) for command in commands.values()]
        rows = (_relayed(site, servers, *result) for result in _RESULTS)
        tables.show("Proxies", "Median time of a tool call.", ["", *commands], rows)


def start_up(site: Site, command: Sequence[str] = (CTXFS, "serve")) -> float:
    with Server(site, command) as server:
        return server.greet()


def by_turns(runs: int, *timed: Callable[[], float]) -> list[float]:
    """The median of each. They take turns, so that a busy moment slows them alike."""
    rounds = [[measure() for measure in timed] for _ in range(runs)]
    return [median(times) for times in zip(*rounds, strict=True)]


def seconds_of(action: Callable[..., object], *given: object, **named: object) -> float:
    started = time.perf_counter()
    action(*given, **named)
    return time.perf_counter() - started


def _start() -> Iterator[Row]:
    with new_site() as site:
        ours, empty = by_turns(7, lambda: start_up(site), lambda: start_up(site, child("empty")))
    what = "start to first tool list, against an empty `mcp` SDK server"
    yield tables.compared(what, ours, empty, "at most 1.15×")


def _hook() -> Iterator[Row]:
    event = ways.command_ended(inputs.text("service.log", 2 * KB))
    with new_site() as site:
        ours, bare = by_turns(
            21,
            lambda: ways.send_to_hook(site, event).seconds,
            lambda: site.run([sys.executable, "-c", "pass"]).seconds,
        )
    yield tables.compared("a hook lets 2 KB pass, against `python -c pass`", ours, bare)


def _summary() -> Iterator[Row]:
    tokens_a_turn = tokens.count(json.dumps(inputs.conversation(20))) // 20
    counts: list[float] = []
    firsts: list[float] = []
    repeats: list[float] = []
    with new_site() as site, site.open() as ctxfs:
        for seed in range(5):
            messages = inputs.conversation(_SUMMARISED_TOKENS // tokens_a_turn, seed)
            counts.append(seconds_of(tokens.count, json.dumps(messages)))
            firsts.append(seconds_of(ctxfs.summarize_transcript, messages, session=f"s{seed}"))
            repeats.append(seconds_of(ctxfs.summarize_transcript, messages, session=f"s{seed}"))
    what = f"store and summarise {_SUMMARISED_TOKENS:,} tokens, against tiktoken's count of them"
    yield tables.compared(what, median(firsts), median(counts))
    yield tables.compared("the same messages again", median(repeats), median(counts))


def _relayed(
    site: Site, servers: Sequence[Server], what: str, kind: str, size: int, calls: int
) -> Row:
    def timed(server: Server, text: str, result: str) -> float:
        seconds, reply = server.call("fetch", result=result)
        if size > KB and server is not servers[0] and len(reply) >= len(text):
            raise FailedError("a proxy let a large result pass", server.process.args)
        if size > KB:  # what a proxy does after its reply must not slow the next one down
            server.ask("tools/list")
            site.stop_indexer()
        return seconds

    rounds: list[list[float]] = []
    for seed in range(calls):
        text = inputs.text(kind, size, seed)
        result = ways.result_file(site, text)
        rounds.append([timed(server, text, result) for server in servers])
    return [what, *(tables.duration(median(times)) for times in zip(*rounds, strict=True))]
