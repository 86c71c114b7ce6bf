"""Which pages hold a term: from Whoosh for indexed pages, and by a scan of the rest."""

import functools
import shutil
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from .. import progress
from ..limits import MEGABYTE
from ..store import Store
from . import sequence, shelf, terms, volume

Integers = NDArray[np.int64]
_T = TypeVar("_T")

_SCANNED_AT_ONCE = MEGABYTE // 4  # stays in the processor's cache


@dataclass(frozen=True)
class Postings:
    pages: Integers
    counts: Integers


class Corpus:
    """The pages in a search's scope, as they were when it began."""

    def __init__(self, store: Store, files: Sequence[int] | None) -> None:
        self._store = store
        position = sequence.position(store)
        self._last = position.last_page
        self._chain = shelf.volumes(store.workspace, position)
        self._scope = None if files is None else np.array(sequence.pages_of(store, files), np.int64)
        self.size = self._last if self._scope is None else len(self._scope)
        """About how many pages."""

    def postings(self, wanted: Sequence[bytes]) -> list[Postings]:
        entries: list[list[Integers]] = [[] for _ in wanted]
        for after, packed in self._ask_volumes(lambda reader: list(map(reader.entries, wanted))):
            for found, data in zip(entries, packed, strict=True):
                if data:
                    start = np.int64(after << volume.COUNT_BITS)
                    found.append(np.frombuffer(data, np.uint32) + start)
        for pages, ends, haystack in self._unindexed():
            for found, term in zip(entries, wanted, strict=True):
                counts = np.bincount(np.searchsorted(ends, haystack.offsets(term), "right"))
                [held] = np.nonzero(counts)
                capped = np.minimum(counts[held], volume.MOST_COUNT)
                found.append((pages[held] << volume.COUNT_BITS) + capped)
        return [self._unpack(found) for found in entries]

    def terms_starting(self, start: bytes) -> set[bytes]:
        indexed = self._ask_volumes(lambda reader: reader.terms_starting(start))
        scanned = (haystack.terms_starting(start) for _, _, haystack in self._unindexed())
        return set[bytes]().union(*(found for _, found in indexed), *scanned)

    def _unpack(self, found: list[Integers]) -> Postings:
        entries = np.concatenate(found) if found else np.empty(0, np.int64)
        if self._scope is not None:
            entries = entries[np.isin(entries >> volume.COUNT_BITS, self._scope)]
        return Postings(entries >> volume.COUNT_BITS, entries & volume.MOST_COUNT)

    def _ask_volumes(self, ask: Callable[[volume.Reader], _T]) -> list[tuple[int, _T]]:
        """Each volume's start and answer. From a damaged or vanished one on, pages are scanned."""
        answers: list[tuple[int, _T]] = []
        folder = shelf.folder(self._store.workspace)
        for n, entry in enumerate(self._chain):
            try:
                answers.append((entry.after, ask(_reader(folder, entry))))
            except volume.DamagedVolumeError:
                _reader.cache_clear()
                shutil.rmtree(folder / entry.name, ignore_errors=True)
                del self._chain[n:]
                break
        return answers

    def _unindexed(self) -> Iterator[tuple[Integers, Integers, terms.Haystack]]:
        """Batches of pages: their ids, where each ends in the haystack, and the haystack."""
        covered = shelf.covered(self._chain)
        if self._scope is None:
            waiting = sequence.between(self._store, covered, self._last)
        else:
            waiting = sequence.bodies(self._store, self._scope[self._scope > covered].tolist())
        batch: dict[int, bytes] = {}
        size = 0
        for page, body in waiting:
            batch[page] = terms.fold(body.decode())
            size += len(body)
            if size >= _SCANNED_AT_ONCE:
                progress.report("Searching", page - covered, self._last - covered)
                yield _haystack(batch)
                batch, size = {}, 0
        if batch:
            yield _haystack(batch)


def _haystack(batch: dict[int, bytes]) -> tuple[Integers, Integers, terms.Haystack]:
    ends = np.cumsum([len(folded) + 1 for folded in batch.values()])
    return np.array(list(batch)), ends, terms.Haystack(b"\n".join(batch.values()))


@functools.lru_cache(maxsize=64)  # each holds two files open
def _reader(folder: Path, entry: shelf.Volume) -> volume.Reader:
    return volume.Reader(folder / entry.name, entry.checksum)
