"""JSON with comments and trailing commas, edited in place.

Comments and trailing commas are overwritten with spaces. That leaves plain JSON with every offset
unchanged, so the standard decoder does the parsing and tells where each value ends.
"""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from .edits import Edit, Key

_STRING = r'"(?:[^"\\\n]++|\\.)*+"?'
# In each, the group takes a whole run of text that stays.
_COMMENT = re.compile(rf'((?:{_STRING}|[^"/]++|/(?![/*]))++)|//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)')
_TRAILING_COMMA = re.compile(rf'((?:{_STRING}|[^",]++|,(?!\s*+[}}\]]))++)|,')
_TOKEN_START = re.compile(r"[^\s,:]")
_DECODER = json.JSONDecoder()


@dataclass(frozen=True)
class _Item:
    key: Key
    start: int
    value_start: int
    end: int
    comma: int | None


@dataclass(frozen=True)
class _Container:
    opening: int
    closing: int
    items: list[_Item]

    def find(self, key: Key) -> _Item | None:
        """Of repeated keys the last one counts, as it does for the hosts."""
        return next((item for item in reversed(self.items) if item.key == key), None)


def parse(text: str) -> Any:
    plain = _blanked(_TRAILING_COMMA, _blanked(_COMMENT, text))
    return json.loads(plain, parse_constant=_refuse) if plain.strip() else {}


def edited(text: str, edits: Iterable[Edit]) -> str:
    if not _blanked(_COMMENT, text).strip():
        text = (text.rstrip() + "\n{}\n").lstrip()
    step = _indent_step(text)
    # Each edit parses again, so it gets only its own top-level value: ~/.claude.json has megabytes.
    for keys, run in groupby(edits, lambda edit: edit.container[:1]):
        value = _container(text, keys)
        margin = _indentation(text, value.opening)
        part = margin + text[value.opening : value.closing + 1]
        for edit in run:
            part = _applied(part, _container(part, edit.container[1:]), edit, step)
        text = text[: value.opening] + part.removeprefix(margin) + text[value.closing + 1 :]
    return text


def _applied(text: str, container: _Container, edit: Edit, step: str) -> str:
    item = container.find(edit.key)
    if item is None:
        return _appended(text, container, edit, step)
    if edit.kind == "remove":
        return _removed(text, container, item)
    margin = _indentation(text, item.start)
    if edit.kind == "replace":
        return text[: item.value_start] + _dumped(edit.value, step, margin) + text[item.end :]
    gap = _gap_before(text, item.start) or " "
    new = _dumped(edit.value, step if "\n" in gap else None, margin)
    return f"{text[: item.start]}{new},{gap}{text[item.start :]}"


def _refuse(constant: str) -> None:
    raise ValueError(f"{constant} is not JSON")


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda found: found[1] or re.sub(r".", " ", found[0]), text)


def _container(text: str, keys: tuple[Key, ...]) -> _Container:
    bare = _blanked(_COMMENT, text)
    plain = _blanked(_TRAILING_COMMA, bare)
    container = _container_at(bare, plain, _next_token(plain, 0))
    for key in keys:
        item = container.find(key)
        assert item, "edits name only containers that exist"
        container = _container_at(bare, plain, item.value_start)
    return container


def _container_at(bare: str, plain: str, opening: int) -> _Container:
    """`bare` has no comments, and `plain` has no trailing commas either."""
    items: list[_Item] = []
    start = _next_token(plain, opening + 1)
    while plain[start] not in "]}":
        key, value_start = len(items), start
        if plain[opening] == "{":
            key, key_end = _DECODER.raw_decode(plain, start)
            value_start = _next_token(plain, key_end)
        end = _DECODER.raw_decode(plain, value_start)[1]
        following = _next_token(plain, end)
        comma = bare.find(",", end, following)
        items.append(_Item(key, start, value_start, end, comma if comma >= 0 else None))
        start = following
    return _Container(opening, start, items)


def _next_token(plain: str, position: int) -> int:
    found = _TOKEN_START.search(plain, position)
    assert found, "the text was parsed before it is edited"
    return found.start()


def _appended(text: str, container: _Container, edit: Edit, step: str) -> str:
    """Adds an item after the last one and after any comment that follows that."""
    label = "" if isinstance(edit.key, int) else json.dumps(edit.key, ensure_ascii=False) + ": "
    head, tail = text[: container.closing].rstrip(), text[container.closing :]
    if not container.items:
        outer = _indentation(text, container.opening)
        inner = outer + step
        value = _dumped(edit.value, step, inner)
        return f"{head}\n{inner}{label}{value}\n{outer}{tail}"
    last = container.items[-1]
    spread = "\n" in text[container.opening : container.closing]
    margin = _indentation(text, last.start)
    gap = "\n" + margin if spread else " "
    new = gap + label + _dumped(edit.value, step if spread else None, margin)
    rest = text[len(head) :]
    if last.comma is not None:
        return f"{head}{new},{rest}"
    return f"{head[: last.end]},{head[last.end :]}{new}{rest}"


def _removed(text: str, container: _Container, item: _Item) -> str:
    """Takes out an item and one comma, and leaves the comments around it."""
    before, after = text[: item.start], text[item.end :]
    if item.comma is not None:
        after = text[item.end : item.comma] + text[item.comma + 1 :]
    if item is not container.items[-1]:
        return before + after.lstrip()
    if item.comma is None and len(container.items) > 1:
        comma = container.items[-2].comma or 0
        before = before[:comma] + before[comma + 1 :]
    if len(before.rstrip()) == container.opening + 1 and after.lstrip()[0] in "]}":
        return before.rstrip() + after.lstrip()
    # The line break stays if it may be all that ends a `//` comment.
    needed = "\n" in _gap_before(before, len(before)) and not after.lstrip(" \t\r").startswith("\n")
    return before + after if needed else before.rstrip() + after


def _dumped(value: Any, step: str | None, indentation: str) -> str:
    return json.dumps(value, indent=step, ensure_ascii=False).replace("\n", "\n" + indentation)


def _gap_before(text: str, position: int) -> str:
    return text[len(text[:position].rstrip()) : position]


def _indentation(text: str, position: int) -> str:
    line = text[text.rfind("\n", 0, position) + 1 : position]
    return line[: len(line) - len(line.lstrip())]


def _indent_step(text: str) -> str:
    found = re.search(r'^([ \t]+)"', text, re.MULTILINE)
    return found[1] if found else "  "
