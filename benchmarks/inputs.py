"""What the benchmarks are given: the standard library's source, and text generated from it.

The same arguments give the same text, and different seeds share no page.
"""

import csv
import datetime
import difflib
import functools
import html
import io
import itertools
import json
import random
import re
import sysconfig
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

KB, MB = 1000, 1_000_000

_CITIES = ("Austin", "Lagos", "Zürich", "São Paulo", "Kraków", "東京", "Leeds", "Pune")
_START = datetime.datetime(2026, 3, 9, 8)

Pieces = Callable[[random.Random], Iterator[str]]


@functools.cache
def _modules() -> list[tuple[str, list[str]]]:
    root = Path(sysconfig.get_path("stdlib"))
    paths = sorted([*root.glob("*.py"), *root.glob("*/*.py")])
    kept = (path for path in paths if path.parent.name not in ("test", "site-packages"))
    texts = ((path.relative_to(root).as_posix(), path.read_bytes()) for path in kept)
    return [(name, data.decode(errors="ignore").splitlines(True)) for name, data in texts if data]


@functools.cache
def _sentences() -> list[str]:
    lines = (line.strip() for _, lines in _modules() for line in lines)
    return [line for line in lines if re.fullmatch(r"[A-Z][a-z]+(?: [a-z]+){4,12}\.", line)]


@functools.cache
def _words() -> list[str]:
    return re.findall(r"\b[a-z]{4,}", " ".join(_sentences()))


def _name(rng: random.Random) -> str:
    return "_".join(rng.choices(_words(), k=2))


def _id(rng: random.Random) -> str:
    return f"{rng.getrandbits(48):012x}"


def _times(rng: random.Random) -> Iterator[str]:
    now = _START
    while True:
        now += datetime.timedelta(microseconds=rng.randrange(1, 90_000))
        yield now.isoformat(timespec="microseconds")


def _ci_log(rng: random.Random) -> Iterator[str]:
    """As GitHub Actions saves it: a BOM, a time on each line, colours, and a few emoji."""
    yield "\ufeff"
    times = _times(rng)
    while True:
        lines = [f"##[group]Run pytest -v tests/{_name(rng)}", "##[endgroup]", "📦 cache restored"]
        for _ in range(rng.randrange(50, 2000)):
            test, luck = f"tests/{_name(rng)}.py::test_{_name(rng)}[{_id(rng)}]", rng.random()
            if luck < 0.002:
                lines += [f"{test} \x1b[31mFAILED\x1b[0m", f"E   KeyError: '{rng.choice(_CITIES)}'"]
            elif luck < 0.02:
                lines.append(f"\x1b[33mwarning\x1b[0m: {rng.choice(_sentences())}")
            elif luck < 0.2:
                lines.append(f"Downloading {_name(rng)}-1.{rng.randrange(40)}.whl ({_id(rng)})")
            else:
                lines.append(f"{test} \x1b[32mPASSED\x1b[0m [{rng.randrange(100):3}%]")
        yield from (f"{time}0Z {line}\n" for line, time in zip(lines, times, strict=False))


def _service_log(rng: random.Random) -> Iterator[str]:
    events = [(_name(rng), sentence) for sentence in rng.sample(_sentences(), 60)]
    levels = rng.choices(("DEBUG", "INFO"), k=45) + ["WARN"] * 10 + ["ERROR"] * 5
    weights = list(itertools.accumulate(20 if n < 45 else 3 for n in range(60)))
    for time in _times(rng):
        [n] = rng.choices(range(60), cum_weights=weights)
        fields = f"request={_id(rng)} city={rng.choice(_CITIES)} took={rng.randrange(900)}ms"
        yield f"{time[:23]}Z {levels[n]:5} [{events[n][0]}] {events[n][1]} {fields}\n"


def _orders(rng: random.Random) -> Iterator[dict[str, Any]]:
    for time in _times(rng):
        yield {
            "id": _id(rng),
            "created": time,
            "status": "failed" if rng.random() < 0.003 else rng.choice(("paid", "sent", "open")),
            "total": round(rng.lognormvariate(3, 1), 2),
            "customer": {"name": _name(rng), "city": rng.choice(_CITIES)},
            "items": [{"sku": _id(rng), "count": n + 1} for n in range(rng.randrange(3))],
        }


def _json_lines(rng: random.Random) -> Iterator[str]:
    return (json.dumps(order, ensure_ascii=False) + "\n" for order in _orders(rng))


def _table(rng: random.Random) -> Iterator[str]:
    yield "id,status,total,city\r\n"
    for order in _orders(rng):
        row = io.StringIO()
        city = order["customer"]["city"]
        csv.writer(row).writerow((order["id"], order["status"], order["total"], city))
        yield row.getvalue()


