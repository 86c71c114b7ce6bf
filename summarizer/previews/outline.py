"""What outlines share: which entries get the room, and the text's start in what is left."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from ...storage.text import split_lines, undecorated
from . import excerpt, room, sample

_OPENING_ENTRIES = 2  # always shown: a title, or a changelog's newest release
_OPENING_LINES = 6  # enough to say what the text is; room that is left over stays unspent
_WIDTH = 100
_HEADING_SLACK = 8  # tokens, for saying how many entries are shown
# What `cat -n` and agents' file readers put before each line.
_NUMBERING = re.compile(r"^ *\d+(?:\t|→|$)", re.MULTILINE)
_NUMBERED_SHARE = 0.9


@dataclass(frozen=True)
class Entry:
    place: int
    """Its line number, or any other measure of how far into the text it is."""
    level: int
    text: str


def sampled(text: str) -> list[str]:
    found = sample.lines(text)
    if sample.share(_NUMBERING, found) < _NUMBERED_SHARE:
        return found
    return [bare for line in found if (bare := _NUMBERING.sub("", line))]


def lines_of(text: str) -> list[str]:
    numbered = sample.share(_NUMBERING, sample.lines(text)) >= _NUMBERED_SHARE
    plain = undecorated(text)
    return split_lines(_NUMBERING.sub("", plain) if numbered else plain)


def entry(number: int, level: int, line: str) -> Entry:
    return Entry(number, level, excerpt.shown(line, _WIDTH))


def by_weight(entries: Sequence[Entry], end: int) -> list[Entry]:
    """Outer levels first, and within a level the entries that head the most text."""
    spans: dict[int, int] = {}
    following: list[Entry] = []
    for item in reversed(entries):
        while following and following[-1].level > item.level:
            following.pop()
        spans[item.place] = (following[-1].place if following else end) - item.place
        following.append(item)
    rest = sorted(entries[_OPENING_ENTRIES:], key=lambda item: (item.level, -spans[item.place]))
    return [*entries[:_OPENING_ENTRIES], *rest]


def render(
    title: Callable[[int, int], str], entries: Sequence[Entry], lines: Sequence[str], budget: int
) -> str:
    """`title` is given how many entries are shown, and how many there are."""
    texts = {item.place: item.text for item in entries}
    opening = ((n, texts.get(n) or excerpt.shown(lines[n - 1], 2 * _WIDTH)) for n in _filled(lines))
    first = [row for row in [next(opening, None)] if row]
    ranked = ((item.place, item.text) for item in by_weight(entries, len(lines) + 1))
    spare = room.left(budget, title(0, len(entries))) - _HEADING_SLACK
    body = excerpt.fill(chain(first, ranked, islice(opening, _OPENING_LINES)), len(lines), spare)
    shown = sum(int(number) in texts for number in re.findall(r"(?m)^(\d+): ", body))
    return room.joined(title(shown, len(entries)), body)


def _filled(lines: Sequence[str]) -> Iterator[int]:
    return (number for number, line in enumerate(lines, 1) if line.strip())
