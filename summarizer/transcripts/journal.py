"""A transcript in the store: its text, and beside it one JSON line for each message.

That line holds the original and says where its entries are in the text, so nothing is ever parsed
back out of stored text, and a later change to a reader cannot shift a citation.
"""

import dataclasses
import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from ...storage.content import Content
from ...storage.pages import Stream
from ...storage.store import File, Store
from ...storage.text import one_line, split_lines
from ..formats.values import digest
from ..messages import Cited, Entry, Message
from . import rendering

_TITLE_WIDTH = 80
_FEWEST_TITLE_WORDS = 3  # fewer is a greeting


class Place(NamedTuple):
    """An entry, with its lines in place of its text."""

    number: int
    """Among its message's entries."""
    header: int
    last: int
    fields: dict[str, Any]


@dataclass(frozen=True)
class Stored:
    raw: Any
    key: str
    is_turn: bool
    grown: bool
    """It is the turn before it again, with more entries. Only those are listed."""
    entries: list[Place]
    revises: int | None = None
    """The number of the turn whose place it takes."""

    @property
    def is_new_turn(self) -> bool:
        return self.is_turn and not self.grown and self.revises is None


@dataclass
class Keys:
    """Enough to tell which of a history's messages are stored already."""

    turns: list[str]
    others: list[str]
    revisions: int = 0


def key_of(entries: Sequence[Entry]) -> str:
    """What a message says, not how it is wrapped: callers move `cache_control` on every turn."""
    said = (
        f"{e.kind}\0{e.call_id}\0{e.text}\0"
        + (json.dumps([e.tool, e.arguments], sort_keys=True) if e.kind == "call" else "")
        for e in entries
    )
    return digest("\0".join(said))


def create(store: Store, path: str, earlier: Sequence[Stored] = (), of: File | None = None) -> File:
    """An empty transcript, or one that starts with the `earlier` messages `of` another."""
    file = store.write(path, Content(""), of.title if of and earlier else "")
    last = max((entry.last for message in earlier for entry in message.entries), default=0)
    lines = split_lines(store.text(of))[:last] if of else []
    return store.append(file, "".join(f"{line}\n" for line in lines), _encoded(earlier))


def append(
    store: Store,
    file: File,
    messages: Sequence[Message],
    grown_by: int = 0,
    revises: int | None = None,
) -> File:
    """Either option makes the one message a stored turn again: with more entries, or rewritten."""
    failed = rendering.failed_calls(messages)
    line = file.lines + 1
    texts: list[str] = []
    added: list[Stored] = []
    for message in messages:
        places: list[Place] = []
        for index, entry in list(enumerate(message.entries))[-grown_by:]:
            if entry.text or entry.kind in ("call", "result"):
                has_failed = entry.failed or id(entry) in failed
                texts.append(rendering.render(entry, has_failed, rewritten=revises is not None))
                following = line + texts[-1].count("\n")
                places.append(Place(index, line, following - 1, _fields(entry)))
                line = following
        key = key_of(message.entries)
        added.append(Stored(message.raw, key, message.is_turn, grown_by > 0, places, revises))
    return _titled(store, store.append(file, "".join(texts), _encoded(added)), messages)


def load(store: Store, file: File) -> list[Stored]:
    """Every message, in the order in which it was stored."""
    records = map(json.loads, store.stream(file, Stream.MESSAGES).splitlines())
    return [Stored(entries=[Place(*place) for place in r.pop("entries")], **r) for r in records]


def before(turn: int | None, messages: Sequence[Stored]) -> Sequence[Stored]:
    """Those before the turn of that number, counted from 0. All of them for None."""
    starts = [n for n, message in enumerate(messages) if message.is_new_turn]
    return messages if turn is None or turn >= len(starts) else messages[: starts[turn]]


def current(messages: Sequence[Stored]) -> list[Stored]:
    """The history as it was last sent: each turn once, in its latest form with all its entries."""
    history: list[Stored] = []
    turns: list[int] = []
    for message in messages:
        if message.revises is not None:
            history[turns[message.revises]] = dataclasses.replace(message, revises=None)
        elif message.grown:
            entries = history[turns[-1]].entries + message.entries
            history[turns[-1]] = dataclasses.replace(message, grown=False, entries=entries)
        else:
            turns += [len(history)] if message.is_turn else []
            history.append(message)
    return history


def by_turn(messages: Sequence[Stored]) -> list[Stored]:
    return [message for message in current(messages) if message.is_turn]


def cited(store: Store, file: File, messages: Sequence[Stored]) -> list[Cited]:
    lines = split_lines(store.text(file))
    entries: list[Cited] = []
    for _, header, last, fields in (place for message in messages for place in message.entries):
        text = "" if fields["kind"] == "call" else "\n".join(lines[header:last])
        entries.append(Cited(Entry(text=text, **fields), header))
    return entries


def keys(store: Store, file: File) -> Keys:
    if remembered := store.memo(file, "keys"):
        return Keys(**json.loads(remembered))
    messages = load(store, file)
    turns = [message.key for message in by_turn(messages)]
    others = [message.key for message in messages if not message.is_turn]
    return Keys(turns, others, sum(message.revises is not None for message in messages))


def remember_keys(store: Store, file: File, known: Keys | None) -> None:
    """None forgets them: they are then read from the messages when next needed."""
    store.set_memo(file, "keys", json.dumps(vars(known)) if known else "")


def _fields(entry: Entry) -> dict[str, Any]:
    names = ("kind", "tool", "call_id", "arguments", "failed", "label")
    return {name: value for name in names if (value := getattr(entry, name))}


def _encoded(messages: Sequence[Stored]) -> bytes:
    lines = (json.dumps(vars(m), ensure_ascii=False, separators=(",", ":")) for m in messages)
    return "".join(f"{line}\n" for line in lines).encode(errors="surrogatepass")


def _titled(store: Store, file: File, messages: Sequence[Message]) -> File:
    """A hook may record a conversation before it has a subject, so the title can come later."""
    if _tells_subject(file.title) or not (title := title_of(messages)):
        return file
    if file.title and not _tells_subject(title):
        return file
    return store.set_title(file, title)


def title_of(messages: Sequence[Message]) -> str:
    said = (e.text for m in messages for e in m.entries if e.kind in ("user", "notes"))
    titles = [one_line(text.lstrip("# \n"), _TITLE_WIDTH) for text in said]
    return next(filter(_tells_subject, titles), titles[0] if titles else "")


def _tells_subject(title: str) -> bool:
    return len(title.split()) >= _FEWEST_TITLE_WORDS or not title.isascii()