def _source(rng: random.Random) -> Iterator[str]:
    """Real code, with a comment now and then so that no page of it repeats."""
    while True:
        for number, line in enumerate(rng.choice(_modules())[1]):
            yield f"# {_id(rng)}\n{line}" if number % 40 == 0 else line


def _markdown(rng: random.Random) -> Iterator[str]:
    while True:
        yield f"{'#' * rng.randint(2, 4)} {_name(rng)}\n\n"
        for _ in range(rng.randint(1, 5)):
            yield " ".join(rng.choices(_sentences(), k=rng.randint(2, 6))) + "\n\n"


def _html(rng: random.Random) -> Iterator[str]:
    yield f"<!doctype html>\n<html><head><title>{_name(rng)}</title></head><body>\n"
    for block in _markdown(rng):
        marks, _, words = block.strip().partition("# ")
        tag = f"h{len(marks) + 1}" if words else "p"
        yield f'<div class="{_name(rng)}"><{tag}>{html.escape(words or marks)}</{tag}></div>\n'


def _diff(rng: random.Random) -> Iterator[str]:
    while True:
        name, old = rng.choice(_modules())
        new = [f"# {_id(rng)}\n" if rng.random() < 0.1 else line for line in old[:300]]
        yield "".join(difflib.unified_diff(old[:300], new, f"a/{name}", f"b/{name}"))


def _grep(rng: random.Random) -> Iterator[str]:
    while True:
        folder, (name, lines) = _name(rng), rng.choice(_modules())
        numbered = enumerate(lines, 1)
        yield from (f"{folder}/{name}:{n}:{line}" for n, line in numbered if "return" in line)


def _listing(rng: random.Random) -> Iterator[str]:
    while True:
        folder = f"./{rng.choice(('src', 'tests', 'docs'))}/{_name(rng)}"
        yield from (f"{folder}/{name}\n" for name, _ in rng.sample(_modules(), 20))


def _prose(rng: random.Random) -> Iterator[str]:
    return (block for block in _markdown(rng) if not block.startswith("#"))


_PIECES: dict[str, Pieces] = {
    "ci.log": _ci_log,
    "service.log": _service_log,
    "orders.json": _json_lines,
    "orders.jsonl": _json_lines,
    "orders.csv": _table,
    "source.py": _source,
    "manual.md": _markdown,
    "page.html": _html,
    "changes.diff": _diff,
    "grep.txt": _grep,
    "listing.txt": _listing,
    "prose.txt": _prose,
}
KINDS = tuple(_PIECES)


def text(kind: str, size: int, seed: int = 0) -> str:
    """About `size` characters of the kind of file with this name."""
    pieces: list[str] = []
    for piece in _PIECES[kind](random.Random(f"{kind} {size} {seed}")):
        pieces.append(piece)
        if (size := size - len(piece)) <= 0:
            break
    if kind == "orders.json":
        return '{"orders": [' + ", ".join(map(str.rstrip, pieces)) + "]}"
    return "".join(pieces)


def questions(count: int) -> list[str]:
    """Different ones, so that no search is answered from what the last one left in a cache."""
    rng = random.Random(count)
    return [" ".join(rng.choices(_words(), k=rng.randint(2, 5))) for _ in range(count)]


def turn(number: int, seed: int = 0) -> list[dict[str, Any]]:
    """Anthropic messages: a request, a command with its output, and an answer."""
    rng = random.Random(f"turn {number} {seed}")
    request, remark, answer = (" ".join(rng.choices(_sentences(), k=n)) for n in (2, 1, 3))
    command = {"command": f"pytest tests/{_name(rng)}.py"}
    call = {"type": "tool_use", "id": f"toolu_{_id(rng)}", "name": "Bash", "input": command}
    output = text(rng.choice(("service.log", "source.py", "grep.txt")), 2 * KB, rng.getrandbits(32))
    result = {"type": "tool_result", "tool_use_id": call["id"], "content": output}
    return [
        {"role": "user", "content": request},
        {"role": "assistant", "content": [{"type": "text", "text": remark}, call]},
        {"role": "user", "content": [result | {"is_error": rng.random() < 0.1}]},
        {"role": "assistant", "content": f"I chose {_name(rng)} because it is simpler. {answer}"},
    ]


def conversation(turns: int, seed: int = 0) -> list[dict[str, Any]]:
    return [message for number in range(turns) for message in turn(number, seed)]


def host_log(messages: list[dict[str, Any]]) -> str:
    """The messages as lines of Claude Code's transcript file."""
    ids = random.Random(str(messages[0]))
    lines = ({"type": m["role"], "uuid": _id(ids), "message": m} for m in messages)
    return "".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines)
