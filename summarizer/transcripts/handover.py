"""The reply of `summarize_transcript`: which transcript is meant, and what stands around it."""

import datetime
import time
from collections.abc import Sequence
from pathlib import Path

from ...storage import tokens
from ...storage.errors import CtxfsError
from ...storage.store import File, Store
from .. import defaults
from ..formats import read_messages
from ..summary import Writer
from . import catalogue, journal, names, wording
from .following import follow
from .recording import Recorded, record
from .summaries import summary_of

_RECENT_SECONDS = 24 * 3600
# In a shorter reply the summary needs the room more than the hint does.
_FEWEST_TOKENS_FOR_HINT = 800
_MOST_FORKS_NAMED = 3


def summarize_transcript(
    store: Store,
    *,
    messages: object = None,
    file: Path | None = None,
    session: str | None = None,
    notes: str | None = None,
    max_tokens: int = defaults.SUMMARY_TOKENS,
    writer: Writer | None = None,
) -> str:
    """Stores what is given, then summarises it. The whole reply has at most `max_tokens`."""
    notes, session = (notes or "").strip(), (session or "").strip()
    if messages in ("", []) and (file or notes or session):
        messages = None  # models fill in every argument
    if messages is not None and file:
        raise CtxfsError(wording.BOTH_SOURCES)
    if messages is not None:
        found = record(store, read_messages(messages), session, notes)
    elif file:
        found = follow(store, file, session)
        found = record(store, [], found.file.path, notes) if notes else found
    elif notes:
        found = record(store, [], session, notes)
        if not journal.keys(store, found.file).turns:
            return _notes_reply(store, found.file, max_tokens)
    elif session:
        found = Recorded(catalogue.named(store, session))
    elif len(candidates := _candidates(store)) == 1:
        found = Recorded(candidates[0])
    else:
        return _choice(candidates, max_tokens)
    return _reply(store, found, max_tokens, writer, by_name=messages is None and not file)


def _reply(
    store: Store, found: Recorded, max_tokens: int, writer: Writer | None, by_name: bool
) -> str:
    file = found.file
    head = [wording.SUMMARY_OF.format(path=file.path)]
    if found.forked_from:
        head += [wording.FORKED.format(path=found.forked_from.path)]
    if found.undecodable:
        head += [wording.UNDECODABLE]
    if by_name and (forks := names.family(store, file.path)[1:]):
        head += [wording.has_forks([names.session_of(f.path) for f in forks[-_MOST_FORKS_NAMED:]])]
    foot = [wording.MORE] if max_tokens >= _FEWEST_TOKENS_FOR_HINT else []
    summary = summary_of(store, file, _room([*head, *foot], max_tokens), writer, found.reach)
    return _within([*head, summary, *foot], max_tokens)


def _notes_reply(store: Store, file: File, max_tokens: int) -> str:
    head, foot = wording.NOTES_SAVED.format(path=file.path), wording.RESUME.format(path=file.path)
    if (room := _room([head, foot], max_tokens)) < 0:
        return _within([head], max_tokens)
    return _within([head, summary_of(store, file, room, None), foot], max_tokens)


def _candidates(store: Store) -> list[File]:
    """The transcripts of the last day, or if there are none, the latest."""
    if not (latest := catalogue.recent(store)):
        raise CtxfsError(wording.NOTHING_RECORDED.format(workspace=store.workspace.name))
    return [file for file in latest if time.time() - file.written < _RECENT_SECONDS] or latest


def _choice(files: Sequence[File], max_tokens: int) -> str:
    rows = [
        wording.listed(
            names.session_of(file.path),
            f"{datetime.datetime.fromtimestamp(file.written):%Y-%m-%d %H:%M}",
            file.title,
        )
        for file in files
    ]
    lines = [wording.SEVERAL, *rows]
    while rows and _room(lines, max_tokens) < 0:
        rows.pop()
        lines = [wording.SEVERAL, *rows, wording.UNLISTED.format(count=len(files) - len(rows))]
    return _within(lines, max_tokens)


def _room(lines: Sequence[str], max_tokens: int) -> int:
    return max_tokens - sum(tokens.count(line) + 1 for line in lines)


def _within(lines: Sequence[str], max_tokens: int) -> str:
    text = "\n".join(filter(None, lines))
    return text if tokens.fits(text, max_tokens) else tokens.clip(text, max_tokens - 2) + "…"
