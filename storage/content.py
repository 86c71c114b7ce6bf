"""What is about to be stored: the text to read, and the original where that is something else."""

from dataclasses import dataclass

from . import limits
from .errors import BinaryFileError, TooLargeError
from .text import decode, encodable

_SNIFFED_BYTES = 8192
# A log may hold stray NUL bytes, or a run of them after a crash. A binary has other controls too.
_BINARY_CONTROLS = frozenset(map(chr, (*range(1, 7), *range(14, 27), *range(28, 32))))
_BINARY_SHARE = 0.02


@dataclass(frozen=True)
class Content:
    text: str
    original: bytes | None = None
    """None where the text in UTF-8 is the original."""
    undecodable: int = 0
    """How many bytes of the original are U+FFFD in the text."""


def from_text(text: str) -> Content:
    clean = encodable(text)
    original = None if clean == text else text.encode(errors="surrogatepass")
    return Content(clean, original)


def from_bytes(data: bytes, encoding: str = "utf-8") -> Content:
    if len(data) > limits.FILE_BYTES:
        raise TooLargeError("The file", limits.FILE_BYTES)
    _refuse_binary(data[:_SNIFFED_BYTES], encoding)
    text = decode(data, encoding)
    if (text.isascii() and len(text) == len(data)) or text.encode() == data:
        return Content(text)
    return Content(text, data, text.count("\ufffd") - data.count("\ufffd".encode()))


def _refuse_binary(start: bytes, encoding: str) -> None:
    text = decode(start, encoding)
    scattered_nuls = len([run for run in text.split("\0") if run]) - 1
    controls = sum(map(text.count, _BINARY_CONTROLS)) + scattered_nuls
    if controls > max(2, len(text) * _BINARY_SHARE) or start.startswith(b"%PDF-"):
        import filetype

        raise BinaryFileError(filetype.guess_mime(start))
