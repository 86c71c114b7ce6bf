"""Text to a JSON value, from the forms in which tools print and wrap it."""

import gc
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from ...storage import limits
from ...storage.text import undecorated
from .notation import Json, Path
from .wording import NotJsonError, TooDeepError

OPENING = re.compile(r'\{\s*["}]|\[\s*(?:[\[\]{"]|(?:-?\d[\d.eE+-]*|true|false|null)\s*[,\]])')
"""How an object or array starts, and `[INFO]` or `[12:00:01]` does not."""

_DECODER = json.JSONDecoder(strict=False)
_SPACE = re.compile(r"[\s\ufeff]*")
# A sentence, a code fence or the headers of a response may come before the JSON.
_PREAMBLE_CHARACTERS = 2000
_OPENING_LINE = re.compile(rf"(?:^|(?<=: ))(?:{OPENING.pattern})", re.MULTILINE)
# JSON with other text around it counts as JSON when it is this much of the whole.
_JSON_SHARE = 0.8
# An envelope is a few small fields around one string. A tool may send its result twice, as text
# and as a structure, so that string can be less than half of the whole.
_ENVELOPE_VALUES, _PAYLOAD_SHARE = 64, 0.4


@dataclass(frozen=True)
class Data:
    value: Json
    record_lines: Sequence[int] = ()
    """Where `value` is the array of a text's many records: the line that each starts on."""
    skipped_lines: Sequence[int] = ()
    """The lines that are neither JSON nor blank."""


@dataclass(frozen=True)
class Payload:
    """The string that an envelope carries."""

    path: Path
    text: str
    data: Data | None
    """None where the string is not JSON."""


def read(text: str) -> Data:
    """One value, or many: JSON Lines, or values one after another as jq prints them."""
    text = undecorated(text)
    try:
        data = _read(text)
    except RecursionError:
        raise TooDeepError from None
    _refuse_deep(data.value, limits.JSON_DEPTH + bool(data.record_lines))
    return data


def payload(value: Json, characters: int) -> Payload | None:
    """What `value` wraps, if it is an envelope. Its own text has so many `characters`."""
    for path, text in _outer_strings(value):
        if len(text) >= characters * _PAYLOAD_SHARE or (not path and text):
            data = embedded(text)
            inner = data and payload(data.value, len(text))
            if inner and inner.data:
                return Payload(path + inner.path, inner.text, inner.data)
            return Payload(path, text, data)
    return None


def embedded(text: str) -> Data | None:
    """The objects or arrays that a string holds, if it holds any."""
    if not _OPENING_LINE.search(text[:_PREAMBLE_CHARACTERS].lstrip(' \n"').replace('\\"', '"')):
        return None
    try:
        return read(text)
    except NotJsonError:
        return None


def _read(text: str) -> Data:
    try:
        return _values(text)
    except ValueError as fault:  # also an integer of more digits than Python converts
        data = _among_text(text) or _line_by_line(text)
        if data is None:
            raise NotJsonError(fault) from None
        return data


def _values(text: str) -> Data:
    values: list[Json] = []
    lines: list[int] = []
    line, counted, at = 1, 0, after_space(text, 0)
    while at < len(text) or not values:
        line, counted = line + text.count("\n", counted, at), at
        value, end = _DECODER.raw_decode(text, at)
        values.append(value)
        lines.append(line)
        at = after_space(text, end)
    return Data(values[0]) if len(values) == 1 else Data(values, lines)


def after_space(text: str, at: int) -> int:
    space = _SPACE.match(text, at)
    return space.end() if space else at


def _among_text(text: str) -> Data | None:
    if not (opening := _OPENING_LINE.search(text, 0, _PREAMBLE_CHARACTERS)):
        return None
    start = opening.start()
    try:
        value, end = _DECODER.raw_decode(text, start)
    except ValueError:
        return None
    # What follows a finished value with a comma is a sibling, so the value is only a part.
    if end - start < len(text) * _JSON_SHARE or text.startswith(",", end):
        return None
    before, after = text[:start].split("\n"), text[end:].split("\n")
    numbered = chain(enumerate(before, 1), enumerate(after, text.count("\n", 0, end) + 1))
    return Data(value, (), [number for number, line in numbered if line.strip()])


def _line_by_line(text: str) -> Data | None:
    records: list[Json] = []
    lines: list[int] = []
    skipped: list[int] = []
    covered = 0
    for number, line in enumerate(text.split("\n"), 1):
        if (record := _record(line)) is not None:
            records.append(record)
            lines.append(number)
            covered += len(line)
        elif line.strip():
            skipped.append(number)
    # Half is enough here, for a service's records are often mixed with its stack traces.
    return Data(records, lines, skipped) if records and covered * 2 > len(text) else None


def _record(line: str) -> Json:
    try:
        return _DECODER.decode(line) if OPENING.match(line) else None
    except ValueError:
        return None


def _refuse_deep(value: Json, most: int) -> None:
    level = [value]
    for _ in range(most):
        # The members of all the arrays and objects among them, in one call.
        if not (level := gc.get_referents(*level)):
            return
    if any(isinstance(item, dict | list) for item in level):
        raise TooDeepError


def _outer_strings(value: Json) -> Iterator[tuple[Path, str]]:
    found: list[tuple[Path, Json]] = [((), value)]
    for path, item in islice(found, _ENVELOPE_VALUES):
        if isinstance(item, str):
            yield path, item
        elif isinstance(item, dict | list):
            members = item.items() if isinstance(item, dict) else enumerate(item)
            found += (((*path, step), child) for step, child in islice(members, _ENVELOPE_VALUES))
