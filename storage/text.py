"""Bytes to text, text to lines, and what of a line is worth showing.

Lines end at `\\n` and nowhere else, as in grep and sed, and no function here changes their count.
"""

import codecs
import itertools
import re
from collections.abc import Iterator
from typing import cast

import webencodings

from .errors import UnknownEncodingError

# Terminal escapes: colour and cursor codes, titles and links, character set switches.
_ESCAPE = re.compile(
    r"\x1b(?:\[[0-?]*+[ -/]*+[@-~]|\][^\a\x1b\n]*(?:\a|\x1b\\)|[()][0-9A-B]|[=>78M])"
)
_ESCAPE_IN_UTF8 = re.compile(_ESCAPE.pattern.encode())
# What CI runners put before every line. GitHub and Azure write seven decimals; GitLab writes six
# and a stream number. A service's own timestamps have neither shape, and stay.
RUNNER_TIME = "(?:\ufeff|)[0-9-]{10}T[0-9:]{8}\\.[0-9]{6}(?:[0-9]Z ?|Z [0-9a-f]{2}[OE][ +])"
"""For `re` and re2 alike."""
_STAMPED = re.compile(f"\n{RUNNER_TIME}")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_SURROGATE = re.compile(r"[\ud800-\udfff]")
_DECODED_AT_ONCE = 1 << 16


def decode(data: bytes, encoding: str = "utf-8") -> str:
    """A byte order mark decides, else `encoding`. A bad byte becomes U+FFFD."""
    return "".join(decode_in_pieces(data, encoding))


def decode_in_pieces(data: bytes, encoding: str = "utf-8") -> Iterator[str]:
    pieces = (data[at : at + _DECODED_AT_ONCE] for at in range(0, len(data), _DECODED_AT_ONCE))
    try:
        "".encode(encoding)  # refuses codecs, such as base64, that are not of text
    except (LookupError, ValueError):
        raise UnknownEncodingError(encoding) from None
    named = webencodings.Encoding(encoding, codecs.lookup(encoding))
    return cast(Iterator[str], webencodings.iter_decode(pieces, named)[0])


def excerpt_of(utf8: bytes, start: int, end: int) -> str:
    """Part of a text in UTF-8, without a character that either edge cuts."""
    return utf8[start:end].decode(errors="ignore")


def encodable(text: str) -> str:
    """The text with U+FFFD for each lone surrogate, which JSON allows and UTF-8 does not."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def split_lines(text: str) -> list[str]:
    lines = text.split("\n")
    if not lines[-1]:
        lines.pop()
    return lines


def line_starts(text: str) -> list[int]:
    """Where each line starts, and then where another would."""
    return list(itertools.accumulate((len(line) + 1 for line in split_lines(text)), initial=0))


def undecorated(text: str) -> str:
    """One or many lines without terminal escapes, CI timestamps and the CR of a CRLF."""
    if "\x1b" in text:
        text = _ESCAPE.sub("", text)
    if "Z" in text:
        text = _STAMPED.sub("\n", "\n" + text)[1:]
    if "\r" in text:
        text = text.replace("\r\n", "\n").removesuffix("\r")
    return text


def uncoloured(utf8: bytes) -> bytes:
    """Without terminal escapes. For text that is scanned, and never decoded whole."""
    return _ESCAPE_IN_UTF8.sub(b"", utf8) if b"\x1b" in utf8 else utf8


def printable(text: str) -> str:
    """Control characters as visible symbols, so that stored text cannot move a cursor."""
    return _CONTROL.sub(_symbol, text)


def _symbol(control: re.Match[str]) -> str:
    code = ord(control[0])
    return chr(0x2400 + code) if code < 0x20 else f"\\x{code:02x}"


def one_line(text: str, width: int) -> str:
    """A title or label: the start of the text, safe to put inside a line of a reply."""
    flat = printable(" ".join(encodable(undecorated(text[: width * 20])).split()))
    return flat if len(flat) <= width else flat[: width - 1] + "…"
