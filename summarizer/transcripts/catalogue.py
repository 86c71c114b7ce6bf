"""Finding recorded transcripts, and getting their messages back."""

from typing import Any

from ...storage import paths
from ...storage.errors import CtxfsError
from ...storage.store import File, Store
from . import journal, names, wording

_MOST_RECENT = 20


def recent(store: Store) -> list[File]:
    """The latest transcripts, newest first."""
    files = store.files(paths.TRANSCRIPTS)
    return sorted(files, key=lambda file: (file.written, file.id), reverse=True)[:_MOST_RECENT]


def named(store: Store, session: str) -> File:
    path = names.path_of(session)
    if file := store.find(path):
        return file
    raise CtxfsError(wording.UNKNOWN_SESSION.format(path=path, workspace=store.workspace.name))


def export_messages(store: Store, session: str) -> list[Any]:
    """The original messages, each in the format that it came in."""
    history = journal.current(journal.load(store, named(store, session)))
    return [message.raw for message in history if message.raw is not None]
