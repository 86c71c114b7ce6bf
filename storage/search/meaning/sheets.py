"""The vectors on disk. A sheet is a file of whole pages' vectors, named by its checksum.

Sheets lie in the index folder and go with it, but know nothing of its volumes. They never change,
so a process reads each once, and deleting any of them loses nothing.
"""

import contextlib
import functools
import hashlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ...store import Store
from .. import sequence, shelf
from .model import DIMENSIONS, Vector
from .passages import Passage

ROWS = 2048
"""A sheet is rewritten with the next pages until it has half as many."""

_ROW = np.dtype(
    [
        *(("page", "<i8"), ("first", "<u2"), ("after", "<u2"), ("column", "<u4"), ("key", "<u8")),
        *(("length", "<f4"), ("vector", "i1", DIMENSIONS)),
    ]
)
_SUFFIX = ".vectors"

Rows = NDArray[np.void]


@dataclass(frozen=True, eq=False)
class Sheet:
    path: Path
    rows: Rows

    @functools.cached_property
    def pages(self) -> frozenset[int]:
        return frozenset(self.rows["page"].tolist())


def rows_of(page: int, embedded: Sequence[tuple[Passage, Vector]]) -> Rows:
    """A page without passages gets a row of no lines, which says that it was seen."""
    rows = [
        (page, p.first, p.after, p.column, p.key, np.linalg.norm(vector), vector)
        for p, vector in embedded
    ]
    return np.array(rows or [(page, 0, 0, 0, 0, 1, 0)], _ROW)


def join(parts: Iterable[Rows]) -> Rows:
    return np.concatenate([np.empty(0, _ROW), *parts])


def of(store: Store) -> list[Sheet]:
    return read(shelf.vectors_folder(store.workspace, shelf.series(sequence.position(store))))


def missing(pages: Iterable[int], sheets: Iterable[Sheet]) -> list[int]:
    """The pages that are on none of the sheets, newest first."""
    return sorted(set(pages).difference(*(sheet.pages for sheet in sheets)), reverse=True)


def read(folder: Path) -> list[Sheet]:
    """Every sound sheet. A damaged one is deleted, so that its pages are embedded again."""
    known = _known(folder)
    listed: set[Path] = set()
    with contextlib.suppress(OSError):
        listed = set(folder.glob(f"*{_SUFFIX}"))
    for path in set(known) - listed:
        known.pop(path, None)
    for path in listed - set(known):
        with contextlib.suppress(OSError):
            data = path.read_bytes()
            if path.name == _name(data):
                known[path] = Sheet(path, np.frombuffer(data, _ROW))
            else:
                path.unlink()
    return [sheet for path in sorted(listed) if (sheet := known.get(path))]


@functools.lru_cache(maxsize=4)  # workspaces; a full one takes about 50 MB
def _known(_folder: Path) -> dict[Path, Sheet]:
    return {}


def write(folder: Path, rows: Rows, replacing: Iterable[Sheet]) -> None:
    """The caller holds the shelf's lock."""
    data, draft = rows.tobytes(), folder / "draft"
    path = folder / _name(data)
    if data:
        draft.write_bytes(data)
        draft.replace(path)
    for sheet in replacing:
        if sheet.path != path:
            with contextlib.suppress(OSError):  # Windows keeps a file that is being read
                sheet.path.unlink()


def _name(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16] + _SUFFIX


class Known:
    """Vectors by what they say, so that a repeated or rewritten passage is embedded once."""

    def __init__(self, sheets: Sequence[Sheet]) -> None:
        self._sheets = [(sheet.rows, sheet.rows["key"].copy()) for sheet in sheets]
        self._seen: dict[int, Vector] = {}

    def vector(self, passage: Passage, embed: Callable[[str], Vector]) -> Vector:
        if (key := passage.key) not in self._seen:
            stored = (
                rows["vector"][n] for rows, keys in self._sheets for n in (keys == key).nonzero()[0]
            )
            found = next(stored, None)
            self._seen[key] = embed(passage.gist) if found is None else found
        return self._seen[key]
