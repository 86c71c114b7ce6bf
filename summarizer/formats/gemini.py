"""Gemini CLI's chats: one JSON object, or JSON Lines that repeat a message each time it grows."""

from typing import Any

from ..messages import Entry
from . import blocks, outcome, wording
from .context import Context
from .values import Record, digest, items, record, string

_NOTICES = ("info", "warning", "error")
_SUMMARY_REPLY = [{"text": "Got it. Thanks for the additional context!"}]


def read(line: Record, context: Context) -> list[Entry] | None:
    # Compacting writes a summary, a set reply and the kept turns under new ids, then a `$patch`.
    context.restating &= "id" in line and "model" not in line
    if "$rewindTo" in line:
        return [Entry("host", wording.REWOUND)]
    if "$set" in line or "$patch" in line or "projectHash" in line:
        # Later lists of messages restate, in shortened form, what the lines above hold in full.
        first = [] if context.told else items(record(line.get("$set", line)).get("messages"))
        return [entry for message in first for entry in read(record(message), context) or []]
    if (
        line.get("type") not in ("user", "gemini", *_NOTICES)
        or not {"id", "content"} <= line.keys()
    ):
        return None
    context.answered |= "model" in line
    is_set_reply = line["type"] == "gemini" and line["content"] == _SUMMARY_REPLY
    context.restating |= is_set_reply and context.answered
    if is_set_reply or context.restating:
        return [Entry("host")]  # it takes no line, but is kept, since a rewind may name its id
    return [entry for entry in _entries(line, context) if context.is_news(_name(entry, line))]


def _name(entry: Entry, message: Record) -> str:
    return digest(f"{entry.kind} {entry.call_id or (message['id'], entry.text)}")


def _entries(message: Record, context: Context) -> list[Entry]:
    entries = [
        Entry("thinking", f"{string(t.get('subject'))}\n{string(t.get('description')).strip()}")
        for t in map(record, items(message.get("thoughts")))
    ]
    parts = items(message["content"]) or [message["content"] or ""]
    # Where `content` has the text of @files spliced in, `displayContent` is what was typed.
    typed = message.get("displayContent") if message["type"] == "user" else None
    if typed:
        entries += blocks.read("user", typed, (), context)
    for part in parts:
        entries += _part(part, "info" if typed else message["type"], context)
    calls = [record(call) for call in items(message.get("toolCalls"))]
    for call in calls:
        entries.append(blocks.call(call.get("name"), call.get("id"), call.get("args")))
        entries += _outcome(call) if call.get("result") else []
    context.written_calls = []
    return entries


def _part(part: Any, speaker: str, context: Context) -> list[Entry]:
    fields = record(part)
    if call := record(fields.get("functionCall")):
        return [blocks.call(call.get("name"), call.get("id"), call.get("args"))]
    if response := record(fields.get("functionResponse")):
        return _outcome({"id": response.get("id"), "result": [part]})
    if fields.get("thought"):
        return [Entry("thinking", string(fields.get("text")))]
    kind = "user" if speaker == "user" else "assistant"
    # The summary of a compressed chat is a user's turn, often with a model's remarks around it.
    if speaker in _NOTICES or "</state_snapshot>" in (blocks.text_of(part) or ""):
        kind = "host"
    return blocks.read(kind, part, (), context)


def _outcome(call: Record) -> list[Entry]:
    parts = items(call["result"]) or [call["result"]]
    responses = [record(record(record(p).get("functionResponse")).get("response")) for p in parts]
    shown = [
        response.get("error") or response.get("output", response) if response else part
        for part, response in zip(parts, responses, strict=True)
    ]
    failed = (
        call.get("status") in ("error", "cancelled")
        or any("error" in response for response in responses)
        or outcome.failed(string(shown[0]))
    )
    entries = [blocks.result(shown, call.get("id"), failed=failed)]
    display = record(call.get("resultDisplay"))
    if before := string(display.get("originalContent")):
        path = string(display.get("filePath") or display.get("fileName"))
        entries.append(Entry("host", before, label=wording.before_edit(path)))
    return entries
