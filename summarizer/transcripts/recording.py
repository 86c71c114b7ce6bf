"""Stores what is new in a history. Nothing stored is ever changed: a different past is a fork."""

import dataclasses
import itertools
import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from ...storage.search import shelf
from ...storage.store import File, Store
from ..messages import Entry, Message
from . import carrying, journal, names, revisions, seam
from .alignment import Alignment, align
from .journal import Keys


@dataclass(frozen=True)
class Recorded:
    file: File
    numbers: Sequence[int | None] = ()
    """For each message given, its turn in the transcript. None if it is no turn."""
    reach: int | None = None
    """How many turns are this history's, if the transcript goes on: the rest may be another's."""
    cut: seam.Seam | None = None
    forked_from: File | None = None
    undecodable: bool = False
    missing: bool = False
    """The history was cut from a transcript that this workspace lacks."""


@dataclass(frozen=True)
class _Match:
    file: File
    known: Keys
    alignment: Alignment
    grown_by: int = 0
    rewritten: Sequence[int] = ()

    @property
    def at_end(self) -> bool:
        return self.alignment.end == len(self.known.turns)


def record(
    store: Store, messages: Sequence[Message], session: str | None = None, notes: str = ""
) -> Recorded:
    session = (session or "").strip()
    cut = seam.find(messages)
    if cut and not _holds(store, cut):
        restarted = carrying.restarted(messages, cut)
        return _resumed(_record(store, restarted, session or cut.path, notes, None), cut)
    return _record(store, messages, session, notes, cut)


def _record(
    store: Store, messages: Sequence[Message], session: str, notes: str, cut: seam.Seam | None
) -> Recorded:
    noted = [Message(None, (Entry("notes", notes),))] if notes else []
    sent = [*(seam.removed(messages, cut) if cut else messages), *noted]
    keys = [journal.key_of(message.entries) for message in sent]
    path = _path(session, cut, sent, keys)
    with store.writing():
        family = names.family(store, path) if messages else []
        if not family and not cut:
            family = [store.find(path) or journal.create(store, path)]
        source = store.get(cut.path) if cut else family[0]
        best, has_news = _best(store, family, source, messages, keys, cut)
        is_own = best.file in family
        forks = not is_own or (not best.at_end and (has_news or bool(notes)))
        match = _fork(store, best, path) if forks else best
        numbers = _numbers(sent, match.alignment)
        rows = zip(sent, keys, numbers, strict=True)
        file = _add(store, match, (row for row in rows if row[0].entries or row[0].raw))
    shelf.keep_up(store)
    reach = None if match.at_end else match.alignment.end
    differs_from = best.file if is_own else next(iter(family), None)
    return Recorded(file, numbers[: len(messages)], reach, cut, differs_from if forks else None)


def add_aliases(store: Store, file: File, aliases: Mapping[str, str]) -> None:
    """Notes the keys of turns that compaction shortened, each with the key of its original."""
    with store.writing():
        store.set_memo(file, "aliases", json.dumps({**aliases_of(store, file), **aliases}))


def aliases_of(store: Store, file: File) -> dict[str, str]:
    return json.loads(store.memo(file, "aliases") or "{}")


def _holds(store: Store, cut: seam.Seam) -> bool:
    file = store.find(cut.path) if names.path_of(cut.path) == cut.path else None
    return file is not None and seam.is_of(cut, journal.keys(store, file).turns)


def _resumed(recorded: Recorded, cut: seam.Seam) -> Recorded:
    """With the cut where it now falls. Its turns are here after all if the rest follows them."""
    kept = (number for number in recorded.numbers[cut.index + 1 :] if number is not None)
    moved = dataclasses.replace(cut, path=recorded.file.path, turns=next(kept, 1))
    return dataclasses.replace(recorded, cut=moved, missing=recorded.numbers[cut.index] is not None)


def _path(
    session: str, cut: seam.Seam | None, messages: Sequence[Message], keys: Sequence[str]
) -> str:
    if cut and (not session or names.are_kin(names.path_of(session), cut.path)):
        return cut.path
    if session:
        return names.path_of(session)
    first = next((n for n, message in enumerate(messages) if message.is_turn), len(messages) - 1)
    return names.path_of(names.made_up(journal.title_of([messages[first]]), keys[first]))


