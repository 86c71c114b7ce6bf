"""One Whoosh index over one span of pages. It is written once and never changed.

Whoosh costs by the posting, so a volume is a single Whoosh document, and each term's one posting
carries that term's pages and counts as a packed array. Whoosh neither flushes nor checks its files,
so a volume's name holds their checksum and a damaged one is never opened.
"""

import hashlib
import threading
import warnings
from array import array
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

with warnings.catch_warnings():
    warnings.simplefilter("ignore")  # Whoosh's source predates Python's warnings about it
    from whoosh.codec.whoosh3 import W3Codec
    from whoosh.fields import FieldType, Schema
    from whoosh.filedb.filestore import FileStorage
    from whoosh.formats import Format
    from whoosh.reading import TermNotFound

COUNT_BITS = 8
"""An entry is a page's distance from the volume's start, shifted left by this, plus its count."""
MOST_COUNT = (1 << COUNT_BITS) - 1

_FIELD = "terms"


class DamagedVolumeError(Exception):
    pass


class _PackedPages(FieldType):
    """A field whose value is already inverted."""

    def __init__(self) -> None:
        super().__init__(Format(), analyzer=None)

    def index(self, value: Mapping[bytes, "array[int]"]) -> Iterator[tuple[bytes, int, int, bytes]]:
        return ((term, 1, 1, entries.tobytes()) for term, entries in value.items())


def write(folder: Path, pages: Iterable[tuple[int, Mapping[bytes, int]]]) -> None:
    """Writes each page's term counts. A page is given as its distance from the volume's start."""
    inverted: dict[bytes, array[int]] = {}
    for distance, counts in pages:
        shifted = distance << COUNT_BITS
        for term, count in counts.items():
            entry = shifted + (count if count < MOST_COUNT else MOST_COUNT)
            if entries := inverted.get(term):
                entries.append(entry)
            else:
                inverted[term] = array("I", [entry])
    index = _storage(folder).create_index(Schema(**{_FIELD: _PackedPages()}))
    codec = W3Codec(compression=0, inlinelimit=2)
    with index.writer(codec=codec, compound=False) as writer:
        writer.add_document(**{_FIELD: inverted})


def checksum(folder: Path) -> str:
    total = hashlib.sha256()
    for path in sorted(folder.iterdir()):
        with path.open("rb") as file:
            total.update(hashlib.file_digest(file, "sha256").digest())
    return total.hexdigest()[:16]


class Reader:
    """Raises DamagedVolumeError for any fault, since damage makes Whoosh raise all kinds."""

    def __init__(self, folder: Path, expected_checksum: str) -> None:
        self._turn = threading.Lock()  # Whoosh seeks in shared files
        try:
            if checksum(folder) != expected_checksum:
                raise DamagedVolumeError
            self._reader = _storage(folder).open_index().reader()
        except Exception as error:
            raise DamagedVolumeError from error

    def entries(self, term: bytes) -> bytes:
        try:
            with self._turn:
                return self._reader.postings(_FIELD, term).value()
        except TermNotFound:
            return b""
        except Exception as error:
            raise DamagedVolumeError from error

    def terms_starting(self, start: bytes) -> list[bytes]:
        try:
            with self._turn:
                return list(self._reader.expand_prefix(_FIELD, start))
        except Exception as error:
            raise DamagedVolumeError from error

    def __del__(self) -> None:
        if hasattr(self, "_reader"):
            self._reader.close()


def _storage(folder: Path) -> FileStorage:
    # A mapped file that someone truncates would kill the process.
    return FileStorage(str(folder), supports_mmap=False)
