"""Any history as Chat Completions messages, which compaction and a model both take."""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence

from ..compaction import sizes
from ..compaction.rewriting import pieces
from ..formats import markup, read_messages
from ..formats.values import Record, dump
from ..messages import Entry, Message

_BY_MODEL = ("assistant", "thinking", "call")


def converted(messages: Sequence[Message]) -> list[Message]:
    """Every call is followed by its result, as providers require, and all text is kept."""
    entries = [entry for message in messages for entry in message.entries]
    results = _results(entries)
    answered = set(map(id, results.values()))
    raws: list[Record] = []
    for by_model, group in itertools.groupby(entries, lambda entry: entry.kind in _BY_MODEL):
        if by_model:
            raws += _turn(list(group), results, len(raws))
        else:
            raws += [_told(entry) for entry in group if id(entry) not in answered]
    return read_messages(raws)


def said(role: str, text: str) -> Message:
    return read_messages([{"role": role, "content": text}])[0]


def exchange(call_id: str, tool: str, arguments: Mapping[str, object], reply: str) -> list[Message]:
    """A call and its result."""
    call = {"role": "assistant", "content": "", "tool_calls": [_call(call_id, tool, arguments)]}
    return read_messages([call, result(call_id, reply)])


def result(call_id: str, text: str) -> Record:
    return {"role": "tool", "tool_call_id": call_id, "content": text}


def role(message: Message) -> str:
    return message.raw["role"]


def size(messages: Iterable[Message]) -> int:
    """In tokens, as compaction counts them."""
    return sum(map(sizes.of_message, messages))


def prompt_size(messages: Iterable[Message]) -> int:
    return size(message for message in messages if role(message) == "system")


def texts(messages: Iterable[Message]) -> Iterator[str]:
    """All that is said, returned, or passed to a tool."""
    for message in messages:
        yield from (entry.text for entry in message.entries if entry.text)
        yield from arguments_of(message)


def arguments_of(message: Message) -> list[str]:
    return [piece.text for piece in pieces(message) if piece.entry.kind == "call"]


def _results(entries: Sequence[Entry]) -> dict[int, Entry]:
    """By the `id` of their calls, since a history may use one call id many times."""
    waiting: dict[str, list[Entry]] = {}
    results: dict[int, Entry] = {}
    for entry in entries:
        if entry.kind == "call":
            waiting.setdefault(entry.call_id, []).append(entry)
        elif entry.kind == "result" and (calls := waiting.get(entry.call_id)):
            results[id(calls.pop())] = entry
    return results


def _turn(entries: Sequence[Entry], results: Mapping[int, Entry], number: int) -> list[Record]:
    def joined(kind: str) -> str:
        return "\n\n".join(entry.text for entry in entries if entry.kind == kind)

    calls = {f"call_{number}_{n}": e for n, e in enumerate(entries) if e.kind == "call"}
    turn: Record = {"role": "assistant", "content": joined("assistant")}
    if thoughts := joined("thinking").strip():
        turn["reasoning_content"] = thoughts
    if calls:
        turn["tool_calls"] = [_call(name, e.tool, e.arguments) for name, e in calls.items()]
    replies = (result(name, results.get(id(e), Entry("result")).text) for name, e in calls.items())
    return [turn, *replies]


def _call(call_id: str, tool: str, arguments: Mapping[str, object]) -> Record:
    function = {"name": tool, "arguments": dump(arguments)}
    return {"id": call_id, "type": "function", "function": function}


def _told(entry: Entry) -> Record:
    """What is not the user's own words is marked, so that it cannot become a goal or a rule."""
    text = entry.text
    if entry.kind == "result":
        text = f"<tool_response>{text}</tool_response>"
    elif entry.kind not in ("user", "system") and _reads_as_user(text):
        text = f"<system-reminder>{text}</system-reminder>"
    return {"role": "system" if entry.kind == "system" else "user", "content": text}


def _reads_as_user(text: str) -> bool:
    return any(entry.kind == "user" for entry in markup.split(text, ()))
