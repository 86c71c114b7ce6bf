"""Exact and regular expression search: every match, in file order.

A match lies within one line. A line matches if it does as shown or as stored, so that no colour
code, hidden timestamp or `\\u` escape keeps it from being found.
"""

import functools
import math
import re
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from .. import limits, progress
from ..errors import BadRegexError, SlowRegexError
from ..pages import Page
from ..store import File, Store
from ..text import encodable, undecorated
from .escapes import unescaped

HUGE_LINE = 2000
"""In a line of more bytes than this, every match counts, not only the first."""

_Found = tuple[int, int, tuple[bytes, ...]]
_ESCAPE_OR_CLASS = re.compile(r"\\.|\[\^?\]?(?:\\.|\[:\w+:\]|[^\]\\])*+\]")
_LETTERS = r"\pL\pM\pN_"


@dataclass(frozen=True)
class Pattern:
    find: Callable[[bytes, int], _Found | None]
    """The next match from an offset: its start, its end and its captures."""
    captures: bool = False
    seconds: float = math.inf


class Match(NamedTuple):
    file: File
    page: Page
    number: int
    line: bytes
    """As it was matched: with or without decoration."""
    start: int
    end: int
    captures: tuple[bytes, ...]


def exact(text: str) -> Pattern:
    needle = encodable(text).encode()

    def find(data: bytes, at: int) -> _Found | None:
        start = data.find(needle, at)
        return (start, start + len(needle), ()) if start >= 0 else None

    return Pattern(find)


def regex(expression: str) -> Pattern:
    """RE2, whose time is linear: the standard library's engine could block the server for ever."""
    import re2

    options = re2.Options()
    options.log_errors, options.never_nl = False, True

    @functools.cache
    def compiled(ascii_only: bool) -> "re2._Regexp[bytes]":  # pyright: ignore[reportPrivateUsage]
        source = expression if ascii_only else _ESCAPE_OR_CLASS.sub(_with_all_letters, expression)
        try:
            return re2.compile(b"(?m)" + encodable(source).encode(), options)
        except re2.error as error:
            raise BadRegexError(
                error.args[0].decode(errors="replace").replace("(?m)", "")
            ) from None

    is_ascii = functools.lru_cache(maxsize=1)(bytes.isascii)

    def find(data: bytes, at: int) -> _Found | None:
        match = compiled(is_ascii(data)).search(data, at)
        return (*match.span(), match.groups(b"")) if match else None

    return Pattern(find, compiled(True).groups > 0, limits.REGEX_SECONDS)


def _with_all_letters(token: re.Match[str]) -> str:
    """RE2's `\\w` is ASCII only, which would capture `Jos` from `José`."""
    if token[0].startswith("["):
        return re.sub(
            r"\\.", lambda escape: _LETTERS if escape[0] == r"\w" else escape[0], token[0]
        )
    return {r"\w": f"[{_LETTERS}]", r"\W": f"[^{_LETTERS}]"}.get(token[0], token[0])


def matches(store: Store, files: Sequence[File], pattern: Pattern) -> Iterator[Match]:
    deadline = time.monotonic() + pattern.seconds
    done, total = 0, sum(file.size for file in files)
    for file in files:
        for page in store.pages(file):
            progress.report("Searching", done, total)
            done += len(page.body)
            yield from _in_page(file, page, pattern, deadline)


def _in_page(file: File, page: Page, pattern: Pattern, deadline: float) -> Iterator[Match]:
    text = page.text
    shown = unescaped(undecorated(text))
    as_stored = _scan(file, page, page.body, pattern, deadline)
    if len(shown) == len(text):
        return as_stored
    found = list(_scan(file, page, shown.encode(), pattern, deadline))
    numbers = {match.number for match in found}
    found += [match for match in as_stored if match.number not in numbers]
    return iter(sorted(found, key=lambda match: match.number))


def _scan(
    file: File, page: Page, data: bytes, pattern: Pattern, deadline: float
) -> Iterator[Match]:
    number, line, line_start, line_end = page.first_line, b"", 0, -1
    last = len(data) - data.endswith(b"\n")
    at = 0
    while at <= last:
        if time.monotonic() > deadline:
            raise SlowRegexError
        found = pattern.find(data, at)
        if not found or found[0] > last:
            return
        start, end, captures = found
        if start > line_end:
            number += data.count(b"\n", line_start, start)
            line_start = data.rfind(b"\n", 0, start) + 1
            line_end = data.find(b"\n", start) % (len(data) + 1)  # -1 is the end
            line = data[line_start:line_end]
        yield Match(file, page, number, line, start - line_start, end - line_start, captures)
        every_match = pattern.captures or len(line) > HUGE_LINE
        at = end if every_match and start < end < line_end else line_end + 1
