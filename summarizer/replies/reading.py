"""A page of a file's lines. Following its hints visits every character exactly once."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass

from ...storage import tokens
from ...storage.store import File, Store
from ...storage.text import printable, undecorated
from . import wording

# A line over this, and over half the budget, is clipped so that the lines after it are reached.
_VERY_LONG_TOKENS = 1000
_CLIPPED_TOKENS = 100
# Under this budget there is no room for a clipped line's hint, nor for advice.
_ROOMY_TOKENS = 200
_PATH_SHARE = 6  # a hint repeats a path of up to a sixth of the budget


@dataclass(frozen=True)
class _Request:
    file: File
    start: int
    end: int | None
    column: int | None
    budget: int

    @property
    def last(self) -> int:
        return self.end or self.file.lines

    def heading(self, last: int, hidden: bool) -> str:
        file = self.file
        heading = wording.lines_heading(file.address, self.start, last, file.lines, self.column)
        if hidden and self.budget >= _ROOMY_TOKENS // 2:
            heading += wording.HIDDEN + (wording.AS_STORED if self.budget >= _ROOMY_TOKENS else "")
        return heading

    def hint(self, line: int, column: int | None) -> str:
        path = (
            self.file.address
            if tokens.fits(self.file.address, self.budget // _PATH_SHARE)
            else None
        )
        return wording.next_read(path=path, start_line=line, end_line=self.end, column=column)


def span(start: int | None, end: int | None, total: int, what: str) -> tuple[int, int | None]:
    """Line numbers as given, negative ones too, as a range within `total`. None is the end."""
    first = max(1, total + 1 + start if start and start < 0 else start or 1)
    last = total + 1 + end if end and end < 0 else end or total
    if first > total:
        raise wording.PastTheEndError("start_line", first, what, total)
    if last < first:
        raise wording.BackwardRangeError(first, last)
    return first, last if last < total else None


def read_lines(
    store: Store, file: File, start: int | None, end: int | None, column: int | None, budget: int
) -> str:
    if not file.lines:
        return wording.empty(file.address)
    first, last = span(start, end, file.lines, file.address)
    request = _Request(file, first, last, column or None, budget)
    widest = f"{request.heading(file.lines, True)}\n{request.hint(file.lines, file.size)}\n"
    room = budget - tokens.count(widest)
    rows: list[str] = []
    hint: list[str] = []
    hidden = False
    lines = itertools.islice(store.lines(file, first), request.last - first + 1)
    for number, stored in enumerate(lines, first):
        line = stored.removesuffix("\r")
        row, resume = _row(request, number, line, room, opens=not rows)
        if row:
            rows.append(row)
            room -= tokens.count(row + "\n")
            hidden = hidden or len(undecorated(line[:200])) < len(line[:200])
        if resume or not row:
            hint = [request.hint(number, resume)]
            break
    if not rows:
        raise wording.NoRoomError
    return "\n".join([request.heading(first + len(rows) - 1, hidden), *rows, *hint])


def _row(
    request: _Request, number: int, line: str, room: int, opens: bool
) -> tuple[str | None, int | None]:
    """The row, if there is room, and the column to resume at, if the page ends inside it."""
    column = request.column if opens else None
    if column and column > max(1, len(line)):
        raise wording.PastTheEndError("column", column, f"line {number}", len(line))
    done = column - 1 if column else 0

    def show(length: int) -> str:
        piece = line[done : done + length]
        return f"{number}: {printable(piece if column else undecorated(piece))}"

    def show_clipped(length: int) -> str:
        return show(length) + wording.clipped(len(line) - length, number, length + 1)

    among_others = not column and request.start < request.last and request.budget >= _ROOMY_TOKENS
    if among_others and not tokens.fits(line, max(_VERY_LONG_TOKENS, request.budget // 2)):
        length = _longest(show_clipped, line, min(room, _CLIPPED_TOKENS))
        return (show_clipped(length) if length else None), None
    reach = room * tokens.LONGEST_TOKEN
    if len(line) - done <= reach and tokens.fits(show(len(line)) + "\n", room):
        return show(len(line)), None
    length = (
        _longest(lambda n: show(n) + wording.GAP, line[done : done + reach], room) if opens else 0
    )
    return (show(length) + wording.GAP, done + length + 1) if length else (None, None)


def _longest(show: Callable[[int], str], text: str, room: int) -> int:
    """How many characters of the text can be shown in the room, with what `show` adds."""
    length = min(len(tokens.clip(text, room)), len(text) - 1)
    while length > 0 and (cost := tokens.count(show(length) + "\n")) > room:
        length = length * room // cost
    return max(length, 0)