def _best(
    store: Store,
    family: Sequence[File],
    source: File,
    messages: Sequence[Message],
    keys: Sequence[str],
    cut: seam.Seam | None,
) -> tuple[_Match, bool]:
    """The family's closest transcript, or else the cut's `source`; and whether it lacks turns."""
    past = [f for f in family if not cut or seam.is_of(cut, journal.keys(store, f).turns)]
    start = cut.turns if cut else 0
    inherited = aliases_of(store, source) if cut else {}
    matches = [_match(store, file, messages, keys, start, inherited) for file in past or [source]]
    best = max(matches, key=lambda m: (len(m.alignment.numbers), m.at_end))
    turns = [(m, key) for m, key in zip(messages, keys, strict=False) if m.is_turn]
    if (has_news := len(best.alignment.numbers) < len(turns)) and past and not best.at_end:
        revised = (_revised(store, match, turns, start) for match in reversed(matches))
        best = next(filter(None, revised), best)
    return best, has_news


def _match(
    store: Store,
    file: File,
    messages: Sequence[Message],
    keys: Sequence[str],
    start: int,
    inherited: Mapping[str, str],
) -> _Match:
    known = journal.keys(store, file)
    if not messages:  # notes alone go to the end
        return _Match(file, known, Alignment([], len(known.turns)))
    aliases = {**inherited, **aliases_of(store, file)}
    turns = [n for n, message in enumerate(messages) if message.is_turn]
    alignment = align([aliases.get(keys[n], keys[n]) for n in turns], known.turns, start)
    following = turns[len(alignment.numbers) :]
    if following and alignment.end == len(known.turns) - 1:
        # Hosts save a turn while its tools run, and callers add blocks to their last message.
        entries = messages[following[0]].entries
        for size in range(1, len(entries)):
            if journal.key_of(entries[:size]) == known.turns[-1]:
                whole = Alignment([*alignment.numbers, alignment.end], len(known.turns))
                return _Match(file, known, whole, len(entries) - size)
    return _Match(file, known, alignment)


def _revised(
    store: Store, match: _Match, turns: Sequence[tuple[Message, str]], start: int
) -> _Match | None:
    """The match, if the history is this fork with some turns rewritten and some added."""
    if not names.is_fork(match.file.path):
        return None
    stored, aliases = match.known.turns, aliases_of(store, match.file)
    sent = [(message, aliases.get(key, key)) for message, key in turns]
    if not (changed := revisions.rewritten(store, match.file, sent, stored, start)):
        return None
    whole = Alignment([*range(start, len(stored))], len(stored))
    return _Match(match.file, match.known, whole, rewritten=changed)


def _fork(store: Store, match: _Match, path: str) -> _Match:
    end = match.alignment.end
    shared = journal.before(end, journal.load(store, match.file)) if end else ()
    file = journal.create(store, names.next_fork(store, path), shared, match.file)
    add_aliases(store, file, aliases_of(store, match.file))
    known = journal.keys(store, file)
    # A turn that was rewritten after the point of the fork is copied in its earlier form.
    stale = [n for n, key in enumerate(known.turns) if key != match.known.turns[n]]
    return _Match(file, known, match.alignment, rewritten=stale)


def _numbers(messages: Sequence[Message], alignment: Alignment) -> list[int | None]:
    numbers = itertools.chain(alignment.numbers, itertools.count(alignment.end))
    return [next(numbers) if message.is_turn else None for message in messages]


def _add(store: Store, match: _Match, sent: Iterable[tuple[Message, str, int | None]]) -> File:
    """Appends the new turns, and whatever else the transcript lacks."""
    file, end = match.file, match.alignment.end
    turns, others = [*match.known.turns], [*match.known.others]
    unmatched, revised = Counter(others), match.known.revisions
    new: list[Message] = []
    for message, key, number in sent:
        if number is None:
            if message.is_turn:  # another program's summary, in place of the turns that it dropped
                message = Message(
                    message.raw, tuple(Entry("host", e.text) for e in message.entries)
                )
                key = journal.key_of(message.entries)
            unmatched[key] -= 1
            # After a new turn it is new too, even if the host has said the same before.
            if unmatched[key] < 0 or (len(turns) > end and message.raw is not None):
                others.append(key)
                new.append(message)
        elif number >= end:
            turns.append(key)
            new.append(message)
        elif number == end - 1 and match.grown_by:
            turns[-1] = key
            file = journal.append(store, file, [message], match.grown_by)
        elif number in match.rewritten:
            turns[number], revised = key, revised + 1
            file = journal.append(store, file, [message], revises=number)
    if (known := Keys(turns, others, revised)) != match.known:
        file = journal.append(store, file, new)
        journal.remember_keys(store, file, known)
    return file
