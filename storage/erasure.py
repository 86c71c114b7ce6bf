"""The only code that deletes. Afterwards the text is in no file of the data folder."""

import contextlib
import math
import shutil
from collections.abc import Sequence
from typing import NamedTuple

from . import schema
from .search import sequence, shelf
from .store import File, Store


class Erased(NamedTuple):
    paths: list[str]
    holders: list[str]
    """The other paths that hold some of their text."""


def erase(store: Store, files: Sequence[File], written_before: float = math.inf) -> Erased:
    """Deletes every version of these files, unless by now the newest is too recent.

    With no files, it finishes an erasure that was interrupted.
    """
    from . import copies  # numpy

    def still_old() -> list[str]:
        newest = filter(None, map(store.find, sorted({file.path for file in files})))
        return [file.path for file in newest if file.written < written_before]

    database, holders = store.database, copies.holders(store, still_old())
    with store.writing():
        doomed = still_old()
        for path in doomed:
            database.run("DELETE FROM files WHERE path = ?", path)
        database.run(
            "DELETE FROM pages WHERE NOT EXISTS (SELECT 1 FROM links WHERE page = pages.id)"
        )
        if doomed:
            schema.start_edition(database)
    if doomed:
        with shelf.claimed(store.workspace):
            _delete_outdated_index(store)
    else:
        follow(store)
    database.erase_deleted()
    shelf.keep_up(store)
    return Erased(doomed, holders)


def follow(store: Store) -> None:
    """Deletes the index of text that another machine has erased, since it holds the words."""
    # Where the lock is held, the indexer is at work, and does the same.
    with contextlib.suppress(OSError), shelf.lock(store.workspace).acquire(blocking=False):
        _delete_outdated_index(store)


def _delete_outdated_index(store: Store) -> None:
    series = shelf.series(sequence.position(store))
    for volume in shelf.folder(store.workspace).glob("*"):
        if not volume.name.startswith(f"{series}-"):
            shutil.rmtree(volume, ignore_errors=True)
