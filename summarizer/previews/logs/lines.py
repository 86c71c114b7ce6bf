"""Numbered lines of a log of any size, without a copy of it or a list of all its lines."""

import bisect
import re
from collections.abc import Iterator

from ....storage.text import undecorated
from ..excerpt import GAP
from .patterns import scanner

_BLOCK = 1 << 16  # characters looked at in one go
_REACH = 1000  # characters kept from each end of a huge line, or after a match in it
_LEAD = 40  # and before the match, so that a row still has room for the match itself
_NEWLINE = re.compile("\n")


class Lines:
    """Lines come as a terminal would have left them: no colours, no overdrawn progress bars."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._blocks: list[tuple[int, int]] = []
        self._numbers: list[int] = []  # of the line on which each block opens
        self._starts: dict[int, list[int]] = {}
        start, number = 0, 1
        while start < len(text):
            end = text.rfind("\n", start, start + _BLOCK) + 1 or start + _BLOCK
            self._blocks.append((start, end))
            self._numbers.append(number)
            number += text.count("\n", start, end)
            start = end
        self.total = number - (not text or text.endswith("\n"))

    def __getitem__(self, number: int) -> str:
        start = self._start(number)
        end = self._start(number + 1) if number < self.total else len(self._text)
        if end - start <= 2 * _REACH:
            line = self._text[start:end]
        else:
            line = self._text[start : start + _REACH] + GAP + self._text[end - _REACH : end]
        return _plain(line).rstrip().rpartition("\r")[2]

    def matching(self, pattern: str) -> Iterator[tuple[int, str]]:
        """Each line in which the re2 pattern occurs, found without a step for each other line."""
        matches = scanner(pattern).finditer
        for (start, end), number in zip(self._blocks, self._numbers, strict=True):
            block = _plain(self._text[start:end]).encode(errors="replace")
            counted = 0
            for match in matches(block):
                at, end = match.span()
                number += block.count(b"\n", counted, at)
                counted = at
                yield number, _drawing(block, at, end)

    def _start(self, number: int) -> int:
        if number == 1:
            return 0
        block = bisect.bisect_left(self._numbers, number) - 1
        if block not in self._starts:
            newlines = _NEWLINE.finditer(self._text, *self._blocks[block])
            self._starts[block] = [newline.end() for newline in newlines]
        return self._starts[block][number - self._numbers[block] - 1]


def _plain(text: str) -> str:
    # Tools that make logs safe to print write the escape character out as ^[.
    return undecorated(text.replace("^[[", "\x1b[") if "^" in text else text)


def _drawing(block: bytes, at: int, end: int) -> str:
    """The line of a match, or the part of it that was on screen when the match was."""
    start = block.rfind(b"\n", 0, at) + 1
    if end - start <= 2 * _REACH:
        return block[start:end].decode().rstrip().rpartition("\r")[2]
    start = block.rfind(b"\r", start, at + 1) + 1 or start
    first, last = max(start, at - _LEAD), min(end, at + _REACH)
    return GAP * (first > start) + block[first:last].decode(errors="ignore") + GAP * (last < end)
