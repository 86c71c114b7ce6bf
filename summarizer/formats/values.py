"""JSON that nobody has validated. A field of the wrong type reads as an empty one."""

import hashlib
import json
from collections.abc import Mapping
from typing import Any, cast

from ...storage import limits
from ...storage.errors import CtxfsError
from . import wording

Record = dict[str, Any]


def record(value: object) -> Record:
    return cast(Record, value) if isinstance(value, dict) else {}


def items(value: object) -> list[Any]:
    return cast(list[Any], value) if isinstance(value, list) else []


def string(value: object) -> str:
    return value if isinstance(value, str) else ""


def dump(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:16]


def parsed(text: str) -> Any:
    """The value of a JSON text, or None."""
    try:
        return as_json(json.loads(text))
    except (ValueError, RecursionError, CtxfsError):
        return None


def as_json(value: Any, depth: int = 0) -> Any:
    """A copy made of JSON's types. The providers' SDKs and LangChain hand out pydantic models."""
    if value is None or isinstance(value, str | int | float):
        return value
    if depth > limits.JSON_DEPTH:
        raise CtxfsError(wording.TOO_DEEP)
    if isinstance(value, list | tuple):
        return [as_json(item, depth + 1) for item in cast(list[Any], value)]
    if isinstance(value, Mapping):
        fields = cast(Mapping[Any, Any], value)
        return {str(name): as_json(item, depth + 1) for name, item in fields.items()}
    if hasattr(value, "model_dump"):
        return as_json(value.model_dump(exclude_none=True, by_alias=True), depth + 1)
    return str(value)
