"""An MCP tool's result, in the shapes in which hosts hand it to a hook."""

from __future__ import annotations

import json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, TypeGuard

    from .host import Json


def is_object(value: object) -> TypeGuard[Json]:
    return isinstance(value, dict)


def is_list(value: object) -> TypeGuard[list[Any]]:
    return isinstance(value, list)


def replaced_result(result: Any, stand_in: Callable[[str], str | None]) -> Any:
    """The same shape with a stand-in for its text and its images kept, or None to let it pass."""
    if isinstance(result, str):
        return stand_in(_unwrapped(result))
    if _are_blocks(result):
        return _replaced_blocks(result, None, stand_in)
    if is_object(result) and _are_blocks(result.get("content")):
        blocks = _replaced_blocks(result["content"], result.get("structuredContent"), stand_in)
        kept = {key: value for key, value in result.items() if key != "structuredContent"}
        return blocks and {**kept, "content": blocks}
    return stand_in(json.dumps(result, ensure_ascii=False))


def _unwrapped(text: str) -> str:
    """The Python SDK's structured form of a plain text would be one long line, hard to search."""
    if not text.startswith('{"result":"'):
        return text
    try:
        fields = json.loads(text)
    except ValueError:
        return text
    return fields["result"] if len(fields) == 1 else text


def _are_blocks(value: object) -> bool:
    kinds = ("text", "image", "audio", "resource", "resource_link")
    return is_list(value) and all(is_object(item) and item.get("type") in kinds for item in value)


def _replaced_blocks(
    blocks: list[Json], structured: object, stand_in: Callable[[str], str | None]
) -> list[Json] | None:
    texts: list[str] = [block["text"] for block in blocks if block["type"] == "text"]
    if structured is not None and not any(_spells(text, structured) for text in texts):
        texts.append(json.dumps(structured, ensure_ascii=False))
    if not (text := stand_in("\n".join(texts))):
        return None
    return [{"type": "text", "text": text}, *(block for block in blocks if block["type"] != "text")]


def _spells(text: str, structured: object) -> bool:
    """Servers usually send the same thing twice: as JSON in a text, or as a field that holds it."""
    if is_object(structured) and list(structured.values()) == [text]:
        return True
    try:
        return json.loads(text) == structured
    except ValueError:
        return False
