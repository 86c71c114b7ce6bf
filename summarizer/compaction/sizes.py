"""How many tokens messages take in a window."""

from ...storage import tokens
from ..formats.values import dump
from ..messages import Entry, Message

# What providers add around the text: role marks, and for tools an id and some framing.
_PER_MESSAGE = 4
_PER_TOOL_ENTRY = 12
_PER_ATTACHMENT = 1500  # a full-size image
_LONGEST_COUNTED = 400_000  # characters; more fills most windows, so an estimate will do
_MOST_REMEMBERED = 200_000

# Every turn brings the whole history again. Keyed by hash, so that no text is held on to.
_counts: dict[tuple[int, int], int] = {}


def of_text(text: str) -> int:
    key = (len(text), hash(text))
    if (known := _counts.get(key)) is None:
        if len(_counts) >= _MOST_REMEMBERED:
            _counts.clear()
        known = tokens.count(text) if len(text) <= _LONGEST_COUNTED else tokens.estimate(text)
        _counts[key] = known
    return known


def of_message(message: Message) -> int:
    return _PER_MESSAGE + sum(map(_of_entry, message.entries))


def _of_entry(entry: Entry) -> int:
    size = of_text(dump([entry.tool, entry.arguments]) if entry.kind == "call" else entry.text)
    framing = _PER_TOOL_ENTRY if entry.kind in ("call", "result") else 0
    return size + framing + entry.attachments * _PER_ATTACHMENT
