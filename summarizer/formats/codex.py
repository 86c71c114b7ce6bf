"""Codex's rollouts: JSON Lines of Responses items, and of events that repeat them."""

import dataclasses

from ..messages import Entry
from . import openai_chat, openai_responses, rewinds, wording
from .context import Context
from .values import Record, parsed, record, string


def read(line: Record, context: Context) -> list[Entry] | None:
    if "payload" not in line or "type" not in line:
        return None
    payload = record(line["payload"])
    if line["type"] == "compacted":
        return [Entry("host", string(payload.get("message")))]
    if rewinds.rolled_back(line):
        return [Entry("host", wording.REWOUND)]
    if line["type"] != "response_item":
        return []
    entries = openai_responses.read(payload, context) or openai_chat.read(payload, context) or []
    return [_unwrapped(entry) if entry.kind == "result" else entry for entry in entries]


def _unwrapped(result: Entry) -> Entry:
    """Some tools put their output in JSON, where all its lines are one."""
    wrapper = record(parsed(result.text)) if result.text.startswith('{"output"') else {}
    if wrapper.keys() != {"output", "metadata"}:
        return result
    failed = bool(record(wrapper["metadata"]).get("exit_code"))
    return dataclasses.replace(result, text=string(wrapper["output"]), failed=failed)
