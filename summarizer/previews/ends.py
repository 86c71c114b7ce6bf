"""The preview of text of no known kind: its start and its end."""

from ...storage.text import split_lines
from . import excerpt


def preview(text: str, name: str, budget: int) -> str:
    lines = split_lines(text)
    reach = min(len(lines), budget)
    inwards = (number for n in range(reach) for number in (n + 1, len(lines) - n))
    return excerpt.fill(((n, excerpt.shown(lines[n - 1])) for n in inwards), len(lines), budget)
