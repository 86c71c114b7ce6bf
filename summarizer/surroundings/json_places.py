"""The JMESPath of the value at a place in a JSON text."""

import json
import re
from collections.abc import Iterable

from ...storage import limits
from ..query import notation
from ..query.reading import OPENING, after_space

_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[\[\]{},]', re.DOTALL)
_DECODER = json.JSONDecoder(strict=False)
# A value that ends within this many characters is skipped by the C parser, several times faster
# than token by token. Failing to skip a larger one wastes no more than this.
_SKIPPED_CHARACTERS = 8192


def json_paths(text: str, offsets: Iterable[int]) -> list[str | None]:
    """One path for each character offset, in one pass. None outside any object or array.

    A key stands for its value, and white space for what follows it. `text` is one JSON value,
    whole or cut short, or the start of JSON Lines, whose records count as one array.
    """
    places = [after_space(text, offset) for offset in offsets]
    start = after_space(text, 0)
    if not OPENING.match(text, start):
        return [None] * len(places)
    walk = _Walk(text, start)
    paths = {place: walk.to(place) for place in sorted(set(places))}
    return [paths[place] for place in places]


class _Walk:
    def __init__(self, text: str, start: int) -> None:
        self._text, self._at = text, start
        self._steps: list[str | int | None] = []
        """For each open array its index; for each open object its key as written, once known."""
        self._record = -1
        line_end = text.find("\n", start)
        self._has_records = line_end > 0 and _is_first_record(text, start, line_end)

    def to(self, offset: int) -> str | None:
        while (token := _TOKEN.search(self._text, self._at)) and token.start() <= offset:
            if len(self._steps) > limits.JSON_DEPTH:
                return None
            self._at = token.end()
            self._take(token, offset)
        steps = [_key(s) if isinstance(s, str) else s for s in self._steps if s is not None]
        if self._has_records:
            steps.insert(0, self._record)
        return notation.expression(steps) if steps else None

    def _take(self, token: re.Match[str], offset: int) -> None:
        steps, start = self._steps, token.start()
        mark = self._text[start]
        if mark in "[{":
            self._record += not steps
            window = self._text[start : min(offset, start + _SKIPPED_CHARACTERS)]
            if length := _length(window):
                self._at = start + length
            else:
                steps.append(0 if mark == "[" else None)
        elif not steps:
            return
        elif mark in "]}":
            steps.pop()
        elif mark == ",":
            steps[-1] = steps[-1] + 1 if isinstance(steps[-1], int) else None
        elif steps[-1] is None:
            steps[-1] = token[0]


def _length(text: str) -> int:
    """Of the value that the text starts with; 0 if it does not end there."""
    try:
        return _DECODER.raw_decode(text)[1]
    except (ValueError, RecursionError):
        return 0


def _is_first_record(text: str, start: int, line_end: int) -> bool:
    follows = OPENING.match(text, after_space(text, line_end))
    return bool(follows and _length(text[start:line_end]))


def _key(written: str) -> str:
    try:
        return _DECODER.decode(written)
    except ValueError:
        return written.strip('"')
