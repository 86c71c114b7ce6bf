"""One Whoosh index over one span of pages. It is written once and never changed.

Whoosh spends microseconds on each posting and about 200 bytes on each term, and most terms of logs
and code are on a single page. So a volume is one Whoosh document; each of its Whoosh terms stands
for a block of neighbouring terms, and the posting carries their pages and slots as packed arrays.

Whoosh neither flushes nor checks its files, so a volume's name holds their checksum, and a damaged
one is never opened.
"""

import bisect
import contextlib
import hashlib
import pickle
import threading
import warnings
import zlib
from array import array
from collections.abc import Generator, Iterable, Iterator, Mapping
from pathlib import Path

with warnings.catch_warnings():
    warnings.simplefilter("ignore")  # Whoosh's source predates Python's warnings about it
    from whoosh.codec.whoosh3 import W3Codec
    from whoosh.fields import STORED, FieldType, Schema
    from whoosh.filedb.filestore import FileStorage
    from whoosh.formats import Format

from .terms import SLOTS

# An entry is 32 bits: a page's distance from the volume's start, then a bit for each of its slots.
FURTHEST_PAGE = (1 << (32 - SLOTS)) - 1

_BLOCK_BYTES = 1500  # unpacking one takes less time than Whoosh takes to find it
# Ids make an index as large as its text. Compression halves that, and slows a lookup by a third.
_BULKY_SHARE = 0.5

_Block = dict[bytes, bytes]


class DamagedVolumeError(Exception):
    pass


class _Blocks(FieldType):
    """A field whose value is already inverted. A block is known by its last term."""

    def __init__(self) -> None:
        super().__init__(Format(), analyzer=None)

    def index(self, value: Mapping[bytes, bytes]) -> Iterator[tuple[bytes, int, int, bytes]]:
        return ((last, 1, 1, block) for last, block in value.items())


def write(folder: Path, pages: Iterable[tuple[int, Mapping[bytes, int]]], size: int) -> None:
    """A page is its distance from the volume's start and its terms' slots. `size` is the text's."""
    blocks = {max(block): pickle.dumps(block, 5) for block in _blocks(_inverted(pages))}
    level = zlib.Z_BEST_SPEED if sum(map(len, blocks.values())) > size * _BULKY_SHARE else 0
    index = _storage(folder).create_index(Schema(blocks=_Blocks(), lasts=STORED()))
    with index.writer(codec=W3Codec(compression=level), compound=False) as writer:
        writer.add_document(blocks=blocks, lasts=b" ".join(blocks))


def _inverted(pages: Iterable[tuple[int, Mapping[bytes, int]]]) -> dict[bytes, "array[int]"]:
    inverted: dict[bytes, array[int]] = {}
    for distance, terms in pages:
        shifted = distance << SLOTS
        for term, slots in terms.items():
            entry = shifted | slots
            if entries := inverted.get(term):
                entries.append(entry)
            else:
                inverted[term] = array("I", [entry])
    return inverted


def _blocks(inverted: dict[bytes, "array[int]"]) -> Iterator[_Block]:
    block: _Block = {}
    size = 0
    for term in sorted(inverted):
        entries = inverted.pop(term).tobytes()
        if block and size + len(entries) > _BLOCK_BYTES:
            yield block
            block, size = {}, 0
        block[term] = entries
        size += len(term) + len(entries)
    if block:
        yield block


def checksum(folder: Path) -> str:
    total = hashlib.sha256()
    for path in sorted(folder.iterdir()):
        with path.open("rb") as file:
            total.update(hashlib.file_digest(file, "sha256").digest())
    return total.hexdigest()[:16]


class Reader:
    def __init__(self, folder: Path, expected_checksum: str) -> None:
        self._turn = threading.Lock()  # Whoosh seeks in shared files
        with _suspecting_damage():
            if checksum(folder) != expected_checksum:
                raise DamagedVolumeError
            self._reader = _storage(folder).open_index().reader()
            self._lasts = self._reader.stored_fields(0)["lasts"].split()

    def entries(self, term: bytes) -> bytes:
        n = bisect.bisect_left(self._lasts, term)
        return self._block(n).get(term, b"") if n < len(self._lasts) else b""

    def terms_starting(self, start: bytes) -> list[bytes]:
        first, last = (bisect.bisect_left(self._lasts, edge) for edge in (start, start + b"\xff"))
        blocks = map(self._block, range(first, min(last + 1, len(self._lasts))))
        return [term for block in blocks for term in block if term.startswith(start)]

    def _block(self, n: int) -> _Block:
        with self._turn, _suspecting_damage():
            return pickle.loads(self._reader.postings("blocks", self._lasts[n]).value())

    def __del__(self) -> None:
        if hasattr(self, "_reader"):
            self._reader.close()


@contextlib.contextmanager
def _suspecting_damage() -> Generator[None]:
    """Damage makes Whoosh raise all kinds of exception."""
    try:
        yield
    except Exception as error:
        raise DamagedVolumeError from error


def _storage(folder: Path) -> FileStorage:
    # A mapped file that someone truncates would kill the process.
    return FileStorage(str(folder), supports_mmap=False)
