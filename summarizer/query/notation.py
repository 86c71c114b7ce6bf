"""How values are written as JSON, and places in them as JMESPath."""

import json
import re
from collections.abc import Iterable
from typing import TypeAlias

Json: TypeAlias = "dict[str, Json] | list[Json] | str | int | float | bool | None"
Path: TypeAlias = tuple[str | int, ...]

# JSON allows these unescaped, but they end lines, drive terminals or have no UTF-8.
_UNSAFE = re.compile(r"[\x7f-\x9f\u2028\u2029\ud800-\udfff]")
_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False)


def compact(value: Json) -> str:
    return _UNSAFE.sub(lambda unsafe: f"\\u{ord(unsafe[0]):04x}", _ENCODER.encode(value))


def size(value: Json, most: int) -> int:
    """About how many characters `compact` gives. Counting stops soon after `most`."""
    total, pending = 0, [value]
    while pending and total <= most:
        item = pending.pop()
        if isinstance(item, dict):
            total += 2 + sum(map(len, item)) + 4 * len(item)
            pending += item.values()
        elif isinstance(item, list):
            total += 2 + len(item)
            pending += item
        else:
            total += len(str(item))
    return total


def brief(value: Json, width: int) -> str:
    """A scalar as JSON, cut to about `width` characters."""
    if isinstance(value, str):
        return compact(value if len(value) <= width else value[:width] + "…")
    text = compact(value)
    return text if len(text) <= width else text[:width] + "…"


def identifier(key: str) -> str:
    return key if key.isascii() and key.isidentifier() else compact(key)


def literal(value: Json) -> str:
    if isinstance(value, str) and value.isprintable() and not {"'", "\\"} & set(value):
        return f"'{value}'"
    return "`" + compact(value).replace("`", "\\`") + "`"


def expression(path: Iterable[str | int]) -> str:
    """The JMESPath of a place, such as `items[3].name`."""
    steps = (f"[{step}]" if isinstance(step, int) else f".{identifier(step)}" for step in path)
    return "".join(steps).removeprefix(".") or "@"
