"""Numbered lines of a log of any size, without a copy of it or a list of all its lines."""

import bisect
import itertools
from collections.abc import Iterator

from ....storage.text import excerpt_of, uncoloured, undecorated
from ..excerpt import GAP
from .patterns import scanner

_BLOCK = 1 << 15  # bytes looked at in one go
_END_BLOCKS = 16
_REACH = 1000  # bytes kept from each end of a huge line, or after a match in it
_LEAD = 40  # and before the match, so that a row still has room for the match itself


class Lines:
    """Lines come as a terminal would have left them: no colours, no overdrawn progress bars."""

    def __init__(self, utf8: bytes) -> None:
        self._utf8 = utf8
        self._blocks: list[tuple[int, int]] = []
        self._numbers: list[int] = []  # of the line on which each block opens
        self._starts: dict[int, list[int]] = {}  # of a block's lines, not counting its newlines
        start, number = 0, 1
        while start < len(utf8):
            end = utf8.rfind(b"\n", start, start + _BLOCK) + 1 or start + _BLOCK
            self._blocks.append((start, end))
            self._numbers.append(number)
            number += utf8.count(b"\n", start, end)
            start = end
        self.total = number - (not utf8 or utf8.endswith(b"\n"))

    def __getitem__(self, number: int) -> str:
        start = self._start(number)
        end = self._start(number + 1) if number < self.total else len(self._utf8)
        if end - start <= 2 * _REACH:
            line = self._utf8[start:end]
        else:
            line = GAP.encode().join(self._utf8[at : at + _REACH] for at in (start, end - _REACH))
        return _last_drawn(_plain(line))

    def matching(self, pattern: str) -> Iterator[tuple[int, str]]:
        """Each line in which the re2 pattern occurs, found without a step for each other line.

        A line may also come because the pattern occurs in its runner's timestamp.
        """
        matches = scanner(pattern).finditer
        for index, number in enumerate(self._numbers):
            block = self._block(index)
            counted = 0
            for match in matches(block):
                at, end = match.span()
                number += block.count(b"\n", counted, at)
                counted = at
                yield number, _drawing(block, at, end)

    def occurs_near_an_end(self, pattern: str) -> bool:
        indexes = range(len(self._blocks))
        near = {*indexes[:_END_BLOCKS], *indexes[-_END_BLOCKS:]}
        return any(scanner(pattern).search(self._block(index)) for index in sorted(near))

    def _block(self, index: int) -> bytes:
        start, end = self._blocks[index]
        return _plain(self._utf8[start:end])

    def _start(self, number: int) -> int:
        if number == 1:
            return 0
        block = bisect.bisect_left(self._numbers, number) - 1
        if block not in self._starts:
            start, end = self._blocks[block]
            lengths = map(len, self._utf8[start:end].split(b"\n"))
            self._starts[block] = list(itertools.accumulate(lengths, initial=start))
        newlines = number - self._numbers[block]
        return self._starts[block][newlines] + newlines


def _plain(text: bytes) -> bytes:
    # Tools that make logs safe to print write the escape character out as ^[.
    text = uncoloured(text.replace(b"^[[", b"\x1b[") if b"^" in text else text)
    return text.replace(b"\r\n", b"\n").removesuffix(b"\r") if b"\r" in text else text


def _last_drawn(line: bytes) -> str:
    return undecorated(excerpt_of(line, 0, len(line))).rstrip().rpartition("\r")[2]


def _drawing(block: bytes, at: int, end: int) -> str:
    """The line of a match, or the part of it that was on screen when the match was."""
    start = block.rfind(b"\n", 0, at) + 1
    if end - start <= 2 * _REACH:
        return _last_drawn(block[start:end])
    start = block.rfind(b"\r", start, at + 1) + 1 or start
    first, last = max(start, at - _LEAD), min(end, at + _REACH)
    return GAP * (first > start) + undecorated(excerpt_of(block, first, last)) + GAP * (last < end)
