"""Creating and opening the SQLite file, in ways that leave a damaged or foreign one as it is."""

import contextlib
import os
import sqlite3
from pathlib import Path

from .. import limits
from ..errors import StoreError
from . import WAIT_SECONDS, wording

USUAL_LOG_BYTES = 4 * limits.MEGABYTE
_SMALLEST_PAGE = 512
_UNWRITTEN_KILOBYTES = 16_000


class Link:
    """A thread's connection, closed when that thread ends."""

    def __init__(self, path: Path, *, read_only: bool = False) -> None:
        self._opened = path.stat()
        # SQLite would take this for a new database, and delete its log.
        if self._opened.st_size < _SMALLEST_PAGE:
            raise wording.DamagedError(path, wording.EMPTIED)
        self.connection = _connect(path, "ro" if read_only else "rw")
        self.connection.executescript(
            "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA foreign_keys = ON;"
            f"PRAGMA journal_size_limit = {USUAL_LOG_BYTES};"
            # Up to here, a write reaches the disk only at its commit, while its preview is made.
            f"PRAGMA cache_spill = -{_UNWRITTEN_KILOBYTES};"
            # A statement that adds many pages would else need a file outside the data folder.
            "PRAGMA temp_store = MEMORY;"
            # Some builds zero what is deleted. That needs room, which a full disk lacks.
            "PRAGMA secure_delete = FAST;"
        )

    def leads_to(self, path: Path) -> bool:
        """A deleted file stays writable while it is open, but nobody else would see the writes."""
        return os.path.samestat(self._opened, path.stat())

    def __del__(self) -> None:
        if hasattr(self, "connection"):
            self.connection.close()


def create(path: Path) -> None:
    """The file appears by one rename, so an empty one is always damage and never a new one."""
    if path.exists():
        return
    from filelock import FileLock

    with FileLock(path.with_suffix(".lock"), WAIT_SECONDS, mode=0o600):
        if path.exists():
            return
        if log_bytes(path):
            raise StoreError(path, wording.ONLY_LOG)
        draft = path.with_suffix(".new")
        for left in path.parent.glob(f"{draft.name}*"):
            left.unlink()
        # SQLite gives its log the mode of the database.
        draft.touch(0o600)
        with contextlib.closing(_connect(draft, "rw")) as connection:
            connection.execute("PRAGMA journal_mode = WAL")
        draft.rename(path)


def log_bytes(path: Path) -> int:
    try:
        return path.with_name(f"{path.name}-wal").stat().st_size
    except FileNotFoundError:
        return 0


def _connect(path: Path, mode: str) -> sqlite3.Connection:
    # Not `as_uri`, which would make a host of the server in a Windows share's path.
    name = os.fsencode(path).replace(b"%", b"%25").replace(b"?", b"%3f").replace(b"#", b"%23")
    return sqlite3.connect(
        b"file:" + (b"//" if name.startswith(b"/") else b"") + name + f"?mode={mode}".encode(),
        timeout=WAIT_SECONDS,
        isolation_level=None,
        check_same_thread=False,
        uri=True,
    )
