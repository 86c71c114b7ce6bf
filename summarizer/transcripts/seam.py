"""What compaction leaves where it cut a history, so that the rest is known when it comes back."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ..formats.values import digest
from ..messages import Entry, Message

_SEAM = re.compile(
    r'<ctxfs-earlier transcript="(/transcripts/[^"\n]{1,200})" turns="(\d{1,9})" check="(\w+)">'
)
_OPEN, _CLOSE = "<ctxfs-summary>", "</ctxfs-summary>"


@dataclass(frozen=True)
class Seam:
    path: str
    turns: int
    """How many of the transcript's turns were cut."""
    index: int
    """Of the message that marks it."""
    check: str
    """Tells the turns that were cut from those of another transcript with the same name."""


def marker(path: str, cut: Sequence[str], words: str) -> str:
    """`cut` holds the keys of the turns that were cut."""
    fields = f'transcript="{path}" turns="{len(cut)}" check="{_check(cut)}"'
    return f"<ctxfs-earlier {fields}>{_inert(words)}</ctxfs-earlier>"


def is_of(cut: Seam, turns: Sequence[str]) -> bool:
    """Whether a transcript with these keys starts with the turns that were cut."""
    return _check(turns[: cut.turns]) == cut.check


def _check(keys: Sequence[str]) -> str:
    return digest("".join(keys))[:6]


def find(messages: Sequence[Message]) -> Seam | None:
    """Only before the first turn: further on, it is text that someone quotes."""
    for index, message in enumerate(messages):
        if message.is_turn:
            break
        for entry in message.entries:
            if entry.kind == "host" and (match := _SEAM.match(entry.text)):
                return Seam(match[1], int(match[2]), index, match[3])
    return None


def summary_in(messages: Sequence[Message], cut: Seam) -> str:
    """The summary that came with the cut: from the prompt, or else from the mark itself."""
    prompts = (e.text for m in messages[: cut.index] for e in m.entries if e.kind == "system")
    blocks = (text.rpartition(_OPEN)[2].partition(_CLOSE)[0] for text in prompts if _OPEN in text)
    return next(blocks, "\n".join(entry.text for entry in messages[cut.index].entries))


def removed(messages: Sequence[Message], cut: Seam) -> list[Message]:
    """The history without what compaction added. A message that held only that is left empty."""
    opening = [_without_summary(message) for message in messages[: cut.index]]
    return [*opening, Message(None, ()), *messages[cut.index + 1 :]]


def _without_summary(message: Message) -> Message:
    if not any(entry.kind == "system" and _OPEN in entry.text for entry in message.entries):
        return message
    prompts = (without_summary(entry.text) for entry in message.entries)
    entries = tuple(Entry("system", prompt) for prompt in prompts if prompt.strip())
    return Message(message.raw if entries else None, entries)


def summary_block(summary: str) -> str:
    return f"{_OPEN}\n{_inert(summary)}\n{_CLOSE}"


def without_summary(prompt: str) -> str:
    """Only the last: one before it is the caller's own text."""
    before, opened, rest = prompt.rpartition(_OPEN)
    _, closed, after = rest.partition(_CLOSE)
    return before.removesuffix("\n\n") + after if opened and closed else prompt


def _inert(text: str) -> str:
    """A summary quotes stored text, which must not be able to close the block around it."""
    return text.replace("<ctxfs-", "<\\ctxfs-").replace("</ctxfs-", "<\\/ctxfs-")
