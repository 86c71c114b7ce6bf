"""LangChain's messages, as `model_dump`, `messages_to_dict` and `dumpd` write them."""

import dataclasses

from ..messages import Entry, Slot
from . import blocks
from .context import Context
from .values import Record, items, record, string


def read(message: Record, context: Context) -> list[Entry] | None:
    wrapper = wrapper_of(message)
    fields = record(message[wrapper[0]]) if wrapper else message
    role = string(fields.get("type") or message.get("type")).removesuffix("MessageChunk").lower()
    if "content" not in fields or "role" in message:
        return None
    slot = (*wrapper, "content")
    if role == "tool":
        failed = fields.get("status") == "error" or None
        entry = blocks.result(fields["content"], fields.get("tool_call_id"), slot, failed=failed)
        return [dataclasses.replace(entry, tool=string(fields.get("name")))]
    if (kind := blocks.ROLES.get(string(fields.get("role")) or role)) is None:
        return None
    if record(fields.get("additional_kwargs")).get("lc_source") == "summarization":
        kind = "host"
    return _with_calls(blocks.read(kind, fields["content"], slot, context), fields, wrapper)


def new_message(role: str, text: str, like: Record) -> Record:
    """A system or user message, written the way that `like` is."""
    kind = "human" if role == "user" else role
    fields = {"type": kind, "content": text}
    if "lc" in like:
        path = ["langchain", "schema", "messages", f"{kind.title()}Message"]
        return {"lc": like["lc"], "type": "constructor", "id": path, "kwargs": fields}
    return {"type": kind, "data": fields} if wrapper_of(like) else fields


def wrapper_of(message: Record) -> tuple[str, ...]:
    """The key under which the message's fields lie, if they are not at the top."""
    return next(((key,) for key in ("data", "kwargs") if record(message.get(key))), ())


def _with_calls(entries: list[Entry], fields: Record, wrapper: Slot) -> list[Entry]:
    """A call is in `tool_calls`, and often again in the provider's own form."""
    copies = {entry.call_id: entry.slots for entry in entries if entry.kind == "call"}
    extra = record(fields.get("additional_kwargs"))
    for n, call in enumerate(items(extra.get("tool_calls"))):
        slot = (*wrapper, "additional_kwargs", "tool_calls", n, "function", "arguments")
        copies[string(record(call).get("id"))] = (slot,)
    calls: list[Entry] = []
    for key in ("tool_calls", "invalid_tool_calls"):
        for n, call in enumerate(map(record, items(fields.get(key)))):
            slots = ((*wrapper, key, n, "args"), *copies.get(string(call.get("id")), ()))
            calls.append(blocks.call(call.get("name"), call.get("id"), call.get("args"), *slots))
    listed = {call.call_id for call in calls}
    return [
        entry for entry in entries if entry.kind != "call" or entry.call_id not in listed
    ] + calls
