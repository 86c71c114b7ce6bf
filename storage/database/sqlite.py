"""The embedded database: one SQLite file."""

import contextlib
import os
import shutil
import sqlite3
import threading
import time
from collections.abc import Generator, Iterable
from pathlib import Path

from .. import limits
from ..errors import DiskFullError, StoreError
from . import BRIEF_WAIT_MS, WAIT_SECONDS, Row


class Sqlite:
    """A `Database` with a connection for each thread."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._threads = threading.local()

    def run(self, sql: str, *values: object) -> list[Row]:
        try:
            return self._connection().execute(sql, values).fetchall()
        except (sqlite3.DatabaseError, OSError) as error:
            raise StoreError(self.path, error) from error

    def run_many(self, sql: str, rows: Iterable[Row]) -> None:
        try:
            self._connection().executemany(sql, rows)
        except sqlite3.DatabaseError as error:
            raise StoreError(self.path, error) from error

    def run_cheaply(self, sql: str, *values: object) -> None:
        if getattr(self._threads, "writing", False):
            self.run(sql, *values)
            return
        self.run("PRAGMA synchronous = NORMAL")
        self.run(f"PRAGMA busy_timeout = {BRIEF_WAIT_MS}")
        with contextlib.suppress(StoreError):
            self.run(sql, *values)
        self.run(f"PRAGMA busy_timeout = {WAIT_SECONDS * 1000}")
        self.run("PRAGMA synchronous = FULL")

    def has_table(self, name: str) -> bool:
        return bool(self.run("SELECT 1 FROM sqlite_master WHERE name = ?", name))

    @contextlib.contextmanager
    def writing(self) -> Generator[None]:
        if getattr(self._threads, "writing", False):
            yield
            return
        self.run("BEGIN IMMEDIATE")
        self._threads.writing = True
        try:
            yield
            self.run("COMMIT")
        finally:
            self._threads.writing = False
            self._connection().rollback()

    def prepare(self) -> None:
        """Connecting has created the file."""

    def lineage(self) -> str:
        """The file lies beside its index, so a backup holds and restores them together."""
        return ""

    def require_room(self, size: int) -> None:
        # New bytes are written twice: to the log, then to the database.
        if shutil.disk_usage(self.path.parent).free < 2 * size + limits.SPARE_DISK_BYTES:
            raise DiskFullError(self.path.parent)

    def erase_deleted(self) -> None:
        """Deleted rows linger in free pages and in the log, even with `secure_delete`."""
        self.run("VACUUM")
        [(blocked, _, _)] = self.run("PRAGMA wal_checkpoint(TRUNCATE)")
        if blocked:
            raise StoreError(self.path, "a reader keeps deleted text in its log; run `ctxfs prune`")

    def problems(self) -> list[str]:
        return [report for (report,) in self.run("PRAGMA quick_check(5)") if report != "ok"]

    def close(self) -> None:
        self._threads = threading.local()

    def _connection(self) -> sqlite3.Connection:
        if not hasattr(self._threads, "link"):
            self._threads.link = _Link(self.path)
        return self._threads.link.connection


class _Link:
    """A thread's connection, closed when that thread ends."""

    def __init__(self, path: Path) -> None:
        self.connection = _connect(path)

    def __del__(self) -> None:
        if hasattr(self, "connection"):
            self.connection.close()


def _connect(path: Path) -> sqlite3.Connection:
    # SQLite gives its log the mode of the database. O_EXCL, because closing any descriptor of an
    # open database would drop this process's locks on it.
    with contextlib.suppress(FileExistsError):
        os.close(os.open(path, os.O_CREAT | os.O_EXCL, 0o600))
    connection = sqlite3.connect(
        path, timeout=WAIT_SECONDS, isolation_level=None, check_same_thread=False
    )
    deadline = time.monotonic() + WAIT_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            break
        except sqlite3.DatabaseError as error:
            # This pragma ignores the time-out when several processes start together.
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                connection.close()
                raise
            time.sleep(0.01)
    connection.executescript(
        "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA foreign_keys = ON;"
        f"PRAGMA journal_size_limit = {4 * limits.MEGABYTE};"
    )
    return connection
