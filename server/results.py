"""A tool's result with stand-ins for its large text, for hooks and the proxy alike.

A hook imports this on every tool call, so nothing heavy is loaded until there is text to store.
"""

from __future__ import annotations

import json

from ..summarizer import policy
from . import spelling

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, TypeGuard

    from ..storage.store import Store
    from ..summarizer.offloading import Frame

    Json = dict[str, Any]
    StandIn = Callable[[str], str | None]

_BLOCK_KINDS = ("text", "image", "audio", "resource", "resource_link")
# In characters. A shorter value may equal a block by chance, and costs little to keep twice.
_LONG = 1000
_REPEAT = "(the same as in content)"


def is_object(value: object) -> TypeGuard[Json]:
    return isinstance(value, dict)


def is_list(value: object) -> TypeGuard[list[Any]]:
    return isinstance(value, list)


class StandIns:
    """Those of one reply. Until it is ready a fault may let it pass whole, saving nothing."""

    def __init__(self) -> None:
        self._uncounted: list[Callable[[], None]] = []

    def make(
        self,
        text: str,
        tool: str,
        arguments: object,
        open_store: Callable[[], Store],
        ending: str = "",
        frame: Frame = str,
    ) -> str | None:
        """Stores a large text. None lets it pass. `ending` and `frame` are as for `offload`."""
        if not policy.may_be_large(text):
            return None
        from .credentials import shows_credentials

        if shows_credentials(arguments):
            return None
        store, given = open_store(), arguments if is_object(arguments) else {}
        if not (stand_in := policy.offloaded(store, text, tool, given, ending, frame)):
            return None
        self._uncounted.append(lambda: policy.count_saving(store, tool, stand_in))
        return stand_in.text

    def count_savings(self) -> None:
        """For when the host is sure to get the reply. The store must still be open."""
        while self._uncounted:
            self._uncounted.pop()()


def replaced(result: Json, stand_in: StandIn) -> Json | None:
    """An MCP result with its flags, images and links kept. None lets it pass."""
    content = result.get("content", [])
    if not is_list(content) or not all(map(is_object, content)):
        return None
    text, extra = _said_once(content, result.get("structuredContent"))
    blocks = [_with_stand_in(block, stand_in) for block in content]
    rest = {key: value for key, value in result.items() if key != "structuredContent"}
    if short := stand_in(_joined(text, extra)):
        others = [block for block in blocks if block.get("type") != "text"]
        return {**rest, "content": [{"type": "text", "text": short}, *others]}
    if blocks == content:
        return None
    return {**rest, "content": blocks} | ({} if extra is None else {"structuredContent": extra})


def replaced_in_any_shape(result: Any, stand_in: StandIn) -> Any:
    """Hosts hand a hook the whole result, only its blocks, only its structure, or one text."""
    if isinstance(result, str):
        return stand_in(_unwrapped(result))
    if _are_blocks(result):
        return (new := replaced({"content": result}, stand_in)) and new["content"]
    if is_object(result) and _are_blocks(result.get("content")):
        return replaced(result, stand_in)
    return stand_in(json.dumps(result, ensure_ascii=False))


def text_of(block: Json) -> str | None:
    """A file that a server embeds as a resource reaches the window like any other text."""
    match block:
        case {"type": "text", "text": str(text)} | {"resource": {"text": str(text)}}:
            return text
        case _:
            return None


def flattened(result: Json) -> str:
    """All of a result's text, for a host that takes nothing else."""
    texts = filter(None, map(text_of, result["content"]))
    return _joined("\n".join(texts), result.get("structuredContent"))


def _joined(text: str, structured: object) -> str:
    spelled = "" if structured is None else spelling.dumps(structured, ensure_ascii=False)
    return "\n".join(filter(None, (text, spelled)))


def _are_blocks(value: object) -> bool:
    return is_list(value) and all(is_object(b) and b.get("type") in _BLOCK_KINDS for b in value)


def _unwrapped(text: str) -> str:
    """The Python SDK's structured form of a plain text would be one long line, hard to search."""
    fields = _parsed(text) if text.startswith('{"result":"') else None
    return fields["result"] if is_object(fields) and len(fields) == 1 else text


def _with_stand_in(block: Json, stand_in: StandIn) -> Json:
    text = text_of(block) if block.get("type") == "resource" else None
    if text and (short := stand_in(text)):
        return {**block, "resource": {**block["resource"], "mimeType": "text/plain", "text": short}}
    return block


def _said_once(blocks: list[Json], structured: object) -> tuple[str, object]:
    """The text blocks as one text, and what the structured content adds, if anything.

    Most servers send the same thing twice: bare or in a field, and a list as a block for each item.
    """
    texts: list[str] = [block["text"] for block in blocks if block.get("type") == "text"]
    text = "\n".join(texts)
    if structured is None:
        return text, None
    items = [_parsed(text) for text in texts]
    wholes: list[object] = [blocks, texts, text, items] if len(text) >= _LONG else []
    if len(longest := max(texts, key=len, default="")) >= _LONG:
        wholes.append(items[texts.index(longest)])
    extra = _without(structured, wholes, {*filter(None, map(_long_payload, blocks))})
    if extra != _REPEAT and not (is_object(extra) and [*extra.values()] == [_REPEAT]):
        return text, extra
    # As one array, the items can be queried.
    is_array = len(items) > 1 and all(is_object(item) or is_list(item) for item in items)
    return "[" + ",\n".join(texts) + "]" if is_array else text, None


def _long_payload(block: Json) -> str | None:
    """A block's text or base64."""
    holder = block["resource"] if is_object(block.get("resource")) else block
    payload = holder.get("text") or holder.get("data") or holder.get("blob")
    return payload if isinstance(payload, str) and len(payload) >= _LONG else None


def _without(value: object, wholes: list[object], payloads: set[str]) -> object:
    if value in wholes or (isinstance(value, str) and value in payloads):
        return _REPEAT
    if is_object(value):
        return {key: _without(inner, wholes, payloads) for key, inner in value.items()}
    return [_without(inner, wholes, payloads) for inner in value] if is_list(value) else value


def _parsed(text: str) -> object:
    """The JSON value that a text spells, else the text."""
    try:
        return spelling.loads(text)
    except (ValueError, RecursionError):
        return text
