"""The preview of text of no known kind: its start and its end."""

from collections.abc import Sequence

from ...storage.text import split_lines
from . import excerpt

_WIDTH = 240


def preview(text: str, name: str, budget: int) -> str:
    return of_lines(split_lines(text), budget)


def of_lines(lines: Sequence[str], budget: int) -> str:
    reach = min(len(lines), budget)
    inwards = (number for n in range(reach) for number in (n + 1, len(lines) - n))
    # Narrower under a small budget, so that both ends have room.
    width = min(_WIDTH, budget)
    return excerpt.fill(
        ((n, excerpt.shown(lines[n - 1], width)) for n in inwards), len(lines), budget
    )
