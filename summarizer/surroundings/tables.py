"""Whether lines are a table, how its cells are separated, and where its header is."""

import csv
import functools
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

from . import landmarks

SAMPLE_LINES = 40
_SAMPLE_CHARACTERS = 16_000
_DELIMITERS = "\t;,|"  # in a tie the first wins: commas are also decimal marks and punctuation
SUFFIXES = frozenset({"csv", "tsv", "psv", "tab"})
_TITLE_ROWS = 10
# Without a name that says table, this many rows, and this share of them, must have one width.
_FEWEST_ROWS, _EVEN_SHARE = 3, 0.8
_RAGGED_COLUMNS = 5  # under a header this wide, rows may leave off their empty last cells
_NAME_WIDTH, _NAME_WORDS = 80, 3
_RULE = re.compile(r"[+|=: ]*+-[-+|=: ]*+|```\w*|\(\d+ rows?(?: affected)?\)")
_RULE_STARTS = "+|=:-`("
_BAR = re.compile(r"\|(?<!\\\|) *")  # Markdown writes a bar inside a cell as `\|`
# A name has a letter or is a year. It is no time, assignment or piece of code.
_NAME = re.compile(
    r"(?!.*(?:\d:\d\d|[={}]|\x1b))(?:.*[^\W\d].*|(?:19|20)\d\d(?:[-/]\d\d){0,2}|[#%])", re.DOTALL
)
_NUMBER = re.compile(r"[-+]?\d[\d.,eE+-]*")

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


@dataclass(frozen=True)
class Layout:
    delimiter: str
    first: Row
    has_header: bool
    """Whether `first` names the columns, or is already data."""


def header_index(name: str, first_lines: Sequence[str]) -> int | None:
    """Usually 0, but titles or blank lines may come first."""
    found = layout(name, first_lines)
    return found.first.start if found and found.has_header else None


def layout(name: str, first_lines: Sequence[str]) -> Layout | None:
    suffix = landmarks.suffix(name)
    if suffix in landmarks.SOURCE_SUFFIXES:
        return None
    named = suffix in SUFFIXES
    sample = _sample(first_lines)
    joined = "".join(sample)
    candidates = [d for d in _DELIMITERS if joined.count(d) >= (1 if named else _FEWEST_ROWS)]
    scored = [found for d in candidates if (found := _try(sample, d, named))]
    return max(scored, key=lambda found: found[0])[1] if scored else None


def rows(lines: Sequence[str], delimiter: str, start: int = 0, *, cut: bool = False) -> Rows:
    """Those from line `start` that hold anything: not blank ones, rules, fences or a row count.

    `cut` says that the lines are only a text's first, and so may end inside a quoted cell.
    """
    edges, parsed = _barred(lines) if delimiter == "|" else _quoted(lines, delimiter, cut)
    kept = [
        n >= start and held and not (held[0] in _RULE_STARTS and _RULE.fullmatch(lines[n].rstrip()))
        for n, held in zip(edges, map(str.strip, map("".join, parsed)), strict=False)
    ]
    starts, ends = list(compress(edges, kept)), list(compress(edges[1:], kept))
    return Rows(starts, ends, list(compress(parsed, kept)))


def _barred(lines: Sequence[str]) -> _Parsed:
    """In tables drawn with bars a quote is only a character."""
    split = ((line, _BAR.split(line.replace("\r", ""))) for line in lines)
    parsed = [cells[1:-1] if line.startswith("|") else cells for line, cells in split]
    return list(range(len(lines) + 1)), parsed


def _quoted(lines: Sequence[str], delimiter: str, cut: bool) -> _Parsed:
    read = functools.partial(csv.reader, delimiter=delimiter, skipinitialspace=True)
    fed = [line.replace("\r", "") + "\n" for line in lines]
    reader, edges, parsed = read(fed), [0], list[list[str]]()
    while (start := edges[-1]) < len(lines):
        try:
            cells = next(reader)
            if reader.line_num > start + 1 and not cut:
                next(read(fed[start : reader.line_num], strict=True))
        except csv.Error:
            # A stray quote has swallowed lines, or a cell is past the module's global size limit.
            parsed += (line.split(delimiter) for line in lines[start : reader.line_num])
            edges += range(start + 1, reader.line_num + 1)
        else:
            parsed.append(cells)
            edges.append(reader.line_num)
    return edges, parsed


def _sample(lines: Sequence[str]) -> list[str]:
    sample: list[str] = []
    room = _SAMPLE_CHARACTERS
    for line in lines[:SAMPLE_LINES]:
        if room < 0 and len(sample) >= _FEWEST_ROWS:
            break
        sample.append(line[: _SAMPLE_CHARACTERS * 4])
        room -= len(line)
    return sample


def _try(sample: list[str], delimiter: str, named: bool) -> tuple[tuple[bool, int], Layout] | None:
    """The layout with this delimiter, after how well it fits."""
    table = rows(sample, delimiter, cut=True)
    found = [table[n] for n in range(len(table))]
    widths = Counter(len(row.cells) for row in found if len(row.cells) > 1)
    if not widths:
        return None
    width, even = widths.most_common(1)[0]
    # A spreadsheet pads its title with empty cells to the table's width.
    full = (row for row in found[:_TITLE_ROWS] if _filled(row) * 2 > width or _filled(row) > 2)
    first = next((row for row in full if len(row.cells) >= width - 1 and len(row.cells) > 1), None)
    if first is None:
        return None
    body = found[found.index(first) :]
    has_header = _names_columns(first)
    if has_header and len(first.cells) >= _RAGGED_COLUMNS:
        even = sum(len(first.cells) / 2 < len(row.cells) <= len(first.cells) + 1 for row in body)
    if not named:
        if even < max(_FEWEST_ROWS, len(body) * _EVEN_SHARE) or _is_punctuation(
            sample, delimiter, body
        ):
            return None
        if not has_header and not all(_NUMBER.fullmatch(cell) for cell in first.cells):
            return None
    return (has_header, even), Layout(delimiter, first, has_header)


def _filled(row: Row) -> int:
    return sum(1 for cell in row.cells if cell.strip())


def _names_columns(row: Row) -> bool:
    names = [name for cell in row.cells if (name := cell.strip())]
    distinct = len(set(names)) * 2 > len(names)
    return distinct and all(len(name) <= _NAME_WIDTH and _NAME.fullmatch(name) for name in names)


def _is_punctuation(sample: list[str], delimiter: str, body: list[Row]) -> bool:
    """Whether the delimiter only indents lines, ends them, or parts the clauses of sentences."""
    if sum(_filled(row) > 1 for row in body) < len(body) * _EVEN_SHARE:
        return True
    header = body[0]
    spaced = delimiter in ",;" and f"{delimiter} " in sample[header.start]
    # Lines of one pattern repeat their words, and a header does not repeat a row's.
    echoed = any(a.strip() and a == b for a, b in zip(header.cells, body[1].cells, strict=False))
    return spaced and (echoed or any(len(c.split()) > _NAME_WORDS for c in header.cells))
