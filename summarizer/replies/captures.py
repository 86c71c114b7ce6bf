"""The reply to a regex with a capture group: each distinct capture, with its count."""

import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from ...storage import tokens
from ...storage.search.grep import Match
from ...storage.text import printable
from . import wording
from .every import Tally

_VALUE_TOKENS = 150
_STEP = re.compile(r".+?(?:/|::|$)")


@dataclass(frozen=True)
class _Value:
    text: str
    count: int
    line: int
    """Where it is first found."""


def reply(scope: str, matches: Iterable[Match], offset: int, budget: int) -> str | None:
    """None if nothing matches."""
    tally = Tally()
    counts: Counter[bytes] = Counter()
    first_lines: dict[bytes, int] = {}
    for match, _ in tally.count(matches):
        value = b" | ".join(filter(None, match.captures)) or match.line[match.start : match.end]
        counts[value] += 1
        first_lines.setdefault(value, match.number)
    if not counts:
        return None
    if offset >= len(counts):
        raise wording.PastTheEndError("offset", offset, "the captures", len(counts) - 1)
    offset = offset if offset >= 0 else max(0, len(counts) + offset)

    heading = wording.captures_heading(tally.heading(scope), len(counts))
    values = [
        _Value(_shown(value, min(_VALUE_TOKENS, budget // 4)), count, first_lines[value])
        for value, count in counts.most_common()[offset : offset + budget // 2]
    ]
    if offset + len(values) == len(counts):
        for rows in _layouts(values, tally.only_file is not None):
            if tokens.fits(text := "\n".join([heading, *rows]), budget):
                return text
    room = budget - tokens.count(f"{heading}\n{wording.next_search(len(counts))}\n")
    rows: list[str] = []
    for value in values:
        row = wording.counted(value.count, value.text)
        if (room := room - tokens.count(row + "\n")) < 0:
            break
        rows.append(row)
    if not rows:
        raise wording.NoRoomError
    return "\n".join([heading, *rows, wording.next_search(offset + len(rows))])


def _layouts(values: Sequence[_Value], one_file: bool) -> Iterator[list[str]]:
    """Ways to show all the values, from the fullest to the shortest."""
    located = (wording.counted(v.count, v.text, v.line if one_file else None) for v in values)
    yield [*located, wording.FOR_THE_LINES]
    yield [wording.counted(value.count, value.text) for value in values]
    stepped = sorted((_STEP.findall(value.text), value.count) for value in values)
    yield [wording.SHARED_STARTS, *_tree(stepped, "")]


def _tree(values: Sequence[tuple[list[str], int]], indent: str) -> Iterator[str]:
    """Paths and test names mostly repeat each other's start, which is then written once."""
    for _, grouped in itertools.groupby(values, lambda value: value[0][:1]):
        group = list(grouped)
        if len(group) == 1 or not group[0][0]:
            yield from (indent + wording.branch("".join(steps), count) for steps, count in group)
            continue
        first, last = group[0][0], group[-1][0]
        shared = next(
            (n for n, (a, b) in enumerate(zip(first, last, strict=False)) if a != b), len(first)
        )
        yield indent + "".join(first[:shared])
        yield from _tree([(steps[shared:], count) for steps, count in group], indent + " ")


def _shown(value: bytes, room: int) -> str:
    text = printable(value.decode(errors="replace"))
    return text if tokens.fits(text, room) else tokens.clip(text, room) + wording.GAP
