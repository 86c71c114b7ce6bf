"""The store as search sees it: text pages in the order they were first written.

Only what may be shown is checked against its hash, so that one damaged page stops neither the
indexer nor a search for something else.
"""

import functools
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from ..database import Row
from ..pages import Page
from ..store import FILE_COLUMNS, File, Store

_AT_ONCE = 256


@dataclass(frozen=True)
class Position:
    edition: str
    """Changes when text is erased, or the database is restored from a backup."""
    last_page: int


def position(store: Store) -> Position:
    [(edition, last)] = store.database.run("SELECT edition, (SELECT max(id) FROM pages) FROM store")
    return Position(edition + store.database.lineage(), last or 0)


def between(store: Store, after: int, last: int) -> Iterator[tuple[int, bytes]]:
    while after < last and (
        rows := store.database.run(
            "SELECT id, body FROM pages WHERE id > ? AND id <= ? AND stream = 0"
            " ORDER BY id LIMIT ?",
            *(after, last, _AT_ONCE),
        )
    ):
        yield from ((page, body) for page, body in rows)
        after = rows[-1][0]


def sizes(store: Store, after: int, most: int) -> list[tuple[int, int]]:
    """The id and the bytes of text of the next pages. An original or a message has none."""
    rows = store.database.run(
        "SELECT id, CASE stream WHEN 0 THEN length(body) ELSE 0 END FROM pages"
        " WHERE id > ? ORDER BY id LIMIT ?",
        *(after, most),
    )
    return [(page, size) for page, size in rows]


def bodies(store: Store, pages: Sequence[int]) -> Iterator[tuple[int, bytes]]:
    return ((page, body) for page, body in _columns(store, "body", pages))


def pages_of(store: Store, files: Sequence[int]) -> list[int]:
    sql = "SELECT page FROM links WHERE stream = 0 AND file IN ({})"
    rows = (
        row
        for batch, marks in _batches(files)
        for row in store.database.run(sql.format(marks), *batch)
    )
    return sorted({page for (page,) in rows})


def placed(
    store: Store, pages: Sequence[int], files: Collection[int] | None
) -> list[tuple[File, Page]]:
    """The pages that are part of one of `files`, or of any newest version, with that file.

    A page that several files share is given once, in the latest of them.
    """
    places: dict[int, tuple[File, int]] = {}
    file_of = functools.cache(File)
    for batch, marks in _batches(pages):
        for page, start, *columns in store.database.run(
            f"SELECT page, start, {FILE_COLUMNS} FROM links JOIN files ON files.id = file"
            f" WHERE page IN ({marks}) ORDER BY file DESC, start",
            *batch,
        ):
            if page not in places:
                file = file_of(*columns)
                if file.newest if files is None else file.id in files:
                    places[page] = (file, start)
    return [
        (file, Page(page, start, store.checked(file, digest, body)))
        for page, digest, body in _columns(store, "hash, body", list(places))
        for file, start in [places[page]]
    ]


def _columns(store: Store, columns: str, pages: Sequence[int]) -> Iterator[Row]:
    for batch, marks in _batches(pages):
        sql = f"SELECT id, {columns} FROM pages WHERE id IN ({marks})"
        yield from store.database.run(sql, *batch)


def _batches(ids: Sequence[int]) -> Iterator[tuple[Sequence[int], str]]:
    for at in range(0, len(ids), _AT_ONCE):
        batch = ids[at : at + _AT_ONCE]
        yield batch, ",".join("?" * len(batch))
