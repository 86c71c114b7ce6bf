"""The embedded database: one SQLite file."""

import contextlib
import os
import shutil
import sqlite3
import threading
import time
from collections.abc import Generator
from contextlib import AbstractContextManager
from pathlib import Path

from .. import limits
from ..errors import DiskFullError, StoreError, StoreUnusableError
from . import BRIEF_WAIT_MS, WAIT_SECONDS, Row, outwait, sqlite_file, wording
from .sqlite_file import Link

_CHECKPOINT_WAIT_MS = 500
_SECONDS_FOR_SNAPSHOTS_TO_END = 2


class Sqlite:
    """A `Database` with a connection for each thread."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._threads = threading.local()
        try:
            sqlite_file.create(path)
        except (sqlite3.DatabaseError, OSError) as error:
            raise self._explained(error) from error

    def run(self, sql: str, *values: object) -> list[Row]:
        try:
            return self._connection().execute(sql, values).fetchall()
        except (sqlite3.DatabaseError, OSError) as error:
            raise self._explained(error) from error

    def run_cheaply(self, sql: str, *values: object) -> None:
        if self._transaction():
            self.run(sql, *values)
            return
        self.run("PRAGMA synchronous = NORMAL")
        with self._waiting_at_most(BRIEF_WAIT_MS), contextlib.suppress(StoreUnusableError):
            self.run(sql, *values)
        self.run("PRAGMA synchronous = FULL")

    def has_table(self, name: str) -> bool:
        return bool(self.run("SELECT 1 FROM sqlite_master WHERE name = ?", name))

    @contextlib.contextmanager
    def inspecting(self) -> Generator[None]:
        """A connection that may write would, on closing, fold a crash's log into the file."""
        if sqlite_file.log_bytes(self.path):
            try:
                self._threads.link = Link(self.path, read_only=True)
            except (sqlite3.DatabaseError, OSError) as error:
                raise self._explained(error) from error
            try:
                yield
            finally:
                self.close()
        else:
            yield

    def reading(self) -> AbstractContextManager[None]:
        if self._transaction():
            return contextlib.nullcontext()
        self._let_log_start_over()
        return self._begin("DEFERRED")

    @contextlib.contextmanager
    def writing(self) -> Generator[None]:
        if self._transaction() == "IMMEDIATE":
            yield
            return
        self._keep_log()
        with self._begin("IMMEDIATE"):
            yield
            self.run("COMMIT")

    @contextlib.contextmanager
    def hurrying(self) -> Generator[None]:
        """A write is safe once it is in the log. Copying it to the database takes as long again."""
        [(usual,)] = self.run("PRAGMA wal_autocheckpoint")
        self.run("PRAGMA wal_autocheckpoint = 0")
        try:
            yield
        finally:
            self.run(f"PRAGMA wal_autocheckpoint = {usual}")
            self.run("PRAGMA wal_checkpoint(PASSIVE)")

    def prepare(self) -> None:
        if not self.has_table("store") and self.run("SELECT 1 FROM sqlite_master"):
            raise wording.DamagedError(self.path, wording.FOREIGN)

    def lineage(self) -> str:
        """The file lies beside its index, so a backup holds and restores them together."""
        return ""

    def require_room(self, size: int) -> None:
        if not self._has_room(size):
            raise DiskFullError(self.path.parent)

    def erase_deleted(self) -> None:
        """Deleted rows linger in free pages and in the log, even with `secure_delete`."""
        self.run("PRAGMA temp_store = FILE")  # or the whole database would be copied to memory
        try:
            self.run("VACUUM")
        except DiskFullError as error:
            self.run("PRAGMA wal_checkpoint(TRUNCATE)")  # gives back the room that the try took
            raise wording.LingersError(self.path, wording.NO_ROOM_TO_REWRITE) from error
        finally:
            self.run("PRAGMA temp_store = MEMORY")
        # One long wait would not do: SQLite gives up at once during another's checkpoint, and
        # keeps waiting for a reader's slot that newer readers have long taken over.
        with self._waiting_at_most(_CHECKPOINT_WAIT_MS):
            outwait(lambda: self.run("PRAGMA wal_checkpoint(TRUNCATE)")[0][0], self.path)

    def problems(self) -> list[str]:
        return [report for (report,) in self.run("PRAGMA quick_check(5)") if report != "ok"]

    def close(self) -> None:
        self._threads = threading.local()

    @contextlib.contextmanager
    def _waiting_at_most(self, milliseconds: int) -> Generator[None]:
        self.run(f"PRAGMA busy_timeout = {milliseconds}")
        try:
            yield
        finally:
            self.run(f"PRAGMA busy_timeout = {WAIT_SECONDS * 1000}")

    def _transaction(self) -> str | None:
        """The kind of this thread's open transaction."""
        return getattr(self._threads, "transaction", None)

    @contextlib.contextmanager
    def _begin(self, kind: str) -> Generator[None]:
        self.run(f"BEGIN {kind}")
        self._threads.transaction = kind
        connection = self._connection()
        try:
            yield
        finally:
            self._threads.transaction = None
            connection.rollback()

    def _connection(self) -> sqlite3.Connection:
        link: Link | None = getattr(self._threads, "link", None)
        if not link or not (self._transaction() or link.leads_to(self.path)):
            link = self._threads.link = Link(self.path)
        return link.connection

    def _let_log_start_over(self) -> None:
        """It grows for as long as snapshots overlap. So once it is large, new ones wait."""
        deadline = time.monotonic() + _SECONDS_FOR_SNAPSHOTS_TO_END
        while sqlite_file.log_bytes(self.path) > 2 * sqlite_file.USUAL_LOG_BYTES:
            [(busy, logged, copied)] = self.run("PRAGMA wal_checkpoint(PASSIVE)")
            if (not busy and copied == logged) or time.monotonic() > deadline:
                return
            time.sleep(BRIEF_WAIT_MS / 1000)

    def _keep_log(self) -> None:
        """A copy that SQLite made as a backup has none, so its readers would block its writers."""
        if self.run("PRAGMA journal_mode") != [("wal",)] and self.has_table("store"):
            with contextlib.suppress(StoreError):  # busy: the next writer tries again
                self.run("PRAGMA journal_mode = WAL")

    def _explained(self, error: sqlite3.Error | OSError) -> StoreUnusableError:
        """SQLite says "disk I/O error" or "unable to open" for the usual causes."""
        folder, code = self.path.parent, getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            return wording.DamagedError(self.path, error)
        if isinstance(error, FileNotFoundError) or not folder.exists():
            return StoreError(self.path, wording.DELETED)
        if code == sqlite3.SQLITE_READONLY or not os.access(folder, os.W_OK):
            return StoreError(self.path, wording.READ_ONLY)
        if code != sqlite3.SQLITE_BUSY and not self._has_room(0):
            return DiskFullError(folder)
        return StoreError(self.path, error)

    def _has_room(self, size: int) -> bool:
        # New bytes are written twice: to the log, then to the database.
        return shutil.disk_usage(self.path.parent).free >= 2 * size + limits.SPARE_DISK_BYTES
