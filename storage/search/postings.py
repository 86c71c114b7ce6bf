"""Which pages hold a term: from Whoosh for indexed pages, and by a scan of the rest."""

import functools
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from .. import progress
from ..limits import MEGABYTE
from ..store import Store
from . import sequence, shelf, terms, volume
from .haystack import Haystack, Indexes
from .terms import SLOTS

Integers = NDArray[np.int64]
_T = TypeVar("_T")

_SCANNED_AT_ONCE = MEGABYTE // 4  # stays in the processor's cache


@dataclass(frozen=True)
class Postings:
    pages: Integers
    slots: Integers
    """For each page, a bit for each of its slots that holds the term."""

    @functools.cached_property
    def counts(self) -> NDArray[np.uint8]:
        return np.bitwise_count(self.slots)


class _Batch:
    """Pages that are scanned together."""

    def __init__(self, folded: dict[int, bytes]) -> None:
        self.pages = np.array(list(folded), np.int64)
        self.haystack = Haystack(b"\n".join(folded.values()))
        self._starts = np.cumsum([0] + [len(text) + 1 for text in folded.values()])
        self._widths = np.array([terms.slot_bytes(text) for text in folded.values()])

    def entries(self, places: Indexes) -> Integers:
        """The places in the haystack, as the index would have them."""
        owners = np.searchsorted(self._starts, places, "right") - 1
        slots = np.zeros(len(self.pages), np.int64)
        np.bitwise_or.at(
            slots, owners, 1 << ((places - self._starts[owners]) // self._widths[owners])
        )
        return ((self.pages << SLOTS) | slots)[slots > 0]


def _batches(pages: Iterable[tuple[int, bytes]]) -> Iterator[_Batch]:
    folded: dict[int, bytes] = {}
    size = 0
    for page, body in pages:
        folded[page] = terms.fold(body.decode(errors="ignore"))
        if (size := size + len(body)) >= _SCANNED_AT_ONCE:
            yield _Batch(folded)
            folded, size = {}, 0
    if folded:
        yield _Batch(folded)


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
                    start = np.int64(after << SLOTS)
                    found.append(np.frombuffer(data, np.uint32) + start)
        for batch in self._unindexed():
            for found, term in zip(entries, wanted, strict=True):
                found.append(batch.entries(batch.haystack.offsets(term)))
        return [self._unpack(found) for found in entries]

    def literal_postings(self, literal: bytes, pages: Sequence[int]) -> Postings:
        batches = _batches(sequence.bodies(self._store, pages))
        return self._unpack([b.entries(b.haystack.literal_offsets(literal)) for b in batches])

    def terms_starting(self, start: bytes) -> set[bytes]:
        indexed = self._ask_volumes(lambda reader: reader.terms_starting(start))
        scanned = (batch.haystack.terms_starting(start) for batch in self._unindexed())
        return set[bytes]().union(*(found for _, found in indexed), *scanned)

    def _unpack(self, found: list[Integers]) -> Postings:
        entries = np.concatenate(found) if found else np.empty(0, np.int64)
        if self._scope is not None:
            entries = entries[np.isin(entries >> SLOTS, self._scope)]
        return Postings(entries >> SLOTS, entries & ((1 << SLOTS) - 1))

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

    def _unindexed(self) -> Iterator[_Batch]:
        covered = shelf.covered(self._chain)
        if self._scope is None:
            waiting = sequence.between(self._store, covered, self._last)
        else:
            waiting = sequence.bodies(self._store, self._scope[self._scope > covered].tolist())
        for batch in _batches(waiting):
            progress.report("Searching", int(batch.pages[0]) - covered, self._last - covered)
            yield batch


@functools.lru_cache(maxsize=64)  # each holds two files open
def _reader(folder: Path, entry: shelf.Volume) -> volume.Reader:
    return volume.Reader(folder / entry.name, entry.checksum)
