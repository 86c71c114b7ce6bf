"""A tool's result with stand-ins for its large text. Its flags, images and links are kept."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..hosts.results import is_list, is_object, replaced_result

if TYPE_CHECKING:
    from collections.abc import Callable

    from ..hosts.host import Json

    StandIn = Callable[[str], str | None]


def replaced(result: Json, stand_in: StandIn) -> Json | None:
    """None lets the result pass."""
    content = result.get("content", [])
    if not is_list(content) or not all(map(is_object, content)):
        return None
    structured = result.get("structuredContent")
    # Some servers repeat their blocks there. That must not make text of an image.
    if is_object(structured) and list(structured.values()) == [content]:
        structured = None
    blocks = [_with_stand_in(block, stand_in) for block in content]
    texts = [block for block in blocks if block.get("type") == "text"]
    if new := replaced_result({"content": texts, "structuredContent": structured}, stand_in):
        blocks = new["content"] + [block for block in blocks if block.get("type") != "text"]
    elif blocks == content:
        return None
    elif structured is not None:
        return {**result, "content": blocks}
    return {key: v for key, v in result.items() if key != "structuredContent"} | {"content": blocks}


def _with_stand_in(block: Json, stand_in: StandIn) -> Json:
    """A file that a server embeds as a resource reaches the window like any other text."""
    match block:
        case {"type": "resource", "resource": {"text": str(text)}} if short := stand_in(text):
            resource = {**block["resource"], "mimeType": "text/plain", "text": short}
            return {**block, "resource": resource}
        case _:
            return block
