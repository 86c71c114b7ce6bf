"""The only code that deletes. Afterwards the text is in no file of the data folder."""

import contextlib
import shutil
from collections.abc import Sequence

from . import schema
from .search import sequence, shelf
from .store import File, Store


def erase(store: Store, files: Sequence[File]) -> list[str]:
    """Deletes every version of these files. Returns the other paths that share text with them."""
    database = store.database
    doomed = {file.path for file in files}
    sharing: set[str] = set()
    with store.writing():
        for path in doomed:
            rows = database.run(
                "SELECT DISTINCT others.path FROM files"
                " JOIN links ON links.file = files.id JOIN links AS same ON same.page = links.page"
                " JOIN files AS others ON others.id = same.file WHERE files.path = ?",
                path,
            )
            sharing.update(other for (other,) in rows)
        database.run_many("DELETE FROM files WHERE path = ?", [(path,) for path in doomed])
        database.run(
            "DELETE FROM pages WHERE NOT EXISTS (SELECT 1 FROM links WHERE page = pages.id)"
        )
        if doomed:
            schema.start_edition(database)
    if doomed:
        with shelf.lock(store.workspace):
            shutil.rmtree(shelf.folder(store.workspace), ignore_errors=True)
    database.erase_deleted()
    shelf.keep_up(store)
    return sorted(sharing - doomed)


def follow(store: Store) -> None:
    """Deletes the index of text that another machine has erased, since it holds the words."""
    # Where the lock is held, the indexer is at work, and does the same.
    with contextlib.suppress(OSError), shelf.lock(store.workspace).acquire(blocking=False):
        series = shelf.series(sequence.position(store))
        for volume in shelf.folder(store.workspace).iterdir():
            if not volume.name.startswith(f"{series}-"):
                shutil.rmtree(volume, ignore_errors=True)
