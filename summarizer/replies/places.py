"""Where a found line is: its function, heading, date, page, table header or JSON path."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ...storage.limits import MEGABYTE
from ...storage.search.runs import Run
from ...storage.store import File, Store
from ...storage.text import line_starts, split_lines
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


class _Window:
    """Lines of a file, among which places are looked up. Hits come in clusters, so it remembers."""

    def __init__(self, path: str, first_line: int, lines: list[str]) -> None:
        self.first_line, self.lines = first_line, lines
        self.surroundings = surroundings.Surroundings(path, lines)
        self._suffix = landmarks.suffix(path)
        self._functions: dict[int, Place] = {}

    def lacks_the_place(self, index: int) -> bool:
        """Whether earlier lines might say where this one is."""
        above = self.surroundings.of(index)
        if self._suffix in ("pdf", "docx"):
            return not any(MARKER.match(self.lines[n]) for n in above)
        if above or self._suffix in landmarks.SOURCE_SUFFIXES:
            return False
        return not landmarks.is_definition(self.lines[index])

    def place(self, index: int) -> Place:
        lines, above = self.lines, self.surroundings.of(index)
        if landmarks.is_definition(lines[index]):
            return self._function(index, above)
        if above and above[-1] not in self._functions and landmarks.is_definition(lines[above[-1]]):
            self._functions[above[-1]] = self._function(above[-1], above)
        if above and above[-1] in self._functions:
            return self._functions[above[-1]]
        cause = cause_of(lines, index)
        return Place(self._rows(above), after=self._rows([cause] if cause else []))

    def _function(self, index: int, above: list[int]) -> Place:
        opening: list[int] = []
        for n, line in enumerate(self.lines[index + 1 : index + 1 + _OPENING_LINES], index + 1):
            if line[:1].strip():
                break
            if line.strip():
                opening.append(n)
        return Place(self._rows(above), self.first_line + index, self._rows(opening))

    def _rows(self, indexes: list[int]) -> list[Row]:
        first, lines = self.first_line, self.lines
        return [layout.stretch(first + n, lines[n], 0, _CONTEXT_WIDTH) for n in indexes]


class Places:
    """Remembers what it has looked up, for one reply."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._headers: dict[int, list[Row]] = {}
        self._windows: dict[Run, _Window] = {}
        self._longer: dict[Run, _Window] = {}

    def of(self, run: Run, index: int) -> Place:
        path, lines = run.file.path, run.lines
        if not (window := self._windows.get(run)):
            window = self._windows[run] = _Window(path, run.first_line, lines)
        if window.surroundings.definitions(index):
            is_cut_off = False
        elif _is_among_rows(lines, index) and (header := self._header(run.file)):
            return Place(header, in_table=True)
        else:
            is_cut_off = lines[index][:1].isspace()
        if run.first_line > 1 and (is_cut_off or window.lacks_the_place(index)):
            window = self._with_page_before(run)
            index += run.first_line - window.first_line
        return window.place(index)

    def _with_page_before(self, run: Run) -> _Window:
        if run not in self._longer:
            page = self._store.page_at(run.file, run.first_line - 1)
            lines = split_lines(page.text) + run.lines
            self._longer[run] = _Window(run.file.path, page.first_line, lines)
        return self._longer[run]

    def _header(self, file: File) -> list[Row]:
        if file.id not in self._headers:
            lines = split_lines(self._store.page_at(file, 1).text)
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
            if self._store.page_at(file, 1).body.lstrip()[:1] not in (b"{", b"["):
                continue
            text = self._store.text(file)
            starts = line_starts(text)
            offsets = [starts[result.row.number - 1] + result.focus for result in found]
            for result, path in zip(found, surroundings.json_paths(text, offsets), strict=True):
                if path:
                    result.notes.append(wording.at_json_path(path))
                    noted = True
        return noted


def _is_among_rows(lines: Sequence[str], index: int) -> bool:
    """Cheap, so that most files are never examined for a header."""
    line = lines[index][:_HEADER_WIDTH]
    marks = len(_DELIMITER.findall(line))
    is_dense = marks > 0 and ('"' in lines[index] or line.count(" ") < 4 * marks)
    return is_dense and marks <= 2 * len(_DELIMITER.findall(lines[index - 1], 0, _HEADER_WIDTH))


def _may_be_inside_json(result: Result) -> bool:
    text = result.row.text.lstrip()
    whole_record = text.startswith("{") and text.endswith("}") and len(text) < _SHORT_RECORD
    return (
        result.file.size <= _LARGEST_WALKED_JSON
        and not whole_record
        and (text[:1] in '"{[' + wording.GAP or result.file.path.endswith(".json"))
        and not result.file.path.endswith((".py", ".md", ".log"))
    )
