"""One HTML file that needs nothing else. All text is escaped, and the page can run no script."""

import base64
import html
import string
from collections.abc import Iterable, Iterator, Sequence
from importlib import resources

from ....storage.text import encodable, printable
from ..comparison import Comparison
from . import Report, plots, tables, wording
from .tables import Table


def page(report: Report) -> str:
    frame = (resources.files(str(__package__)) / "page.html").read_text("utf-8")
    return string.Template(frame).substitute(title=wording.TITLE, body="\n".join(_body(report)))


def _body(report: Report) -> Iterator[str]:
    yield _text("h1", wording.TITLE)
    yield _text("p", report.method)
    if len(report.runs) > 1:
        yield _text("h2", wording.ALL_RUNS.format(count=len(report.runs)))
        yield _table(tables.totals(report.runs))
    for run in report.runs:
        yield from _run(run)
    yield _text("h2", wording.NOTES)
    yield _list(report.notes)


def _run(run: Comparison) -> Iterator[str]:
    yield _text("h2", tables.heading(run))
    sizes = {outcome.strategy: outcome.replay.windows for outcome in run.outcomes}
    yield _image(plots.windows(sizes), wording.WINDOW_PLOT)
    yield _image(plots.recall_against_tokens([run]), wording.RECALL_PLOT)
    main = tables.totals([run]), tables.questions(run), tables.needles(run)
    yield from (_table(table) for table in main if table.rows)
    yield _folded(wording.STANDING, _list(filter(None, [run.goal, *run.rules])))
    for table in (*map(tables.events, run.outcomes), *map(tables.answers, run.outcomes)):
        if table.rows:
            yield _folded(table.title, _table(table))


def _table(table: Table) -> str:
    def row(tag: str, cells: Sequence[str]) -> str:
        words = (_text(tag, cell) for cell in cells[: table.labels])
        figures = (_text(tag, cell, ' class="figure"') for cell in cells[table.labels :])
        return f"<tr>{''.join(words)}{''.join(figures)}</tr>"

    rows = "\n".join([row("th", table.columns), *(row("td", cells) for cells in table.rows)])
    return f'<div class="table"><table>{_text("caption", table.title)}{rows}</table></div>'


def _folded(title: str, markup: str) -> str:
    return f"<details>{_text('summary', title)}{markup}</details>"


def _list(items: Iterable[str]) -> str:
    return f"<ul>{''.join(_text('li', item) for item in items)}</ul>"


def _image(svg: bytes, title: str) -> str:
    return f'<img alt="{title}" src="data:image/svg+xml;base64,{base64.b64encode(svg).decode()}">'


def _text(tag: str, text: str, attributes: str = "") -> str:
    return f"<{tag}{attributes}>{html.escape(printable(encodable(text)))}</{tag}>"
