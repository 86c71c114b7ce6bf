"""A message's content: a string, or the list of typed blocks that all providers now use."""

import dataclasses
from collections.abc import Iterator
from typing import Any

from ..messages import Entry, Kind, Slot
from . import markup, outcome, wording, written_tools
from .context import Context
from .values import digest, dump, items, parsed, record, string

ROLES: dict[str, Kind] = {
    "system": "system",
    "developer": "system",
    "user": "user",
    "human": "user",
    "assistant": "assistant",
    "ai": "assistant",
    "model": "assistant",
}
CALLS = ("tool_use", "tool_call", "function_call", "server_tool_use", "mcp_tool_use")
_TEXTS = ("", "text", "input_text", "output_text", "summary_text", "reasoning_text")
_THOUGHTS = ("thinking", "redacted_thinking", "reasoning")
_MEDIA = ("image", "audio", "video", "file", "document", "screenshot", "inlineData")


def read(kind: Kind, content: Any, slot: Slot, context: Context) -> list[Entry]:
    """The entries of a message whose role is `kind`."""
    entries: list[Entry] = []
    for block, place in _each(content, slot):
        if (text := text_of(block)) is None:
            entries.append(_block(kind, block, place))
        elif text.strip():
            entries += _words(kind, text, place, context)
    if any(_document(block) for block in items(content)) and all(
        entry.kind == "host" for entry in entries
    ):
        entries.append(Entry("user"))  # to send a document is a turn, even without a word
    # An empty prompt is still where a summary belongs.
    return entries or ([Entry(kind)] if kind == "system" else [])


def call(tool: object, call_id: object, given: object, *slots: Slot) -> Entry:
    """`given` is an object, the JSON text of one, or a free-form tool's input."""
    value = parsed(given) if isinstance(given, str) else given
    arguments = record(value) or ({"input": given} if given and value != {} else {})
    return Entry("call", "", string(tool), string(call_id), arguments, slots=slots)


def result(content: Any, call_id: object, *slots: Slot, failed: bool | None = None) -> Entry:
    """`failed` is None where the format does not say."""
    text, attachments = flatten(content)
    failed = outcome.failed(text) if failed is None else failed
    return Entry(
        "result", text, call_id=string(call_id), failed=failed, attachments=attachments, slots=slots
    )


def flatten(content: Any) -> tuple[str, int]:
    """Content as one text, and the number of attachments that it names."""
    blocks = [block for block, _ in _each(content, ())]
    return "\n".join(map(_shown, blocks)), sum(bool(media_type(block)) for block in blocks)


def text_of(block: object) -> str | None:
    if isinstance(block, str):
        return block
    fields = record(block)
    text = fields.get("text")
    return text if isinstance(text, str) and fields.get("type", "") in _TEXTS else None


def media_type(block: object) -> str:
    fields = record(block)
    name = string(fields.get("type")) or ("inlineData" if "inlineData" in fields else "")
    return next((medium for medium in _MEDIA if medium in name), "")


def _each(content: Any, slot: Slot) -> Iterator[tuple[Any, Slot]]:
    yield from ((block, (*slot, n)) for n, block in enumerate(items(content)))
    if not isinstance(content, list | None):
        yield content, slot


def _words(kind: Kind, text: str, slot: Slot, context: Context) -> list[Entry]:
    if kind == "user":
        output = written_tools.output(text, slot, context)
        return [output] if output else markup.split(text, slot)
    if kind == "assistant":
        return written_tools.assistant(text, slot, context)
    return [Entry(kind, text, slots=(slot,))]


def _block(kind: Kind, block: Any, slot: Slot) -> Entry:
    fields = record(block)
    name = string(fields.get("type"))
    if name in _THOUGHTS:
        thought = fields.get(name) or fields.get("text") or fields.get("summary")
        return Entry("thinking", flatten(thought or fields.get("content"))[0])
    if name in CALLS:
        key = next((key for key in ("input", "args") if key in fields), "arguments")
        call_id = fields.get("call_id") or fields.get("id")
        return call(fields.get("name"), call_id, fields.get(key), (*slot, key))
    if name.endswith("tool_result"):
        failed = bool(fields["is_error"]) if "is_error" in fields else None
        failed = fields["status"] == "failed" if "status" in fields else failed
        entry = result(fields.get("content"), fields.get("tool_use_id"), failed=failed)
        # A provider checks the results of its own tools, so only the caller's may be replaced.
        slots = ((*slot, "content"),) if name == "tool_result" else ()
        return dataclasses.replace(entry, slots=slots)
    speaker = "host" if kind == "user" else kind
    if document := _document(block):
        text, place = document
        return Entry(speaker, text, slots=((*slot, *place),))
    attachments = int(bool(media_type(block)))
    return Entry(speaker, _shown(block), attachments=attachments)


def _document(block: object) -> tuple[str, Slot] | None:
    """A plain-text document's text and where it lies: in Anthropic's block, or in LangChain's."""
    fields = record(block)
    source = record(fields.get("source"))
    if source.get("type") == "text" and (text := string(source.get("data"))):
        return text, ("source", "data")
    if fields.get("type") == "text-plain" and (text := string(fields.get("text"))):
        return text, ("text",)
    return None


def _shown(block: object) -> str:
    if (text := text_of(block)) is not None:
        return text
    if document := _document(block):
        return document[0]
    fields = {name: value for name, value in record(block).items() if name != "cache_control"}
    if not (medium := media_type(block)):
        return dump(fields or block)
    return wording.attachment(medium, digest(dump(fields))[:8])
