"""The report as tables in a terminal. Text from a transcript cannot style it or drive it."""

import dataclasses
from collections.abc import Collection

import rich.box
import rich.table
from rich.console import Console

from ....storage.text import one_line
from . import Report, tables, wording

_PIPE_WIDTH = 100
_CELL_CHARACTERS = 120
_MOST_EVENTS = 20  # the page and the JSON have them all


def show(report: Report, with_events: Collection[str]) -> None:
    """Lists the compactions of the strategies named, since a sliding window has one every turn."""
    console = Console(markup=False, emoji=False, highlight=False)
    if not console.is_terminal:
        console.width = _PIPE_WIDTH
    for run in report.runs:
        console.print(tables.heading(run), style="bold", end="\n\n")
        _show_table(console, tables.questions(run))
        _show_table(console, tables.needles(run))
        for events in (tables.events(o) for o in run.outcomes if o.strategy in with_events):
            _show_table(console, dataclasses.replace(events, rows=events.rows[:_MOST_EVENTS]))
            if more := events.rows[_MOST_EVENTS:]:
                console.print(wording.MORE_EVENTS.format(count=len(more)), end="\n\n")
        _show_table(console, tables.totals([run]))
    if len(report.runs) > 1:
        console.print(wording.ALL_RUNS.format(count=len(report.runs)), style="bold", end="\n\n")
        _show_table(console, tables.totals(report.runs))
    console.print("\n\n".join([report.method, *report.notes]))


def _show_table(console: Console, table: tables.Table) -> None:
    if not table.rows:
        return
    drawn = rich.table.Table(
        title=table.title, title_justify="left", box=rich.box.HORIZONTALS, collapse_padding=True
    )
    for n, column in enumerate(table.columns):
        drawn.add_column(column, justify="left" if n < table.labels else "right", overflow="fold")
    for row in table.rows:
        drawn.add_row(*map(_cell, row), end_section=any("\n" in cell for cell in row))
    console.print(drawn)
    console.print()


def _cell(text: str) -> str:
    return "\n".join(one_line(line, _CELL_CHARACTERS) for line in text.split("\n"))
