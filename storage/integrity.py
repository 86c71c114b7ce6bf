"""Checks that what the store holds is what was written."""

from . import pages, progress
from .errors import StoreUnusableError
from .search import sequence
from .store import Store

_AT_ONCE = 256


def verify(store: Store) -> list[str]:
    """The problems found, after checking every page against its hash and every file's size."""
    try:
        return [*store.database.problems(), *_altered_pages(store), *_incomplete_files(store)]
    except StoreUnusableError as error:
        return [str(error)]


def _altered_pages(store: Store) -> list[str]:
    damaged: set[str] = set()
    last = sequence.position(store).last_page
    for after in range(0, last, _AT_ONCE):
        progress.report("Verifying", after, last)
        for page, digest, body in store.database.run(
            "SELECT id, hash, body FROM pages WHERE id > ? AND id <= ?", after, after + _AT_ONCE
        ):
            if pages.digest(body) != digest:
                rows = store.database.run(
                    "SELECT path FROM links JOIN files ON files.id = file WHERE page = ?", page
                )
                damaged.update(path for (path,) in rows)
    return [f"{path} has a page that does not match its hash." for path in sorted(damaged)]


def _incomplete_files(store: Store) -> list[str]:
    rows = store.database.run(
        "SELECT path FROM files WHERE size != (SELECT coalesce(sum(length(body)), 0)"
        " FROM links JOIN pages ON pages.id = page WHERE file = files.id AND links.stream = 0)"
    )
    return [f"{path} lacks a page." for (path,) in rows]
