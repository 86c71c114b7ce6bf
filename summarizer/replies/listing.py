"""The files in a folder or glob, numbered like lines so that they page the same way."""

import time
from collections import Counter
from collections.abc import Sequence

from ...storage import tokens
from ...storage.store import File
from . import wording
from .reading import span

_MOST_FOLDERS = 8


def describe(file: File) -> str:
    date = time.strftime("%Y-%m-%d %H:%M", time.localtime(file.written))
    return wording.listed(file.address, file.lines, file.version, date, file.title)


def newest_first(files: Sequence[File]) -> list[File]:
    return sorted(files, key=lambda file: -file.written)


def list_files(
    workspace: str,
    scope: str,
    files: Sequence[File],
    start: int | None,
    end: int | None,
    budget: int,
) -> str:
    first, last = span(start, end, len(files), scope)
    rows = [wording.listing_heading(scope, len(files), workspace)]
    room = budget - tokens.count(f"{rows[0]}\n{_hint(scope, len(files), last)}\n")
    for number, file in enumerate(newest_first(files)[first - 1 : last], first):
        row = f"{number}: {describe(file)}"
        if number == first and not tokens.fits(row + "\n", room):
            row = f"{number}: {file.address}"
        if (room := room - tokens.count(row + "\n")) < 0:
            if number == first:
                raise wording.NoRoomError
            return _with_folders(rows, scope, files, last, budget)
        rows.append(row)
    return "\n".join(rows)


def _with_folders(
    rows: list[str], scope: str, files: Sequence[File], last: int | None, budget: int
) -> str:
    """A listing that goes on. Its first page says what else there is, or outputs would bury it."""
    heading, *entries = rows
    first = int(entries[0].partition(":")[0])
    folders = Counter(file.path.rpartition("/")[0] + "/" for file in files)
    overview = wording.folders(dict(folders.most_common(_MOST_FOLDERS)))
    if first == 1 and len(folders) > 1 and tokens.fits(overview, budget // 5):
        heading += "\n" + overview
    while True:
        reply = "\n".join([heading, *entries, _hint(scope, first + len(entries), last)])
        if len(entries) == 1 or tokens.fits(reply, budget):
            return reply
        entries.pop()


def _hint(scope: str, start: int, end: int | None) -> str:
    return wording.next_read(path=scope, start_line=start, end_line=end)
