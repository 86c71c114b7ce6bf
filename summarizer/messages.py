"""The one message model. Every provider's and host's format is read into it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

Kind = Literal[
    "system",  # the system or developer prompt
    "user",  # words that the user typed, and nothing else
    "assistant",
    "thinking",
    "call",  # a tool call
    "result",  # a tool's output, whichever role it was sent in
    "host",  # markup, reminders, expanded commands and earlier summaries that a host added
    "notes",  # the calling model's own account
]

Slot = tuple[str | int, ...]
"""The keys and indexes that lead to a place in a message's JSON."""


@dataclass(frozen=True)
class Entry:
    """One thing said or done. It has one header in the transcript."""

    kind: Kind
    text: str = ""
    tool: str = ""
    """Of a call and of its result."""
    call_id: str = ""
    arguments: Mapping[str, Any] = field(default_factory=dict[str, Any])
    failed: bool = False
    """Of a result that the format, or its exit status, marks as an error."""
    label: str = ""
    """What a host's text is, where its header should say so."""
    attachments: int = 0
    """How many images and other media the text only names."""
    slots: tuple[Slot, ...] = field(default=(), compare=False)
    """Where the text or the arguments lie, if compaction may replace them."""


@dataclass(frozen=True)
class Message:
    raw: Any
    """The JSON value that it was read from, unchanged."""
    entries: tuple[Entry, ...]
    format: str = ""
    """The name of the format that it was read as."""

    @property
    def is_turn(self) -> bool:
        """False for prompts, reminders and notes, which come and go in one same conversation."""
        return any(entry.kind not in ("system", "host", "notes") for entry in self.entries)


@dataclass(frozen=True)
class Cited:
    """An entry and its place in a transcript."""

    entry: Entry
    line: int
    """The line of its header. Line `n` of its text, counted from 1, is line `line + n`."""
