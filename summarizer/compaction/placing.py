"""Puts the summary with the system prompt, in a way that the history's provider accepts."""

from collections.abc import Callable, Sequence
from typing import Any

from ..formats import blocks, langchain, read_messages
from ..formats.values import items, record
from ..messages import Message
from ..transcripts import seam
from . import wording
from .plan import Place, Plan
from .rewriting import changed_at
from .window import Row


def place_for(rows: Sequence[Row], has_system: bool) -> Place:
    formats = {row.message.format for row in rows}
    if has_system or ("anthropic" in formats and not any(row.is_prompt for row in rows)):
        return "system"
    if formats != {"openai-chat"} or any(
        r.is_prompt or "tool_calls" in r.message.raw for r in rows
    ):
        return "message"
    # Bare roles and strings suit every provider, and some of them have no system role.
    return "opening"


def opening(
    prompts: Sequence[Row], plan: Plan, path: str, keys: Sequence[str], like: Message
) -> list[Message]:
    """All that comes before the kept turns: the prompts, the summary, and the mark of the cut."""
    raws = [row.message.raw for row in prompts if row.is_prompt]
    settings = [row.message.raw for row in prompts if not row.is_prompt]
    if plan.cut:
        summary = wording.SUMMARY.format(path=path, summary=plan.summary)
        words = wording.SEAM
        if plan.place == "opening":
            words = wording.SEAM_WITH_SUMMARY.format(summary=summary)
        else:
            first = raws[0] if raws else _new("system", "", like)
            block = seam.summary_block(summary)
            raws[:1] = [_in_content(first, lambda content: _with_block(content, block))]
        raws += [*settings, _new("user", seam.marker(path, keys[: plan.cut], words), like)]
    return read_messages(raws) if raws else []


def without_summary(message: Message) -> Message:
    """A prompt as it was before `opening`."""
    return read_messages([_in_content(message.raw, _without_block)])[0]


def _in_content(raw: Any, change: Callable[[Any], Any]) -> Any:
    slot = () if "role" in raw else langchain.wrapper_of(raw)
    return changed_at(raw, (*slot, "content"), change)


def _with_block(content: Any, block: str) -> Any:
    if isinstance(content, str):
        return f"{content}\n\n{block}" if content else block
    kinds = (record(part).get("type") for part in items(content) if blocks.text_of(part))
    return [*items(content), {"type": next(kinds, None) or "text", "text": block}]


def _without_block(content: Any) -> Any:
    if isinstance(content, str):
        return seam.without_summary(content)
    parts = items(content)
    texts = enumerate(map(blocks.text_of, parts))
    last = max((n for n, text in texts if text and not seam.without_summary(text)), default=None)
    return [part for n, part in enumerate(parts) if n != last]


def _new(role: str, text: str, like: Message) -> Any:
    if like.format == "langchain":
        return langchain.new_message(role, text, like.raw)
    return {"role": role, "content": text}
