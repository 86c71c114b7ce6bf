"""The items of OpenAI's Responses API. Its `message` items read like Chat messages."""

from ..messages import Entry
from . import blocks
from .context import Context
from .values import Record, dump, string

_BOOKKEEPING = ("type", "id", "call_id", "status")


def read(item: Record, context: Context) -> list[Entry] | None:
    kind = string(item.get("type"))
    call_id = item.get("call_id") or item.get("id")
    if kind == "reasoning":
        return blocks.read("assistant", item, (), context)
    if kind.endswith("_output"):
        slots = [("output",)] if kind in ("function_call_output", "custom_tool_call_output") else []
        return [blocks.result(item.get("output"), call_id, *slots)]
    if kind in ("function_call", "custom_tool_call"):
        key = "arguments" if kind == "function_call" else "input"
        return [blocks.call(item.get("name"), call_id, item.get(key), (key,))]
    if kind.endswith("_call"):  # a built-in tool, such as web_search_call
        given = {name: value for name, value in item.items() if name not in _BOOKKEEPING}
        return [blocks.call(item.get("name") or kind.removesuffix("_call"), call_id, given)]
    if kind in ("item_reference", "compaction") or kind.startswith("mcp_"):
        shown = {name: value for name, value in item.items() if name != "encrypted_content"}
        return [Entry("host", dump(shown))]
    return None
