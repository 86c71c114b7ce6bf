"""Whether lines are a table, how its cells are separated, and where its header is."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from . import landmarks
from .table_rows import SAMPLE_LINES, Row, rows

_SAMPLE_CHARACTERS = 16_000
_DELIMITERS = "\t;,|"  # in a tie the first wins: commas are also decimal marks and punctuation
SUFFIXES = frozenset({"csv", "tsv", "psv", "tab"})
_TITLE_ROWS = 10
# Without a name that says table, this many rows, and this share of them, must have one width.
_FEWEST_ROWS, _EVEN_SHARE = 3, 0.8
_RAGGED_COLUMNS = 5  # under a header this wide, rows may leave off their empty last cells
_NAME_WIDTH, _NAME_WORDS = 80, 3
# A name has a letter or is a year. It is no time, assignment or piece of code.
_NAME = re.compile(
    r"(?!.*(?:\d:\d\d|[={}]|\x1b))(?:.*[^\W\d].*|(?:19|20)\d\d(?:[-/]\d\d){0,2}|[#%])", re.DOTALL
)
_NUMBER = re.compile(r"[-+]?\d[\d.,eE+-]*")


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
    table = rows(sample, delimiter)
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
