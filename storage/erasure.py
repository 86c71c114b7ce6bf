"""The only code that deletes. Afterwards the text is in no file of the data folder."""

import contextlib
import shutil
from collections.abc import Sequence

from . import schema
from .search import sequence, shelf
from .store import File, Store


def erase(store: Store, files: Sequence[File]) -> list[str]:
    """Deletes every version of these files. Returns the other paths that hold some of their text.

    With no files, it finishes an erasure that was interrupted.
    """
    from . import copies  # numpy

    database, doomed = store.database, sorted({file.path for file in files})
    holders = copies.holders(store, doomed)
    with store.writing():
        for path in doomed:
            database.run("DELETE FROM files WHERE path = ?", path)
        database.run(
            "DELETE FROM pages WHERE NOT EXISTS (SELECT 1 FROM links WHERE page = pages.id)"
        )
        if doomed:
            schema.start_edition(database)
    if doomed:
        with shelf.lock(store.workspace):
            _delete_outdated_index(store)
    else:
        follow(store)
    database.erase_deleted()
    shelf.keep_up(store)
    return holders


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
