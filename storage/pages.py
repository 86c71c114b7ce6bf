"""How a file is cut into pages.

A page of text is whole lines, so no character and no match spans two pages. Its name is the hash
of its bytes, so the same text is kept once.
"""

import enum
import hashlib
from collections.abc import Iterator
from typing import NamedTuple

from .limits import MEGABYTE

# Small enough that a search can afford to rank every line of a few dozen pages.
TEXT_BYTES = 4096
# Appending rewrites the last page.
_BINARY_BYTES = 16 * 1024


class Stream(enum.IntEnum):
    """What a file holds. The numbers are stored."""

    TEXT = 0
    """UTF-8, read and searched."""
    ORIGINAL = 1
    """The bytes that were given, where they are not the text itself."""
    MESSAGES = 2
    """The messages that a transcript was rendered from."""


class Page(NamedTuple):
    id: int
    first_line: int
    body: bytes

    @property
    def text(self) -> str:
        return self.body.decode()


def cut(stream: Stream, data: bytes, start: int) -> Iterator[tuple[int, bytes]]:
    """Each page with where it starts: a line number in text, else a byte number."""
    at = 0
    while at < len(data):
        if stream is Stream.TEXT:
            end = data.find(b"\n", at + TEXT_BYTES) + 1 or len(data)
        else:
            end = at + _BINARY_BYTES
        body = data[at:end]
        yield start, body
        start += body.count(b"\n") if stream is Stream.TEXT else len(body)
        at = end


def batches(stream: Stream, data: bytes, start: int) -> Iterator[list[tuple[int, bytes]]]:
    """The same, a megabyte at a time. That bounds their number too: only the last is short."""
    batch: list[tuple[int, bytes]] = []
    size = 0
    for first, body in cut(stream, data, start):
        batch.append((first, body))
        if (size := size + len(body)) >= MEGABYTE:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def digest(body: bytes) -> bytes:
    return hashlib.sha256(body).digest()
