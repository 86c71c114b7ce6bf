"""What compaction leaves where it cut a history, so that the rest is known when it comes back."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ..messages import Entry, Message

_SEAM = re.compile(r'<ctxfs-earlier transcript="(/transcripts/[^"\n]{1,200})" turns="(\d{1,9})">')
_OPEN, _CLOSE = "<ctxfs-summary>", "</ctxfs-summary>"


@dataclass(frozen=True)
class Seam:
    path: str
    turns: int
    """How many of the transcript's turns were cut."""
    index: int
    """Of the message that marks it."""


def marker(path: str, turns: int, words: str) -> str:
    return f'<ctxfs-earlier transcript="{path}" turns="{turns}">{_inert(words)}</ctxfs-earlier>'


def find(messages: Sequence[Message]) -> Seam | None:
    """Only before the first turn: further on, it is text that someone quotes."""
    for index, message in enumerate(messages):
        if message.is_turn:
            break
        for entry in message.entries:
            if entry.kind == "host" and (match := _SEAM.match(entry.text)):
                return Seam(match[1], int(match[2]), index)
    return None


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
    """Only the last: one before it is all that is left of a transcript that was removed."""
    before, opened, rest = prompt.rpartition(_OPEN)
    _, closed, after = rest.partition(_CLOSE)
    return before.removesuffix("\n\n") + after if opened and closed else prompt


def _inert(text: str) -> str:
    """A summary quotes stored text, which must not be able to close the block around it."""
    return text.replace("<ctxfs-", "<\\ctxfs-").replace("</ctxfs-", "<\\/ctxfs-")
