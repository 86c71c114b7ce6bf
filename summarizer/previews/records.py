"""The arrays of objects in a JSON value, each read as a table."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, chain

from ..query import notation, shape
from ..query.notation import Json, Path
from .outliers import Column

# Bounds on the work for a value of any breadth and depth.
_COLUMNS, _COLUMN_DEPTH, _SETS = 120, 4, 12
_WEIGHED_CHARACTERS = 20_000


@dataclass(frozen=True)
class Records:
    query: str
    """The JMESPath that gives them as one array; empty for the value's root alone."""
    items: Sequence[Json]
    columns: Sequence[Column]
    path_of: Callable[[int], Path]

    @cached_property
    def weight(self) -> int:
        middle = self.items[len(self.items) // 2]
        return len(self.items) * notation.size(middle, _WEIGHED_CHARACTERS)


def find(value: Json, base: Path) -> list[Records]:
    """Outer ones first. `base` is where the value itself is."""
    found = [Records("", [value], _columns([value]), lambda _: base)]
    for outer in found:
        inner = [records for column in outer.columns if (records := _within(outer, column))]
        found += sorted(inner, key=lambda records: -records.weight)[: max(_SETS - len(found), 0)]
    return found


def _within(outer: Records, column: Column) -> Records | None:
    if column.counts:
        return None
    if not outer.query:
        return _at_root((*outer.path_of(0), *column.path), column.values[0])
    if list not in column.types:
        return None
    arrays = [value if isinstance(value, list) else () for value in column.values]
    items = list(chain.from_iterable(arrays))
    if not column.path or not items or not isinstance(items[0], dict):
        return None
    starts = [0, *accumulate(map(len, arrays))]

    def path_of(index: int) -> Path:
        owner = bisect_right(starts, index) - 1
        return (*outer.path_of(owner), *column.path, index - starts[owner])

    flat = "" if outer.query == "@" else outer.query.removesuffix("[]")
    query = f"{flat}[].{notation.expression(column.path)}[]"
    return Records(query, items, _columns(items), path_of)


def _at_root(path: Path, value: Json) -> Records | None:
    query = notation.expression(path)
    if isinstance(value, list) and value:
        return Records(query, value, _columns(value), lambda index: (*path, index))
    if isinstance(value, dict) and shape.is_map(value):
        keys, items = list(value), list(value.values())
        return Records(f"values({query})", items, _columns(items), lambda i: (*path, keys[i]))
    return None


def _columns(items: Sequence[Json]) -> list[Column]:
    """Nested objects spread out: `log.level` is a column."""
    found = [Column((), items)]
    for column in found:
        if len(column.path) < _COLUMN_DEPTH:
            found += _members(column, _COLUMNS - len(found))
    return found[1:] or found


def _members(column: Column, most: int) -> Iterator[Column]:
    if dict not in column.types:
        return
    empty: dict[str, Json] = {}
    objects = [value if isinstance(value, dict) else empty for value in column.values]
    if not shape.is_map(max(objects, key=len)):
        for key in list(dict.fromkeys(chain.from_iterable(objects)))[: max(most, 0)]:
            yield Column((*column.path, key), [item.get(key) for item in objects])
