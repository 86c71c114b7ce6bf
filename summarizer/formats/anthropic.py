"""Anthropic's Messages: calls, results and thinking are blocks, and the system prompt is apart."""

from ..messages import Entry
from . import blocks
from .context import Context
from .values import Record, items, record, string

_OWN_BLOCKS = ("tool_use", "tool_result", "server_tool_use", "thinking", "redacted_thinking")


def read(message: Record, context: Context) -> list[Entry] | None:
    content = [record(block) for block in items(message.get("content"))]
    own = any(block.get("type") in _OWN_BLOCKS or "source" in block for block in content)
    role = string(message.get("role"))
    if not own or role not in ("user", "assistant") or message.get("tool_calls"):
        return None
    return blocks.read(blocks.ROLES[role], message["content"], ("content",), context)
