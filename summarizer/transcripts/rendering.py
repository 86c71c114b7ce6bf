"""Entries as the lines of a transcript: a one-line header, then the text in full."""

import re
import typing
from collections.abc import Mapping, Sequence
from typing import Any

from ...storage.text import encodable, one_line, undecorated
from ..formats.values import dump
from ..messages import Entry, Kind, Message
from . import wording

_HEADER = re.compile(rf"\W*##\s+(?:{'|'.join(typing.get_args(Kind))})\b", re.IGNORECASE)
# A data URL, or the way that PNG, JPEG, GIF and WebP begin.
_IMAGE_DATA = re.compile(r"(?:;base64,|iVBORw0KGgo|/9j/|R0lGOD|UklGR)[A-Za-z0-9+/\\]{200,}=*")
_SUBJECTS = ("file_path", "filePath", "path", "command", "cmd", "pattern", "query", "url")
_SUBJECT_WIDTH = 100


def failed_calls(messages: Sequence[Message]) -> set[int]:
    """The `id` of each call whose result is among the messages, and failed."""
    calls: dict[str, Entry] = {}
    failed: set[int] = set()
    for entry in (entry for message in messages for entry in message.entries):
        if entry.kind == "call":
            calls[entry.call_id] = entry
        elif entry.kind == "result" and (call := calls.pop(entry.call_id, None)) and entry.failed:
            failed.add(id(call))
    return failed


def render(entry: Entry, failed: bool, rewritten: bool = False) -> str:
    """Whole lines. Line `n` of the entry's text is the `n`th after the header."""
    about = _subject(entry.arguments) if entry.kind == "call" else entry.label
    header = f"## {entry.kind} {one_line(entry.tool, _SUBJECT_WIDTH)}".rstrip()
    header += f": {one_line(about, _SUBJECT_WIDTH)}" if about.strip() else ""
    header += wording.REWRITTEN if rewritten else ""
    header += wording.FAILED if failed else ""
    text = _arguments(entry.arguments) if entry.kind == "call" else entry.text
    text = _defused(_IMAGE_DATA.sub(wording.IMAGE_DATA, encodable(text)))
    return f"{header}\n{text}" + ("\n" if text and not text.endswith("\n") else "")


def _subject(arguments: Mapping[str, Any]) -> str:
    given = [arguments.get(name) for name in _SUBJECTS] + list(arguments.values())
    words = next((value for value in given if value and isinstance(value, str)), "")
    return words.replace(wording.FAILED.strip(), "")


def _arguments(arguments: Mapping[str, Any]) -> str:
    return "\n".join(_argument(name, value) for name, value in arguments.items())


def _argument(name: str, value: object) -> str:
    text = value if isinstance(value, str) else dump(value)
    return f"{name}:\n{text}" if "\n" in text else f"{name}: {text}"


def _defused(text: str) -> str:
    """A backslash before each line that would pass for a header, however it is then shown."""
    if "##" not in undecorated(text):
        return text
    return "\n".join(
        f"\\{line}" if "#" in line and _HEADER.match(undecorated(line).lstrip()[:200]) else line
        for line in text.split("\n")
    )
