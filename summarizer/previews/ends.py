"""The preview of text of no known kind: its start and its end."""

from collections.abc import Callable, Sequence

from ...storage.text import split_lines
from . import excerpt

_WIDTH = 240


def preview(text: str, name: str, budget: int) -> str:
    return of_lines(split_lines(text), budget)


def of_lines(lines: Sequence[str], budget: int) -> str:
    return of_numbered(lambda number: lines[number - 1], len(lines), budget)


def of_numbered(line: Callable[[int], str], total: int, budget: int) -> str:
    inwards = (number for n in range(min(total, budget)) for number in (n + 1, total - n))
    # Narrower under a small budget, so that both ends have room.
    width = min(_WIDTH, budget)
    return excerpt.fill(((n, excerpt.shown(line(n), width)) for n in inwards), total, budget)
