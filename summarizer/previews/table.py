"""A table: its columns and row count, the rows that stand out, and a few others."""

from collections.abc import Iterator, Sequence
from itertools import chain, compress, islice

from ...storage.text import one_line, split_lines, undecorated
from ..surroundings import landmarks, table_rows, tables
from ..surroundings.table_rows import Rows
from ..surroundings.tables import Layout
from . import excerpt, outliers, room, sample, wording
from .outliers import Column, Outlier, Severity

_START = 16_000  # characters, enough for a few rows of a wide table
_EVEN_SHARE = 0.8  # with fewer rows of one width, the table was only the start of something else
_TRAILING_LINES = 10
_COLUMNS, _COUNTED_COLUMNS, _RARE_SHOWN = 120, 2, 3
_ROWS_AT_THE_START = 5
_NAME_WIDTH, _ROW_WIDTH = 40, 160


def preview(text: str, name: str, budget: int) -> str | None:
    layout = tables.layout(name, sample.start(text, _START).split("\n", table_rows.SAMPLE_LINES))
    if not layout:
        return None
    lines = split_lines(undecorated(text))
    first, width = layout.first, len(layout.first.cells)
    rows = table_rows.rows(lines, layout.delimiter, first.end if layout.has_header else first.start)
    widths = list(map(len, rows.cells))
    if not rows or (landmarks.suffix(name) not in tables.SUFFIXES and _goes_on(widths, width)):
        return None
    while layout.delimiter == "|" and len(widths) > 1 and widths[-1] == 1:
        widths.pop()  # a database's row count and prompt, or prose
    rows = rows.first(len(widths))
    uneven = list(compress(rows.starts, map(width.__ne__, widths)))
    columns = _columns(layout, rows.cells)
    found = outliers.find(columns)
    severe = sum(outlier.severity > Severity.RARE for outlier in found)
    counted = outliers.categories(columns, found)[:_COUNTED_COLUMNS]
    head = room.joined(
        wording.table(len(rows), width, layout.delimiter, layout.has_header),
        wording.uneven_rows(len(uneven), uneven[0] + 1) if uneven else "",
        *room.fitting((wording.counts(str(c.path[0]), c.counts) for c in counted), budget // 5),
    )
    wanted = _wanted(lines, layout, rows, found[: severe + _RARE_SHOWN], budget)
    return room.joined(head, excerpt.fill(wanted, len(lines), room.left(budget, head)))


def _goes_on(widths: Sequence[int], width: int) -> bool:
    """Whether other text follows the table, or is mixed with it."""
    split = [cells * 2 > width for cells in widths]
    return sum(split) < len(split) * _EVEN_SHARE or not any(split[-_TRAILING_LINES:])


def _columns(layout: Layout, rows: Sequence[list[str]]) -> list[Column]:
    names = layout.first.cells[:_COLUMNS]
    width = len(names)
    padded = [cells if len(cells) >= width else cells + [""] * width for cells in rows]
    return [
        Column(
            (one_line(cell, _NAME_WIDTH) if layout.has_header else wording.column(at + 1),),
            [cells[at].strip() for cells in padded],
        )
        for at, cell in enumerate(names)
    ]


def _wanted(
    lines: Sequence[str], layout: Layout, rows: Rows, found: Sequence[Outlier], budget: int
) -> Iterator[tuple[int, str]]:
    notes = {
        outlier.index: wording.stands_out(str(outlier.column.path[0]), outlier.value, outlier.count)
        for outlier in found[:budget]
    }

    def shown(index: int) -> tuple[int, str]:
        row = rows[index]
        text = excerpt.shown(lines[row.start], min(_ROW_WIDTH, budget // 3))
        continues = row.end > row.start + 1 and not text.endswith(excerpt.GAP)
        return row.start + 1, text + excerpt.GAP * continues + notes.get(index, "")

    if layout.has_header:
        header = range(layout.first.start, layout.first.end)
        yield from ((n + 1, excerpt.shown(lines[n], budget)) for n in header)
    titles = (n for n in range(layout.first.start) if lines[n].strip(layout.delimiter + " "))
    yield from ((n + 1, excerpt.shown(lines[n], _ROW_WIDTH)) for n in islice(titles, 1))
    yield from map(shown, chain([0], notes, [len(rows) - 1], range(len(rows))[:_ROWS_AT_THE_START]))
