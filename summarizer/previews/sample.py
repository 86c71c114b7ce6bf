"""A few lines from across a text, on which a kind can decline in constant time."""

import re

from ...storage.text import excerpt_of, undecorated

_WINDOW = 1500  # characters
_WIDTH = 300
_PARTS, _PART = 7, 4000  # bytes; seven have one at each third and in the middle


def start(text: str, characters: int = _WINDOW) -> str:
    return undecorated(text[:characters]).lstrip("\ufeff")


def lines(text: str) -> list[str]:
    """The whole lines, not blank, in windows at the start, a third, two thirds and the end."""
    if len(text) <= 4 * _WINDOW:
        found = undecorated(text).split("\n")
    else:
        found = start(text).split("\n")[:-1]
        for at in (len(text) // 3, len(text) * 2 // 3, len(text) - _WINDOW):
            found += undecorated(text[at : at + _WINDOW]).split("\n")[1:-1]
    return [line[:_WIDTH] for line in found if line.strip()]


def abridged(utf8: bytes) -> str:
    """A short text of the same kind: runs of whole lines, evenly spread from start to end."""
    places = (n * (len(utf8) - _PART) // (_PARTS - 1) for n in range(_PARTS))
    first, *between, last = (excerpt_of(utf8, at, at + _PART).split("\n") for at in places)
    return "\n".join([*first[:-1], *(line for part in between for line in part[1:-1]), *last[1:]])


def share(pattern: re.Pattern[str], sampled: list[str]) -> float:
    """Of the lines that start with the pattern."""
    return len(list(filter(pattern.match, sampled))) / len(sampled) if sampled else 0.0


def middle_line(text: str) -> tuple[int, int]:
    """Where the line that holds the middle character starts and ends."""
    middle = len(text) // 2
    end = text.find("\n", middle)
    return text.rfind("\n", 0, middle) + 1, len(text) if end < 0 else end
