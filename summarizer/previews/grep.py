"""The output of grep or ripgrep: the files that match, with counts."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from ...storage.text import one_line, split_lines, undecorated
from . import ends, room, sample, wording

# It has a folder or an extension, which tells it from a time, a speaker or a key.
_PATH = r"(?:[A-Z]:\\)?(?=[^\s:]*(?:[/\\]|\.[A-Za-z]\w{0,9}(?:[:-]|$)))[\w.@~/\\][^\s:\"'(=,]*+"
_MATCH = re.compile(rf"(?P<path>{_PATH}):(?!//|:)(?:(?P<line>\d{{1,9}}):)?")
_SPACED_MATCH = re.compile(r"(?P<path>[^:]+\.\w+):\d+:")
_CONTEXT = re.compile(r"--$|[^\s:]+?\.\w+-\d+-")
_HEADING = re.compile(rf"{_PATH}$")
_UNDER_HEADING = re.compile(r"\d+([:-])(?!\d\d[:-]\d\d)")
_ANY = re.compile(
    rf"{_MATCH.pattern}|{_CONTEXT.pattern}|{_UNDER_HEADING.pattern}|{_HEADING.pattern}"
)
# Compilers and linters print the same form, and what they say is a log's matter.
_DIAGNOSTIC = re.compile(r"\S+ (?:- )?(?:(?i:fatal|error|warning|note)\b|[A-Z]{1,4}\d{3,4}\b)")
_SHARE, _DIAGNOSTIC_SHARE = 0.85, 0.2
_PATH_WIDTH = 120
_LIST_SHARE = 0.7


def preview(text: str, name: str, budget: int) -> str | None:
    sampled = sample.lines(text)
    if not _is_grep(sampled):
        return None
    lines = split_lines(undecorated(text))
    counts: Counter[str] = Counter()
    first: dict[str, int] = {}
    for number, path in _matches(lines):
        counts[path] += 1
        first.setdefault(path, number)
    if not counts:
        return None
    title = wording.matches(counts.total(), len(counts))
    rows = (
        wording.at(wording.counted(one_line(path, _PATH_WIDTH), count), first[path])
        for path, count in counts.most_common()
    )
    listed = room.listed(rows, len(counts), int(budget * _LIST_SHARE))
    return room.joined(title, listed, ends.of_lines(lines, room.left(budget, title, listed)))


def _is_grep(sampled: list[str]) -> bool:
    if (
        sample.share(_ANY, sampled) < _SHARE
        or sample.share(_DIAGNOSTIC, sampled) > _DIAGNOSTIC_SHARE
    ):
        return False
    places = [(m["path"], int(m["line"])) for m in map(_MATCH.match, sampled) if m and m["line"]]
    # grep goes down each file once. A program that logs its own file and line does not.
    repeats = len(places) - len(set(places))
    backwards = sum(a[0] == b[0] and a[1] > b[1] for a, b in pairwise(places))
    only_paths = sample.share(_HEADING, sampled) >= _SHARE
    return repeats + backwards <= len(places) * (1 - _SHARE) and not only_paths


def _matches(lines: Sequence[str]) -> Iterator[tuple[int, str]]:
    heading = path = ""
    for number, line in enumerate(lines, 1):
        before, _, rest = line.partition(":")
        if path and before == path and rest[:1].isdigit():  # most lines, and far quicker to tell
            yield number, path
            continue
        start = line[: 2 * _PATH_WIDTH]
        if heading and (under := _UNDER_HEADING.match(start)):
            if under[1] == ":":
                yield number, heading
        elif _CONTEXT.match(start):
            continue
        elif match := _MATCH.match(start) or _SPACED_MATCH.match(start):
            yield number, (path := match["path"])
        elif _HEADING.match(start):
            heading = start
