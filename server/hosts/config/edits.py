"""The small steps that turn one config into another, whatever the syntax of its file."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal, cast

Key = str | int


@dataclass(frozen=True)
class Edit:
    kind: Literal["insert", "replace", "remove"]
    container: tuple[Key, ...]
    key: Key
    value: Any = None


def between(old: Any, new: Any, at: tuple[Key, ...] = ()) -> Iterator[Edit]:
    """Edits to apply in order. `old` and `new` are both dictionaries or both lists."""
    if isinstance(new, dict):
        wanted = cast(dict[str, Any], new)
        yield from (Edit("remove", at, key) for key in old if key not in wanted)
        for key, value in wanted.items():
            if key in old:
                yield from _changed(old[key], value, at, key)
            else:
                yield Edit("insert", at, key, value)
    else:
        yield from _between_lists(list(old), new, at)


def _between_lists(items: list[Any], new: list[Any], at: tuple[Key, ...]) -> Iterator[Edit]:
    index = 0
    while index < max(len(items), len(new)):
        if items[index : index + 1] == new[index : index + 1]:
            index += 1
        elif len(items) > len(new):
            del items[index]
            yield Edit("remove", at, index)
        elif len(items) < len(new):
            items.insert(index, new[index])
            yield Edit("insert", at, index, new[index])
        else:
            yield from _changed(items[index], new[index], at, index)
            index += 1


def _changed(old: Any, new: Any, at: tuple[Key, ...], key: Key) -> Iterator[Edit]:
    if old == new:
        return
    if type(old) is type(new) and type(new) in (dict, list):
        yield from between(old, new, (*at, key))
    else:
        yield Edit("replace", at, key, new)
