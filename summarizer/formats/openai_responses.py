"""The items of OpenAI's Responses API. Its `message` items read like Chat messages."""

from typing import Any

from ..messages import Entry
from . import blocks
from .context import Context
from .values import Record, dump, items, record, string

_BOOKKEEPING = ("type", "id", "call_id", "status")
# The caller writes these, so any text may stand in their place.
_FREE_OUTPUTS = (
    "function_call_output",
    "custom_tool_call_output",
    "local_shell_call_output",
    "apply_patch_call_output",
)
_NOTICES = (
    "item_reference",
    "compaction",
    "compaction_trigger",
    "current_time_reminder",
    "reasoning_deadline",
)
SETTINGS = ("additional_tools", "configuration_update")
"""They hold for the rest of the conversation, as a prompt does."""


def read(item: Record, context: Context) -> list[Entry] | None:
    kind = string(item.get("type"))
    call_id = item.get("call_id") or item.get("id")
    if kind == "reasoning":
        return blocks.read("assistant", item, (), context)
    if kind == "shell_call_output" and (printed := _printed(items(item.get("output")), call_id)):
        return printed
    if kind.endswith("_output"):
        slots = [("output",)] if kind in _FREE_OUTPUTS and item.get("output") else []
        return [blocks.result(item.get("output", item.get("result")), call_id, *slots)]
    if kind in ("function_call", "custom_tool_call"):
        key = "arguments" if kind == "function_call" else "input"
        return [blocks.call(item.get("name"), call_id, item.get(key), (key,))]
    if kind.endswith("_call") or kind == "program":  # a built-in tool, such as web_search_call
        given = {name: value for name, value in item.items() if name not in _BOOKKEEPING}
        return [blocks.call(item.get("name") or kind.removesuffix("_call"), call_id, given)]
    if kind in _NOTICES + SETTINGS or kind.startswith("mcp_"):
        shown = {name: value for name, value in item.items() if name != "encrypted_content"}
        return [Entry("host", dump(shown))]
    return None


def _printed(outputs: list[Any], call_id: object) -> list[Entry]:
    """Each command's two streams are fields of their own, so each can be replaced alone."""
    entries: list[Entry] = []
    for n, output in enumerate(map(record, outputs)):
        outcome = record(output.get("outcome"))
        failed = bool(outcome.get("exit_code")) or outcome.get("type") == "timeout"
        entries += (
            blocks.result(text, call_id, ("output", n, stream), failed=failed)
            for stream in ("stdout", "stderr")
            if (text := string(output.get(stream)))
        )
    return entries
