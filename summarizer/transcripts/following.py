"""Records a transcript file. Of a host's growing log, only the lines added since last time."""

import dataclasses
import hashlib
import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

from ...storage import content, limits
from ...storage.errors import CtxfsError, TooLargeError
from ...storage.search import shelf
from ...storage.store import File, Store
from ...storage.text import decode
from .. import formats
from ..formats.context import Context
from ..formats.values import parsed
from . import journal, names, wording
from .recording import Recorded, record

# Every line of a host's log has an id or a time, so this much shows whether it was rewritten.
_CHECKED_BYTES = 1024


@dataclass(frozen=True)
class _Bookmark:
    source: str
    offset: int
    before: str
    """A hash of the last bytes that were read, which may hold text that is stored nowhere."""
    context: dict[str, Any]
    size: int
    """Of the transcript. If it has grown by other means, the whole file is compared again."""


def record_file(store: Store, path: Path, session: str | None = None) -> File:
    """Stores what is new in the file. Without `session`, the file's name is used."""
    return follow(store, path, session).file


def follow(store: Store, source: Path, session: str | None) -> Recorded:
    session = session or names.of_file(source)
    try:
        if source.exists() and not source.is_file():
            raise CtxfsError(wording.UNREADABLE.format(path=source, cause=wording.NOT_REGULAR))
        with source.open("rb") as log:
            if os.fstat(log.fileno()).st_size > limits.FILE_BYTES:
                raise TooLargeError("The file", limits.FILE_BYTES)
            name = str(source.resolve())
            recorded = _continued(store, log, name, session) or _whole(store, log, name, session)
    except OSError as error:
        raise CtxfsError(wording.UNREADABLE.format(path=source, cause=error.strerror)) from error
    shelf.keep_up(store)
    return recorded


def _continued(store: Store, log: BinaryIO, source: str, session: str) -> Recorded | None:
    with store.writing():
        for file in names.family(store, names.path_of(session)):
            saved = store.memo(file, "bookmark")
            mark = _Bookmark(**json.loads(saved)) if saved else None
            if not mark or (mark.source, mark.size) != (source, file.size):
                continue
            log.seek(max(0, mark.offset - _CHECKED_BYTES))
            before = log.read(min(mark.offset, _CHECKED_BYTES))
            if _hash_of_end(before) != mark.before:
                continue
            if added := _whole_lines(log.read()):
                context = Context(**mark.context)
                if messages := formats.read_more(decode(added), context):
                    file = journal.append(store, file, messages)
                    journal.remember_keys(store, file, None)
                _mark(store, file, source, mark.offset + len(added), before + added, context)
            return Recorded(file)
    return None


def _whole(store: Store, log: BinaryIO, source: str, session: str) -> Recorded:
    log.seek(0)
    data, context = log.read(), Context()
    decoded = content.from_bytes(data)
    messages = formats.read_file(decoded.text, context)
    with store.writing():
        recorded = record(store, messages, session)
        is_log = (
            context.from_host and data.startswith(b'{"') and b"}\n{" in data.replace(b"\r", b"")
        )
        if is_log and recorded.reach is None:
            read = _whole_lines(data)
            _mark(store, recorded.file, source, len(read), read, context)
    # A host writes UTF-8, but may be in the middle of a character.
    return dataclasses.replace(recorded, undecodable=decoded.undecodable > 0 and not is_log)


def _whole_lines(data: bytes) -> bytes:
    """Without a last line that the host is still writing."""
    end = data.rfind(b"\n") + 1
    return data if parsed(decode(data[end:])) else data[:end]


def _hash_of_end(read: bytes) -> str:
    return hashlib.sha256(read[-_CHECKED_BYTES:]).hexdigest()


def _mark(
    store: Store, file: File, source: str, offset: int, read: bytes, context: Context
) -> None:
    mark = _Bookmark(source, offset, _hash_of_end(read), vars(context), file.size)
    store.set_memo(file, "bookmark", json.dumps(vars(mark)))
