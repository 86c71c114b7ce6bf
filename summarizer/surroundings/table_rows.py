"""A table's lines as rows of cells, once its delimiter is known."""

import csv
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

SAMPLE_LINES = 40
"""A table's layout is judged on these alone."""
_RULE = re.compile(r"[+|=: ]*+-[-+|=: ]*+|```\w*")
_RULE_STARTS = "+|=:-`"
_DRAWN = re.compile(r"[+|=: ]*+-[-+|=:\s]*+| *\|.*\|\s*")  # a rule, or a row in a frame
_BAR = re.compile(r"\|(?<!\\\|) *")  # Markdown writes a bar inside a cell as `\|`

_Parsed = tuple[list[int], list[list[str]]]
"""Where each row starts and the last one ends, and their cells."""


class Row(NamedTuple):
    start: int
    end: int
    """The indexes of its first line and of the one after its last: a quoted cell may span lines."""
    cells: list[str]


@dataclass(frozen=True)
class Rows:
    """A list for each field. A `Row` for each line would take longer to make than to parse."""

    starts: list[int]
    ends: list[int]
    cells: list[list[str]]

    def __len__(self) -> int:
        return len(self.cells)

    def __getitem__(self, index: int) -> Row:
        return Row(self.starts[index], self.ends[index], self.cells[index])

    def first(self, count: int) -> "Rows":
        return Rows(self.starts[:count], self.ends[:count], self.cells[:count])


def rows(lines: Sequence[str], delimiter: str, start: int = 0) -> Rows:
    """Those from line `start` that hold anything: not blank ones, rules or a code fence."""
    is_drawn = delimiter == "|" and any(map(_DRAWN.fullmatch, lines[:SAMPLE_LINES]))
    edges, parsed = _drawn(lines) if is_drawn else _quoted(lines, delimiter)
    kept = [
        n >= start and held and not (held[0] in _RULE_STARTS and _RULE.fullmatch(lines[n].rstrip()))
        for n, held in zip(edges, map(str.strip, map("".join, parsed)), strict=False)
    ]
    starts, ends = list(compress(edges, kept)), list(compress(edges[1:], kept))
    return Rows(starts, ends, list(compress(parsed, kept)))


def _drawn(lines: Sequence[str]) -> _Parsed:
    """As Markdown and database clients draw tables: a quote is only a character."""
    parsed = [_BAR.split(line.strip()) for line in lines]
    if not next((cells[0] for cells in parsed if len(cells) > 1), ""):  # bars frame the table
        parsed = [cells[not cells[0] : len(cells) - (not cells[-1])] for cells in parsed]
    return list(range(len(lines) + 1)), parsed


def _quoted(lines: Sequence[str], delimiter: str) -> _Parsed:
    fed = [line.replace("\r", "") + "\n" for line in lines]
    reader = csv.reader(fed, delimiter=delimiter, skipinitialspace=True)
    edges, parsed = [0], list[list[str]]()
    while (start := edges[-1]) < len(lines):
        try:
            cells = next(reader)
        except csv.Error:  # a cell past the module's size limit, which is global and not ours
            cells = None
        end = reader.line_num
        if cells and end > start + 1 and parsed:
            cells = None if _is_swallowed(fed[start:end], delimiter, len(parsed[-1])) else cells
        if cells is None:
            parsed += (line.split(delimiter) for line in lines[start:end])
            edges += range(start + 1, end + 1)
        else:
            parsed.append(cells)
            edges.append(end)
    return edges, parsed


def _is_swallowed(lines: list[str], delimiter: str, width: int) -> bool:
    """Whether the lines of what was read as one row are rows themselves, after a stray quote."""
    if width < 2 or sum(line.count(delimiter) + 1 >= width for line in lines) * 2 <= len(lines):
        return False
    try:
        next(csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error:
        return True
    return delimiter == "\t"  # most programs that write tabs quote nothing
