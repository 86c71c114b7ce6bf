"""Adds an archive to a workspace that may hold files already.

Where one history of a path continues the other, the path ends up with the longer. Where they
differ, the archive's goes beside it as `name~2`, like a fork. So importing again changes nothing.
"""

import itertools
import posixpath
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from ...storage import limits, progress
from ...storage.pages import Stream
from ...storage.search import shelf
from ...storage.store import File, Store
from ...summarizer.transcripts import journal
from ...summarizer.transcripts.recording import add_aliases
from .manifest import Entry, Version
from .unpacking import Archive

_Streams = Mapping[Stream, bytes]


@dataclass(frozen=True)
class Placed:
    wanted: str
    path: str
    is_new: bool
    """False if the workspace held all of it already."""


def merge(store: Store, archive: Archive) -> list[Placed]:
    """Each file arrives whole, in a turn of its own, so that other writers are not kept waiting."""
    reserved = {entry.path for entry in archive.entries}
    placed: list[Placed] = []
    for entry in archive.entries:
        progress.report("Importing", len(placed), len(archive.entries))
        beside = (path for path in _forks(entry.path) if path not in reserved)
        tries = (_place(store, archive, entry, p) for p in itertools.chain([entry.path], beside))
        with store.writing():
            placed.append(next(filter(None, tries)))
    shelf.keep_up(store)
    return placed


def _forks(path: str) -> Iterator[str]:
    stem, extension = posixpath.splitext(path)
    if len(extension) > limits.PATH_CHARACTERS // 2:
        stem, extension = path, ""
    stem = re.sub(r"~\d{1,6}$", "", stem)
    for number in itertools.count(2):
        ending = f"~{number}{extension}"
        yield stem[: limits.PATH_CHARACTERS - len(ending)] + ending


def _place(store: Store, archive: Archive, entry: Entry, path: str) -> Placed | None:
    """None, with nothing written, if the path has another history."""
    held = store.versions(path)
    is_new = len(held) < len(entry.versions)
    for index, file in enumerate(held[: len(entry.versions)]):
        ours = {stream: store.stream(file, stream) for stream in Stream}
        theirs = archive.streams(entry, index)
        if file.newest and _continues(theirs, ours):
            _extend(store, file, ours, theirs)
            _remember(store, file, entry.versions[index], moved=path != entry.path)
            is_new = True
        elif ours != theirs and not (index + 1 == len(entry.versions) and _continues(ours, theirs)):
            return None
    for index, version in list(enumerate(entry.versions))[len(held) :]:
        streams = archive.streams(entry, index)
        file = store.add_version(path, streams, version.title, version.written)
        _remember(store, file, version, moved=path != entry.path)
    return Placed(entry.path, path, is_new)


def _continues(longer: _Streams, shorter: _Streams) -> bool:
    """Whether both are one transcript, and the first has more messages."""
    return 0 < len(shorter[Stream.MESSAGES]) < len(longer[Stream.MESSAGES]) and all(
        longer[stream].startswith(shorter[stream]) for stream in Stream
    )


def _extend(store: Store, file: File, ours: _Streams, theirs: _Streams) -> None:
    text, messages = (theirs[s].removeprefix(ours[s]) for s in (Stream.TEXT, Stream.MESSAGES))
    store.append(file, text.decode(), messages)
    journal.remember_keys(store, file, None)


def _remember(store: Store, file: File, version: Version, moved: bool) -> None:
    if version.aliases:
        add_aliases(store, file, version.aliases)
    # A plan's summary names its transcript's path. Without one, compaction decides anew.
    if version.plan and not moved:
        store.set_memo(file, "plan", version.plan)
