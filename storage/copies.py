"""Which other files hold some of a file's text, wherever it stands in them.

A copy may be wrapped, numbered or escaped, so only letters and digits are compared.
"""

import re
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from . import progress
from .limits import MEGABYTE
from .pages import Stream
from .store import File, Store
from .text import undecorated

# About seven words. Unrelated texts share shorter runs by chance.
_RUN = 32
# A text shorter than a run is looked for whole, unless it is a mere word.
_FEWEST_LETTERS = 8
# Of more text only every nth run is looked for, so a copy must be n letters longer to be seen.
_MOST_RUNS = 1 << 20
_SIEVE_BITS = 25
_MIXER = np.uint64(0x9E3779B97F4A7C15)

_LINE_NUMBER = re.compile(r"\n *\d+(?:[:\t→]|\\t)")
_PUNCTUATION = bytes(byte for byte in range(128) if not chr(byte).isalnum())


def holders(store: Store, paths: Sequence[str]) -> list[str]:
    """The other paths that hold text of any version of these, those with the most first."""
    versions = [version for path in paths for version in store.versions(path)]
    wanted, skipped = _Wanted(store, versions), set(paths)
    others = [file.path for file in store.files("/") if versions and file.path not in skipped]
    held: dict[str, int] = {}
    for n, path in enumerate(others):
        progress.report("Looking for copies", n, len(others))
        held[path] = max((wanted.held_by(file) for file in store.versions(path)), default=0)
    return sorted(filter(held.get, held), key=lambda path: -held[path])


class _Wanted:
    def __init__(self, store: Store, files: Sequence[File]) -> None:
        self._store = store
        self._short: set[bytes] = set()
        step = sum(file.size for file in files) // _MOST_RUNS + 1
        runs = [np.empty(0, np.uint64)]
        for file in files:
            letters = _letters(store.stream(file, Stream.TEXT))
            runs += (hashes[::step].copy() for hashes in _runs(letters))
            if _FEWEST_LETTERS <= len(letters) < _RUN:
                self._short.add(letters)
        self._runs = np.unique(np.concatenate(runs))
        self._sieve = np.zeros(1 << _SIEVE_BITS, np.bool_)
        self._sieve[self._runs >> (64 - _SIEVE_BITS)] = True

    def held_by(self, file: File) -> int:
        """A transcript's messages hold more than its text shows, so they are looked at too."""
        streams = (self._store.stream(file, stream) for stream in (Stream.TEXT, Stream.MESSAGES))
        return max(self._found_in(_letters(data)) for data in streams)

    def _found_in(self, letters: bytes) -> int:
        found = sum(len(text) for text in self._short if text in letters)
        for hashes in _runs(letters):
            likely = hashes[self._sieve[hashes >> (64 - _SIEVE_BITS)]]
            nearest = self._runs.take(np.searchsorted(self._runs, likely), mode="clip")
            found += int(np.count_nonzero(nearest == likely))
        return found


def _letters(data: bytes) -> bytes:
    text = "\n" + undecorated(data.decode(errors="ignore")).replace("\\n", "\n")
    text = _LINE_NUMBER.sub("", text).replace("\\t", "").replace("\\r", "")
    return text.encode().translate(None, _PUNCTUATION)


def _runs(letters: bytes) -> Iterator[NDArray[np.uint64]]:
    """A hash of the run that starts at each letter."""
    for at in range(0, len(letters) - _RUN + 1, MEGABYTE):
        part = letters[at : at + MEGABYTE + _RUN - 1]
        hashes = np.zeros(len(part) - _RUN + 1, np.uint64)
        for offset in range(0, _RUN, 8):
            hashes ^= np.ndarray(len(hashes), np.uint64, part, offset, strides=(1,))
            hashes *= _MIXER
            hashes ^= hashes >> 32
        yield hashes
