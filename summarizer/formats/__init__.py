"""Every provider's and host's messages, read into the one model.

A format is a function that gives the entries of one record, or None if the record is not its own.
"""

import json
from collections.abc import Callable, Sequence
from typing import Any

from ...storage.errors import CtxfsError
from ...storage.text import one_line
from ..messages import Entry, Message
from . import (
    anthropic,
    claude_code,
    codex,
    gemini,
    langchain,
    openai_chat,
    openai_responses,
    opencode,
    plain,
    wording,
)
from .context import Context
from .values import Record, as_json, items, parsed, record

Format = Callable[[Record, Context], list[Entry] | None]

# The first format that claims a record reads it.
FORMATS: dict[str, Format] = {
    "claude-code": claude_code.read,
    "codex": codex.read,
    "gemini": gemini.read,
    "opencode": opencode.read,
    "anthropic": anthropic.read,
    "openai-chat": openai_chat.read,
    "openai-responses": openai_responses.read,
    "langchain": langchain.read,
}
HOSTS = frozenset({"claude-code", "codex", "gemini", "opencode"})


def read_messages(value: object) -> list[Message]:
    """From a list, an object with `messages`, or any text that `read_file` takes."""
    return read_file(value) if isinstance(value, str) else _required(_unpacked(value), Context())


def read_file(text: str, context: Context | None = None) -> list[Message]:
    """From JSON, JSON Lines or `User:` and `Assistant:` lines."""
    text = _unwrapped(text)
    context = context or Context()
    if not text.lstrip().startswith(("{", "[")):
        return _required(plain.records(text), context)
    try:
        value = json.loads(text)
    except RecursionError:
        raise CtxfsError(wording.TOO_DEEP) from None
    except ValueError as error:
        is_lines = record(parsed(text.lstrip().partition("\n")[0]))
        if records := _lines(text) if is_lines else plain.records(text):
            return _required(records, context)
        raise CtxfsError(wording.not_json(error)) from None
    return _required(_unpacked(value), context)


def read_more(text: str, context: Context) -> list[Message]:
    """From the lines that a host added to a file since it was read with this `context`."""
    return _read(_lines(text), context)


def _unwrapped(text: str) -> str:
    """Without a byte order mark, or the code fence that a model puts around JSON."""
    text = text.removeprefix("\ufeff")
    if text.startswith("```") and text.rstrip().endswith("```"):
        return text.partition("\n")[2].rstrip().removesuffix("```")
    return text if "\n" in text else text.replace("\r", "\n")


def _unpacked(value: object) -> list[Any]:
    value = as_json(value)
    fields = record(value)
    if not (listed := items(fields.get("messages", fields.get("input")))):
        return [fields] if fields and "messages" not in fields else items(value)
    system = fields.get("system") or fields.get("instructions")
    return ([{"role": "system", "content": system}] if system else []) + listed


def _lines(text: str) -> list[Any]:
    """A damaged line stays as text. A damaged last line is still being written, and is left."""
    *whole, last = text.split("\n")
    records = [record(parsed(line)) or line for line in whole if line.strip()]
    return [*records, final] if (final := record(parsed(last))) else records


def _required(records: Sequence[Any], context: Context) -> list[Message]:
    if messages := _read(records, context):
        return messages
    raise CtxfsError(wording.NO_MESSAGES)


def _read(records: Sequence[Any], context: Context) -> list[Message]:
    messages: list[Message] = []
    unknown: list[int] = []
    for n, raw in enumerate(records):
        if (message := _message(raw, context)) is None:
            unknown.append(n)
            messages += [Message(raw, (Entry("host", raw),))] if isinstance(raw, str) else []
        elif message.entries or message.format not in HOSTS:
            messages.append(message)
    # Hosts add new kinds of bookkeeping with every release; a provider's list holds none.
    if unknown and not context.from_host:
        # Its values stay out of the message, which may be logged: they may be keys.
        fields = one_line(", ".join(record(records[unknown[0]])), 60)
        raise CtxfsError(wording.not_a_message(unknown[0] + 1, fields))
    return messages


def _message(raw: object, context: Context) -> Message | None:
    for name, read in FORMATS.items():
        if (entries := read(record(raw), context)) is not None:
            context.from_host |= name in HOSTS
            return Message(raw, tuple(map(context.link, entries)), name)
    return None
