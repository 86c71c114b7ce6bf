"""What is about to be stored: the text to read, and the original where that is something else."""

import io
from dataclasses import dataclass
from functools import cached_property

from . import limits
from .errors import BinaryFileError, TooLargeError
from .text import decode, decode_in_pieces, encodable

_SNIFFED_BYTES = 8192
# A log may hold stray NUL bytes, or a run of them after a crash. A binary has other controls too.
_BINARY_CONTROLS = frozenset(map(chr, (*range(1, 7), *range(14, 27), *range(28, 32))))
_BINARY_SHARE = 0.02
_REPLACEMENT = "\ufffd".encode()


@dataclass(frozen=True)
class Content:
    given: str | bytes
    """The text, or the text in UTF-8. The other form is made only if it is asked for."""
    original: bytes | None = None
    """None where the text in UTF-8 is the original."""
    undecodable: int = 0
    """How many bytes of the original are U+FFFD in the text."""

    @cached_property
    def utf8(self) -> bytes:
        return self.given if isinstance(self.given, bytes) else self.given.encode()

    @cached_property
    def text(self) -> str:
        """One emoji makes it four times the size of `utf8`."""
        return self.given.decode() if isinstance(self.given, bytes) else self.given


def from_text(text: str) -> Content:
    content = Content(text)
    try:
        _ = content.utf8  # needed anyway, and the quickest way to find a lone surrogate
    except UnicodeEncodeError:
        return Content(encodable(text), text.encode(errors="surrogatepass"))
    return content


def from_bytes(data: bytes, encoding: str = "utf-8") -> Content:
    if len(data) > limits.FILE_BYTES:
        raise TooLargeError("The file", limits.FILE_BYTES)
    _refuse_binary(data[:_SNIFFED_BYTES], encoding)
    recoded = io.BytesIO()
    recoded.writelines(piece.encode() for piece in decode_in_pieces(data, encoding))
    if (utf8 := recoded.getvalue()) == data:
        return Content(data)
    return Content(utf8, data, utf8.count(_REPLACEMENT) - data.count(_REPLACEMENT))


def _refuse_binary(start: bytes, encoding: str) -> None:
    text = decode(start, encoding)
    scattered_nuls = len([run for run in text.split("\0") if run]) - 1
    controls = sum(map(text.count, _BINARY_CONTROLS)) + scattered_nuls
    if controls > max(2, len(text) * _BINARY_SHARE) or start.startswith(b"%PDF-"):
        import filetype

        raise BinaryFileError(filetype.guess_mime(start))
