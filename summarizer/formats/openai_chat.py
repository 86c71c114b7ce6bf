"""OpenAI's Chat Completions, whose `role` and `content` most other APIs share."""

import dataclasses

from ..messages import Entry
from . import blocks
from .context import Context
from .values import Record, items, record, string


def read(message: Record, context: Context) -> list[Entry] | None:
    role = string(message.get("role")).lower()
    if role in ("tool", "function") and "content" in message:
        tool = string(message.get("name"))
        entry = blocks.result(message["content"], message.get("tool_call_id") or tool, ("content",))
        return [dataclasses.replace(entry, tool=tool)]
    if role not in blocks.ROLES or not isinstance(message.get("content"), str | list | None):
        return None
    kind = blocks.ROLES[role]
    entries = (
        blocks.read(kind, message["content"], ("content",), context) if "content" in message else []
    )
    if thought := string(message.get("reasoning_content")):
        entries.insert(0, Entry("thinking", thought))
    if refusal := string(message.get("refusal")):
        entries.append(Entry("assistant", refusal))
    entries += _calls(message)
    return entries if entries or "content" in message else None


def _calls(message: Record) -> list[Entry]:
    calls: list[Entry] = []
    for n, call in enumerate(map(record, items(message.get("tool_calls")))):
        kind, key = ("custom", "input") if "custom" in call else ("function", "arguments")
        tool = record(call.get(kind))
        slot = ("tool_calls", n, kind, key)
        calls.append(blocks.call(tool.get("name"), call.get("id"), tool.get(key), slot))
    if old := record(message.get("function_call")):
        name = old.get("name")
        calls.append(blocks.call(name, name, old.get("arguments"), ("function_call", "arguments")))
    return calls
