"""The shape of a value in one line: its keys, types and array lengths."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice

from ...storage import tokens
from . import wording
from .notation import Json, brief, identifier

# Levels of objects and keys of each to show, from the least detail to the most.
_DETAILS = ((0, 0), (1, 4), (1, 12), (2, 8), (2, 16), (2, 30), (3, 30), (4, 30), (6, 60))
# An object with more keys than this, and values that are alike, is keyed by data and not by field.
_MAP_KEYS = 12
_FIELDS = 100  # with more keys than this it is, whatever its values
_CHOICES = 4  # a field with no more values than this has them listed
_GLANCE = 100  # values, which nearly always show that a field has more
_VALUE_WIDTH = 48
_MEMBERS = 1_000_000  # a query can repeat a value far more often than memory could hold it
_TYPE_NAMES: dict[type, str] = {str: "str", int: "int", float: "float", bool: "bool"}


def describe(value: Json, budget: int) -> str:
    """As much detail as fits. Only the least detail can pass `budget`."""
    root = _Place([value])
    best = ""
    for depth, width in _DETAILS:
        text = root.describe(depth, width)
        if best and not tokens.fits(text, budget):
            break
        best = text
    return best


def is_map(value: dict[str, Json]) -> bool:
    """Whether the keys are data, such as ids or file names, each with a value of one kind."""
    if len(value) <= _MAP_KEYS or len(value) > _FIELDS:
        return len(value) > _FIELDS
    objects = [member for member in value.values() if isinstance(member, dict)]
    keys = Counter(chain.from_iterable(objects))
    return len(objects) == len(value) and max(keys.values(), default=0) * 2 > len(value)


@dataclass(frozen=True)
class _Place:
    """All the values at one place, such as every item's `id`. What is below is read on demand."""

    values: list[Json]

    def describe(self, depth: int, width: int) -> str:
        forms = [self._object(depth, width)] if self._objects else []
        forms += [self._array(depth, width)] if self._arrays else []
        return "|".join(forms + self._scalars)

    def _object(self, depth: int, width: int) -> str:
        if self._keys and depth <= 0:
            return wording.closed_object(len(self._keys))
        if self._is_map:
            example = brief(next(iter(self._keys)), _VALUE_WIDTH)
            members = self._map_members.describe(depth - 1, width)
            return wording.keyed_object(len(self._keys), example, members)
        fields = [
            f"{_key(key)}{'?' * (self._keys[key] < len(self._objects))}: "
            + self._fields[key].describe(depth - 1, width)
            for key in self._shown_keys(width)
        ]
        if len(self._keys) > width:
            fields.append(wording.more_keys(len(self._keys) - width))
        return "{" + ", ".join(fields) + "}"

    def _shown_keys(self, width: int) -> list[str]:
        """In their own order. Where some must go, arrays stay, for they hold the bulk."""
        kept = sorted(self._fields, key=lambda key: not self._fields[key]._arrays)[:width]
        return [key for key in self._fields if key in kept]

    def _array(self, depth: int, width: int) -> str:
        shortest, longest = self._lengths
        if not longest:
            return "[]"
        length = str(longest) if shortest == longest else f"{shortest}-{longest}"
        if depth < 0:
            return f"[{length} × …]"
        return f"[{length} × {self._items.describe(depth - bool(self._items._arrays), width)}]"

    @cached_property
    def _types(self) -> list[type]:
        types = set(map(type, self.values))  # twice as quick as keeping their order
        return list(dict.fromkeys(map(type, self.values)) if len(types) > 1 else types)

    @cached_property
    def _objects(self) -> list[dict[str, Json]]:
        return [v for v in self.values if isinstance(v, dict)] if dict in self._types else []

    @cached_property
    def _arrays(self) -> list[list[Json]]:
        return [v for v in self.values if isinstance(v, list)] if list in self._types else []

    @cached_property
    def _scalars(self) -> list[str]:
        if len(self.values) == 1 and not self._objects and not self._arrays:
            return [brief(self.values[0], _VALUE_WIDTH)]
        if self._types == [str] and len(set(self.values[:_GLANCE])) <= _CHOICES:
            choices = dict.fromkeys(self.values)
            repeated = len(choices) <= min(_CHOICES, len(self.values) // 2)
            if repeated and sum(len(str(choice)) for choice in choices) <= _VALUE_WIDTH:
                return [brief(choice, _VALUE_WIDTH) for choice in choices]
        return [_TYPE_NAMES.get(kind, "null") for kind in self._types if kind not in (dict, list)]

    @cached_property
    def _lengths(self) -> tuple[int, int]:
        return min(map(len, self._arrays)), max(map(len, self._arrays))

    @cached_property
    def _items(self) -> "_Place":
        return _Place(list(islice(chain.from_iterable(self._arrays), _MEMBERS)))

    @cached_property
    def _keys(self) -> Counter[str]:
        return Counter(chain.from_iterable(self._objects))

    @cached_property
    def _is_map(self) -> bool:
        # Records with many optional fields still have some in common.
        shared = len(self._objects) > 1 and max(self._keys.values(), default=0) == len(
            self._objects
        )
        return (len(self._keys) > _FIELDS and not shared) or is_map(max(self._objects, key=len))

    @cached_property
    def _map_members(self) -> "_Place":
        members = chain.from_iterable(item.values() for item in self._objects)
        return _Place(list(islice(members, _MEMBERS)))

    @cached_property
    def _fields(self) -> dict[str, "_Place"]:
        return {
            key: _Place([item[key] for item in self._objects if key in item])
            for key in islice(self._keys, _FIELDS)
        }


def _key(key: str) -> str:
    return identifier(key) if len(key) <= _VALUE_WIDTH else brief(key, _VALUE_WIDTH)
