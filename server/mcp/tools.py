"""The tools' arguments: their schemas, and validation that accepts what models really send.

Names, types and defaults are read from the methods of `Ctxfs`, so they are written once.
"""

import functools
import inspect
import json
from collections.abc import Mapping
from typing import Annotated, Any

import mcp_types as types
import pydantic

from ...storage import limits, tokens
from ...storage.text import encodable
from .. import wording
from ..api import Ctxfs

READ_ONLY = frozenset({"read_file", "search"})


def _as_text(value: object) -> object:
    """Some hosts parse an argument that looks like JSON, although the schema says string."""
    return json.dumps(value, ensure_ascii=False) if isinstance(value, dict | list | bool) else value


_Text = Annotated[str, pydantic.BeforeValidator(_as_text)]
# The core reads these itself, and its errors say more than a schema's could.
_AT_THE_EDGE: dict[str, object] = {
    "messages": Annotated[
        Any, pydantic.WithJsonSchema({"type": "array", "items": {"type": "object"}})
    ],
    "system": Annotated[Any, pydantic.WithJsonSchema({"type": "string"})],
    "content": _Text,
    "notes": _Text,
    "query": _Text,
    "file": str,
}


@functools.cache
def _arguments(tool: str) -> type[pydantic.BaseModel]:
    method = getattr(Ctxfs, tool)
    fields: dict[str, Any] = {}
    for name, parameter in list(inspect.signature(method).parameters.items())[1:]:
        annotation = _AT_THE_EDGE.get(name) or parameter.annotation.removesuffix(" | None")
        fields[name] = (
            annotation,
            ... if parameter.default is parameter.empty else parameter.default,
        )
    config = pydantic.ConfigDict(extra="forbid", coerce_numbers_to_str=True)
    return pydantic.create_model(tool, __config__=config, __module__=method.__module__, **fields)


def definitions() -> list[types.Tool]:
    return [
        types.Tool(
            name=name,
            title=wording.TITLES[name],
            description=description,
            input_schema=schema(name),
            annotations=types.ToolAnnotations(
                read_only_hint=name in READ_ONLY,
                destructive_hint=False,
                idempotent_hint=True,
                open_world_hint=False,
            ),
        )
        for name, description in wording.DESCRIPTIONS.items()
    ]


@functools.cache
def schema(tool: str) -> dict[str, Any]:
    """Without titles and null defaults, which cost tokens in every request and say nothing."""
    full = _arguments(tool).model_json_schema()
    properties = {
        name: {key: value for key, value in spec.items() if key != "title" and value is not None}
        for name, spec in full["properties"].items()
    }
    required = {"required": full["required"]} if "required" in full else {}
    return {"type": "object", "properties": properties, **required}


def validate(tool: str, given: Mapping[str, object]) -> dict[str, Any]:
    model = _arguments(tool)
    try:
        return dict(model.model_validate(_meant(model, given)))
    except pydantic.ValidationError as error:
        problems = [f"{str(e['loc'][0])[:40]}: {e['msg'].lower()}" for e in error.errors()]
        names = [n if field.is_required() else f"{n}?" for n, field in model.model_fields.items()]
        raise wording.ArgumentError(tool, problems, names) from None


def _meant(model: type[pydantic.BaseModel], given: Mapping[str, object]) -> dict[str, object]:
    """Models fill optional arguments with null or "". Empty content is meant only on its own."""
    meant = {name for name, field in model.model_fields.items() if field.is_required()}
    meant |= {"system"} if given.get("file") else {"system", "content"}
    return {n: v for n, v in given.items() if v is not None and (v != "" or n in meant)}


def call(ctxfs: Ctxfs, tool: str, arguments: Mapping[str, Any]) -> str:
    reply: object = getattr(ctxfs, tool)(**arguments)
    if isinstance(reply, str):
        return reply
    fields = {name: value for name, value in vars(reply).items() if value is not None}
    return json.dumps(fields, ensure_ascii=False)


def result(text: str, *, is_error: bool = False) -> types.CallToolResult:
    # A lone surrogate cannot be written to the wire, and would end the server.
    content: list[types.ContentBlock] = [types.TextContent(text=encodable(text))]
    return types.CallToolResult(content=content, is_error=is_error)


def failure(message: str, given: Mapping[str, Any]) -> types.CallToolResult:
    """Within the call's budget, if that much of its arguments can be read."""
    try:
        budget = max(int(given["max_tokens"]), limits.FEWEST_REPLY_TOKENS)
    except (KeyError, TypeError, ValueError, OverflowError):
        return result(message, is_error=True)
    fits = tokens.fits(message, budget)
    return result(message if fits else tokens.clip(message, budget - 2) + "…", is_error=True)
