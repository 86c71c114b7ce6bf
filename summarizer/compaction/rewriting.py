"""Replaces texts inside a message, in its own format. Everything around them stays as it was."""

import dataclasses
import functools
import itertools
import json
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from ..formats import blocks
from ..formats.values import dump, items, parsed, record
from ..messages import Entry, Message, Slot
from . import wording

# A list or an object moves whole if this many characters would stay once its strings had moved.
_MOST_LEFT = 600
# No more than a pointer has, so that a value weighs the same before and after a string moves.
_LEFT_OF_STRING = 80
# More than a tool has parameters: the arguments are then data, and move as one.
_MOST_ARGUMENTS = 50

_WRITTEN_OBJECT = re.compile(r"(?:<tool_call>|Action Input:)\s*(?=\{)")


@dataclass(frozen=True)
class Piece:
    """A text that may be replaced: an entry's own, or one value among a call's arguments."""

    index: int
    """Of its entry in the message."""
    name: str
    """The same before and after any piece of the message is replaced."""
    entry: Entry
    value: Any
    """A string, or a list or an object that moves whole."""

    @functools.cached_property
    def text(self) -> str:
        return self.value if isinstance(self.value, str) else dump(self.value)


def pieces(message: Message) -> Iterator[Piece]:
    for n, entry in enumerate(message.entries):
        if entry.slots and entry.kind != "system":
            values = _values(entry.arguments) if entry.kind == "call" else [entry.text]
            yield from (Piece(n, f"{n}.{m}", entry, value) for m, value in enumerate(values))


def rewritten(message: Message, texts: Mapping[str, str]) -> Message:
    """The message with new texts for the pieces of these names."""
    changes = [p for p in pieces(message) if texts.get(p.name, p.text) != p.text]
    raw, entries = message.raw, list(message.entries)
    # Longest first: where a call is written as text, one argument may be part of another.
    for piece in sorted(changes, key=lambda piece: -len(piece.text)):
        n, old, new = piece.index, piece.value, _shaped(texts[piece.name], piece.value)
        if piece.entry.kind == "call":
            swap, fields = _in_arguments, {"arguments": _swapped(entries[n].arguments, old, new)}
        else:
            swap, fields = _in_content, {"text": new}
        entries[n] = dataclasses.replace(entries[n], **fields)
        for slot in piece.entry.slots:
            raw = changed_at(raw, slot, functools.partial(swap, old=old, new=new))
    return dataclasses.replace(message, raw=raw, entries=tuple(entries)) if changes else message


def changed_at(value: Any, slot: Slot, change: Callable[[Any], Any]) -> Any:
    """A copy that differs only at the slot."""
    if not slot:
        return change(value)
    copy = value.copy()
    copy[slot[0]] = changed_at(value[slot[0]], slot[1:], change)
    return copy


def _values(arguments: Mapping[str, Any]) -> Iterator[Any]:
    if len(arguments) > _MOST_ARGUMENTS:
        yield arguments
        return
    for value in arguments.values():
        yield from [value] if _left_of(value) > _MOST_LEFT else _strings(value)


def _left_of(value: Any) -> int:
    if inner := items(value) or [*itertools.chain(*record(value).items())]:
        return sum(_left_of(item) + 1 for item in inner)
    return min(len(str(value)), _LEFT_OF_STRING)


def _shaped(text: str, like: Any) -> Any:
    """A list stays a list and an object an object, as providers require of some arguments."""
    if isinstance(like, str):
        return text
    return [text] if isinstance(like, list) else {wording.MOVED_KEY: text}


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    for item in items(value) or record(value).values():
        yield from _strings(item)


def _swapped(value: Any, old: Any, new: Any) -> Any:
    if value == old:
        return new
    if fields := record(value):
        return {name: _swapped(item, old, new) for name, item in fields.items()}
    return [_swapped(item, old, new) for item in items(value)] or value


def _in_arguments(value: Any, old: Any, new: Any) -> Any:
    """Arguments are an object, its JSON text, or written out among an assistant's words."""
    if (swapped := _swapped(value, old, new)) != value:
        return swapped
    text = blocks.text_of(value) or ""
    if arguments := record(parsed(text)):
        return _with_text(value, dump(_swapped(arguments, old, new)))
    if not isinstance(old, str):
        return _with_text(value, _in_written_json(text, old, new))
    for spell in (str, dump, json.dumps):
        if spell(old) in text:
            return _with_text(value, text.replace(spell(old), spell(new)))
    return value


def _in_written_json(text: str, old: Any, new: Any) -> str:
    """Parsed, since a model spaces its JSON in any way."""
    at = 0
    while opening := _WRITTEN_OBJECT.search(text, at):
        try:
            call, at = json.JSONDecoder().raw_decode(text, opening.end())
        except (ValueError, RecursionError):
            at = opening.end()
            continue
        if (swapped := _swapped(call, old, new)) != call:
            return text[: opening.end()] + dump(swapped) + text[at:]
    return text


def _in_content(value: Any, old: str, new: str) -> Any:
    if (text := blocks.text_of(value)) is not None:
        return _with_text(value, text.replace(old, new))
    if not (content := items(value)):
        return new
    first = next((b for b in content if blocks.text_of(b) is not None), {"type": "text"})
    return [_with_text(first, new), *filter(_is_not_text, content)]


def _is_not_text(block: Any) -> bool:
    """Media, and references that load a tool. A document of plain text is part of the text."""
    fields = record(block)
    is_media = blocks.media_type(block) and record(fields.get("source")).get("type") != "text"
    return bool(is_media) or fields.get("type") == "tool_reference"


def _with_text(block: Any, text: str) -> Any:
    return text if isinstance(block, str) else {**block, "text": text}
