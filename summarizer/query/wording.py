"""What a query says to the model: its notes and its errors."""

from collections.abc import Iterable, Sequence

from ...storage import limits
from ...storage.errors import CtxfsError
from ...storage.text import one_line
from .notation import Json, brief, compact

TOO_LONG = f"it is longer than {limits.QUERY_CHARACTERS} characters"
SKIPPED_INSIDE = "Note: text around the JSON inside the envelope was left out."
_OTHER_WAYS = "read_file without query, and search, work on any text."
_WIDTH = 40


class NotJsonError(CtxfsError):
    def __init__(self, fault: ValueError) -> None:
        super().__init__(
            f"query needs JSON or JSON Lines, and this is neither ({one_line(str(fault), 90)}). "
            + _OTHER_WAYS
        )


class TooDeepError(CtxfsError):
    def __init__(self) -> None:
        super().__init__(
            f"This JSON is nested past the limit of {limits.JSON_DEPTH} levels. {_OTHER_WAYS}"
        )


class BadQueryError(CtxfsError):
    def __init__(self, cause: str) -> None:
        super().__init__(
            f"query is not valid JMESPath: {one_line(cause, 120).rstrip('.')}. "
            "Text goes in 'single quotes', "
            'numbers in `backticks`, a key like "created-at" in double quotes, '
            "and no . or $ comes first: "
            "items[?state=='open' && size>`5`].name"
        )


class UnknownFunctionError(CtxfsError):
    def __init__(self, cause: str, known: Iterable[str]) -> None:
        super().__init__(f"{one_line(cause, 80)}. JMESPath here has {', '.join(sorted(known))}.")


class WrongTypeError(CtxfsError):
    def __init__(self, function: str, wanted: Iterable[str], got: str, missing: list[str]) -> None:
        if "expref" in wanted:
            advice = f"Put & before the key: {function}(items, &name)."
        elif missing:
            advice = f'{_no_key(missing)} query="@" shows what there is.'
        else:
            advice = (
                "Filter out the others first, as in [?name], or use to_number() or to_string()."
            )
        super().__init__(f"{function}() takes {' or '.join(wanted)}, and got {got}. {advice}")


class TooCostlyError(CtxfsError):
    def __init__(self) -> None:
        super().__init__(
            "This query builds far more than the file holds, and was stopped. "
            "Filter or slice first, as in items[:100]."
        )


def stops_at(expression: str, position: int) -> str:
    rest = expression[position:]
    return f"unexpected {brief(rest, 20)} at character {position + 1}" if rest else "it ends early"


def mismatch(left: Json, right: Json) -> str:
    return (
        f"Note: a string was compared with a number ({brief(left, _WIDTH)} with "
        f"{brief(right, _WIDTH)}), which never matches. Write numbers as `5` and strings as '5', "
        "or use to_number(field)."
    )


def missing_keys(keys: list[str], shape: str) -> str:
    return f"Note: {_no_key(keys)} Text goes in 'single quotes'. The data is {shape}"


def _no_key(keys: list[str]) -> str:
    return f"No key {' or '.join(brief(key, _WIDTH) for key in keys[:3])} was found there."


def skipped(lines: Sequence[int]) -> str:
    if len(lines) == 1:
        return f"Note: line {lines[0]} is not JSON and was left out."
    return f"Note: {len(lines)} lines are not JSON and were left out, the first at line {lines[0]}."


def too_large(shape: str, query: str, part: str) -> str:
    return f"{too_large_for_a_part(shape, query)} gives:\n{part}"


def too_large_for_a_part(shape: str, query: str) -> str:
    return f"The result is too large: {shape}\nNarrower: query={compact(query)}"


def closed_object(keys: int) -> str:
    return "{1 key}" if keys == 1 else f"{{{keys} keys}}"


def keyed_object(keys: int, example: str, members: str) -> str:
    return f"{{{keys} keys like {example}: {members}}}"


def more_keys(count: int) -> str:
    return f"… {count} more"
