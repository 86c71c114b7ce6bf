"""Where a found line is: its function, heading, date, page, table header or JSON path."""

import itertools
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ...storage.limits import MEGABYTE
from ...storage.search.ranked import Run
from ...storage.store import File, Store
from ...storage.text import split_lines
from .. import surroundings
from ..documents.pages import MARKER
from ..loglines.traces import cause_of
from ..surroundings import landmarks
from . import layout, wording
from .layout import Result, Row

_DELIMITER = re.compile(r"[\t;,|]")
_CONTEXT_WIDTH = 160
_HEADER_WIDTH = 400
_OPENING_LINES = 2
# A JSON path takes one pass over all that comes before it.
_LARGEST_WALKED_JSON = 16 * MEGABYTE
_SHORT_RECORD = 300  # characters; a record that is shown whole needs no path


class Place(NamedTuple):
    rows: Sequence[Row] = ()
    function: int | None = None
    """The line that defines the function or class that it is in."""
    after: Sequence[Row] = ()
    """The lines after that one, which usually say what it does; or a traceback's exception."""
    in_table: bool = False


class Places:
    """Remembers what it has looked up, for one reply."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._headers: dict[int, list[Row]] = {}
        self._longer: dict[Run, list[str]] = {}

    def of(self, run: Run, index: int) -> Place:
        if _is_among_rows(run.lines, index) and (header := self._header(run.file)):
            return Place(header, in_table=True)
        path, lines, first = run.file.path, run.lines, run.first_line
        found = surroundings.surroundings(path, lines, index)
        if first > 1 and _may_start_earlier(path, lines[index], [lines[n] for n in found]):
            lines = self._with_page_before(run)
            added = len(lines) - len(run.lines)
            first, index = first - added, index + added
            found = surroundings.surroundings(path, lines, index)

        def rows(indexes: Iterable[int]) -> list[Row]:
            return [layout.stretch(first + n, lines[n], 0, _CONTEXT_WIDTH) for n in indexes]

        inner = next((n for n in (index, *found[-1:]) if landmarks.is_definition(lines[n])), None)
        if inner is None:
            cause = cause_of(lines, index)
            return Place(rows(found), after=rows([cause] if cause else []))
        opening = range(inner + 1, min(inner + 1 + _OPENING_LINES, len(lines)))
        indented = itertools.takewhile(lambda n: not lines[n][:1].strip(), opening)
        return Place(
            rows(found), first + inner, rows(n for n in indented if n != index and lines[n].strip())
        )

    def _with_page_before(self, run: Run) -> list[str]:
        if run not in self._longer:
            page = next(self._store.pages(run.file, run.first_line - 1))
            self._longer[run] = split_lines(page.text) + run.lines
        return self._longer[run]

    def _header(self, file: File) -> list[Row]:
        if file.id not in self._headers:
            lines = split_lines(next(self._store.pages(file)).text)
            n = surroundings.header_index(file.path, lines)
            rows = [] if n is None else [layout.stretch(n + 1, lines[n], 0, _HEADER_WIDTH)]
            self._headers[file.id] = rows
        return self._headers[file.id]

    def add_json_paths(self, results: Sequence[Result]) -> bool:
        """Notes the path of each result that is inside JSON. Returns whether there was any."""
        inside: dict[File, list[Result]] = {}
        for result in results:
            if result.matches and _may_be_inside_json(result):
                inside.setdefault(result.file, []).append(result)
        noted = False
        for file, found in inside.items():
            if next(self._store.pages(file)).body.lstrip()[:1] not in (b"{", b"["):
                continue
            text = self._store.text(file)
            starts = [0, *itertools.accumulate(len(line) + 1 for line in split_lines(text))]
            offsets = [starts[result.row.number - 1] + result.focus for result in found]
            for result, path in zip(found, surroundings.json_paths(text, offsets), strict=True):
                if path:
                    result.notes.append(wording.at_json_path(path))
                    noted = True
        return noted


def _may_start_earlier(path: str, line: str, found: Sequence[str]) -> bool:
    suffix = landmarks.suffix(path)
    if suffix in ("pdf", "docx"):
        return not any(map(MARKER.match, found))
    if found or line[:1].isspace():
        return not found
    return suffix not in landmarks.SOURCE_SUFFIXES and not landmarks.is_definition(line)


def _is_among_rows(lines: Sequence[str], index: int) -> bool:
    """Cheap, so that most files are never examined for a header."""
    line, other = lines[index], lines[index - 1]
    marks, others = (len(_DELIMITER.findall(text, 0, _HEADER_WIDTH)) for text in (line, other))
    return 0 < marks <= 2 * others and (
        '"' in line or line.count(" ", 0, _HEADER_WIDTH) < 4 * marks
    )


def _may_be_inside_json(result: Result) -> bool:
    text = result.row.text.lstrip()
    whole_record = text.startswith("{") and text.endswith("}") and len(text) < _SHORT_RECORD
    return (
        result.file.size <= _LARGEST_WALKED_JSON
        and not whole_record
        and (text[:1] in '"{[' + wording.GAP or result.file.path.endswith(".json"))
        and not result.file.path.endswith((".py", ".md", ".log"))
    )
