"""The rows of a log's preview, and as many of them as the budget holds."""

import re
from collections.abc import Iterable, Mapping

from ....storage import tokens
from ....storage.text import encodable, printable
from .. import excerpt
from . import wording
from .roles import STAMP

Row = tuple[int, str]
"""A line's number, and what is shown of it."""

_WIDTH = 220  # characters
_MISSES = 3  # rows that did not fit, after which the budget counts as spent
_GAP_COST = 1  # token
_RULE = re.compile(r"([-=_*#~─ ])\1{15,}")  # drawn as wide as the terminal, around the words


def row(line: str, count: int = 1, width: int = _WIDTH) -> str:
    """A long line keeps both ends: it says where at its start, and often why at its end."""
    text = line.strip()
    if len(text) > width:
        text = _RULE.sub(rf"\1\1{excerpt.GAP}", text)
    if len(text) > width:
        text = text[: width * 2 // 3] + excerpt.GAP + text[-(width // 3) :]
    return printable(encodable(text)) + (wording.repeats(count) if count > 1 else "")


def output_row(line: str, count: int = 1) -> str:
    """In the output of a run, the time of each line is not worth its tokens."""
    return row(STAMP.sub(excerpt.GAP, line), count)


def fitting(wanted: Iterable[Row], total: int, budget: int) -> dict[int, str]:
    """Takes rows, most wanted first. A row that is too long leaves its room to later ones."""
    rows: dict[int, str] = {}
    room, misses = budget - _GAP_COST, 0
    for number, text in wanted:
        if number in rows:
            continue
        new_gaps = 1 - (number - 1 in rows) - (number + 1 in rows)
        cost = tokens.count(f"{number}: {text}\n") + new_gaps * _GAP_COST
        if cost <= room:
            rows[number] = text
            room -= cost
        elif (misses := misses + 1) == _MISSES:
            break
    while rows and not tokens.fits(excerpt.render(rows, total), budget):
        rows.popitem()
    return rows


def rendered(rows: Mapping[int, str], total: int, budget: int, heading: str = "") -> str:
    """Nothing at all if the budget is too small even for the heading or the mark of a gap."""
    shown = (heading and heading + "\n") + excerpt.render(rows, total)
    return shown if tokens.fits(shown, budget) else ""
