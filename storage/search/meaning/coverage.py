"""Which pages get vectors. Embedding is a hundred times slower than indexing, so not all can."""

import functools
import itertools
from collections.abc import Sequence
from dataclasses import dataclass

from ...limits import MEGABYTE
from ...pages import TEXT_BYTES
from ...store import FILE_COLUMNS, File, Store
from .. import sequence
from .passages import READ_OF_A_PAGE

# A core embeds a megabyte of prose in under a minute, and a search reads every vector.
_OF_A_FILE = 4 * MEGABYTE
_OF_A_WORKSPACE = 24 * MEGABYTE
_MOST_FILES = 4096
_NOTE = 16 * 1024  # files this small go first, so that new logs cannot push out old notes


@dataclass(frozen=True)
class Coverage:
    pages: list[int]
    share: float
    """Of the text."""

    def share_without(self, pages: int) -> float:
        return self.share * (1 - pages / max(1, len(self.pages)))


def of_workspace(store: Store) -> Coverage:
    [(last_file,)] = store.database.run("SELECT max(id) FROM files")
    return _of_workspace(store, sequence.position(store), last_file)


@functools.lru_cache(maxsize=4)
def _of_workspace(store: Store, _position: sequence.Position, _last_file: int) -> Coverage:
    rows = store.database.run(f"SELECT {FILE_COLUMNS} FROM files WHERE newest = 1")
    return of_files(store, [File(*row) for row in rows])


def of_files(store: Store, files: Sequence[File]) -> Coverage:
    whole: list[int] = []
    pages: set[int] = set()
    room = _OF_A_WORKSPACE
    for file in sorted(files, key=lambda file: (file.size > _NOTE, -file.written))[:_MOST_FILES]:
        if (size := min(file.size, _OF_A_FILE, file.lines * READ_OF_A_PAGE)) > room:
            break
        room -= size
        if size == file.size:
            whole.append(file.id)
        else:
            pages.update(_last_pages(store, file))
    pages.update(sequence.pages_of(store, whole))
    total = sum(file.size for file in files)
    return Coverage(sorted(pages), (_OF_A_WORKSPACE - room) / total if total else 1.0)


def _last_pages(store: Store, file: File) -> list[int]:
    """The end is where a log says how it went, and where a transcript grows."""
    rows = store.database.run(
        "SELECT page, length(body) FROM links JOIN pages ON pages.id = page"
        " WHERE file = ? AND links.stream = 0 ORDER BY start DESC LIMIT ?",
        *(file.id, _OF_A_FILE // TEXT_BYTES),
    )
    sizes = itertools.accumulate(min(size, READ_OF_A_PAGE) for _, size in rows)
    return [page for (page, _), size in zip(rows, sizes, strict=True) if size <= _OF_A_FILE]
