"""JMESPath with ctxfs's additions, and a watch for mistakes that it would pass in silence."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, cast

import jmespath
from jmespath import exceptions, functions, visitor

from ...storage import limits
from . import reading, wording
from .notation import Json, compact, size

Node = Any  # of the parsed query, whose type the library keeps to itself

_KEYED = ({"types": ["array"]}, {"types": ["expref"]})
_signature = cast("Callable[..., Callable[[Any], Any]]", functions.signature)


class _Functions(functions.Functions):
    def __init__(self, spend: Callable[[Json], None]) -> None:
        self._spend = spend

    @_signature(*_KEYED)
    def _func_group_by(self, array: list[Json], key: Any) -> Json:
        groups: dict[str, list[Json]] = {}
        for label, item in zip(self._labels(array, key), array, strict=True):
            groups.setdefault(label, []).append(item)
        return dict(groups)

    @_signature(*_KEYED)
    def _func_count_by(self, array: list[Json], key: Any) -> Json:
        return dict(Counter(self._labels(array, key)).most_common())

    @_signature({"types": ["array"]})
    def _func_unique(self, array: list[Json]) -> Json:
        self._spend(array)
        return list({compact(_in_key_order(item)): item for item in array}.values())

    @_signature({"types": ["object"]})
    def _func_items(self, value: dict[str, Json]) -> Json:
        return [[key, member] for key, member in value.items()]

    @_signature({"types": ["string", "null"]})
    def _func_lower(self, text: str | None) -> Json:
        return text and text.lower()

    @_signature({"types": ["array", "string", "null"]}, {"types": []})
    def _func_contains(self, subject: Any, search: Json) -> bool:
        """One record without the field should not fail a filter over all of them."""
        return subject is not None and search in subject

    @_signature({"types": []})
    def _func_to_string(self, arg: Json) -> str:
        """The library's own would escape every character outside ASCII."""
        if isinstance(arg, str):
            return arg
        self._spend(arg)
        return compact(arg)

    @_signature({"types": ["string"]}, {"types": ["array-string"]})
    def _func_join(self, separator: str, array: list[str]) -> str:
        self._spend([*array, *[separator] * len(array)])
        return separator.join(array)

    def _labels(self, array: list[Json], key: Any) -> Iterator[str]:
        return (self._func_to_string(key.visit(key.expression, item)) for item in array)


def _in_key_order(value: Json) -> Json:
    if isinstance(value, dict):
        return {key: _in_key_order(value[key]) for key in sorted(value)}
    return [_in_key_order(item) for item in value] if isinstance(value, list) else value


class _Interpreter(visitor.TreeInterpreter):
    def __init__(self, steps: int) -> None:
        super().__init__(visitor.Options(custom_functions=_Functions(self._spend)))
        self._steps = steps
        self._keys_found: dict[str, bool] = {}
        self.mismatch: tuple[Json, Json] | None = None

    def keys(self, *, found: bool) -> list[str]:
        return [key for key in self._keys_found if self._keys_found[key] == found]

    def _spend(self, value: Json) -> None:
        self._steps -= size(value, self._steps)
        if self._steps < 0:
            raise wording.TooCostlyError

    def visit(self, node: Node, value: Json) -> Any:
        self._steps -= 1
        if self._steps < 0:
            raise wording.TooCostlyError
        return getattr(self, "visit_" + node["type"])(node, value)

    def visit_field(self, node: Node, value: Json) -> Json:
        key, value = node["value"], _opened(value)
        if isinstance(value, dict) and key in value:
            self._keys_found[key] = True
            return value[key]
        self._keys_found.setdefault(key, False)
        return None

    def visit_index(self, node: Node, value: Json) -> Json:
        value, index = _opened(value), cast("int", node["value"])
        return (
            value[index] if isinstance(value, list) and -len(value) <= index < len(value) else None
        )

    def visit_slice(self, node: Node, value: Json) -> Json:
        """Strings too, as in JMESPath Community: it is the one way to narrow a long string."""
        return value[slice(*node["children"])] if isinstance(value, list | str) else None

    def visit_projection(self, node: Node, value: Json) -> Any:
        source, each = node["children"]
        base: Json = self.visit(source, value)
        sliced = source["type"] == "index_expression" and source["children"][-1]["type"] == "slice"
        if sliced and isinstance(base, str):
            return self.visit(each, base)
        if not isinstance(base, list):
            return None
        return [result for item in base if (result := self.visit(each, item)) is not None]

    def visit_comparator(self, node: Node, value: Json) -> Json:
        left, right = (self.visit(child, value) for child in node["children"])
        kinds: set[type] = {type(left), type(right)}
        if str in kinds and kinds & {int, float}:
            self.mismatch = self.mismatch or (left, right)
            return {"eq": False, "ne": True}.get(node["value"])
        if node["value"] in ("eq", "ne") or kinds == {str} or kinds <= {int, float}:
            return self.COMPARATOR_FUNC[node["value"]](left, right)
        return None


def _opened(value: Json) -> Json:
    """A path goes on into a string that holds JSON."""
    data = reading.embedded(value) if isinstance(value, str) else None
    if data and isinstance(data.value, str):
        return _opened(data.value)
    return data.value if data else value


def parse(expression: str) -> Node:
    if len(expression) > limits.QUERY_CHARACTERS:
        raise wording.BadQueryError(wording.TOO_LONG)
    try:
        return cast("Any", jmespath.compile(expression)).parsed
    except exceptions.ParseError as fault:
        raise wording.BadQueryError(wording.stops_at(expression, fault.lex_position)) from None
    except (ValueError, RecursionError) as fault:
        raise wording.BadQueryError(str(fault)) from None


@dataclass(frozen=True)
class Outcome:
    result: Json
    found_keys: list[str]
    missing_keys: list[str]
    """Those that the query asked for and no object had."""
    mismatch: tuple[Json, Json] | None
    """The first string and number that were compared with each other."""


def evaluate(query: Node, value: Json, steps: int) -> Outcome:
    """Gives up after so many `steps`: a short query can double its result a hundred times."""
    interpreter = _Interpreter(steps)
    try:
        result = interpreter.visit(query, value)
    except exceptions.JMESPathTypeError as fault:
        raise wording.WrongTypeError(
            fault.function_name,
            fault.expected_types,
            fault.actual_type,
            interpreter.keys(found=False),
        ) from None
    except exceptions.UnknownFunctionError as fault:
        raise wording.UnknownFunctionError(str(fault), _Functions.FUNCTION_TABLE) from None
    except (ValueError, TypeError, OverflowError, RecursionError) as fault:
        raise wording.BadQueryError(str(fault)) from None
    found, missing = interpreter.keys(found=True), interpreter.keys(found=False)
    return Outcome(result, found, missing, interpreter.mismatch)
