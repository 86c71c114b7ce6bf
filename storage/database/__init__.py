"""The few things that the store asks of a database: SQLite, or PostgreSQL if the user names one.

SQL is written once, as SQLite takes it: `?` for values, keywords in capitals, tables in lower case.
"""

import os
import time
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, Protocol

from . import wording

URL_VARIABLE = "CTXFS_DATABASE_URL"
WAIT_SECONDS = 60
"""For another writer's turn to end."""
BRIEF_WAIT_MS = 20

Row = Sequence[Any]


class Database(Protocol):
    """One set of tables. Threads may share it. Every failure is a `StoreUnusableError`."""

    def run(self, sql: str, *values: object) -> list[Row]: ...

    def run_cheaply(self, sql: str, *values: object) -> None:
        """A write for statistics: not flushed, and dropped rather than delay or fail a reply."""

    def has_table(self, name: str) -> bool: ...

    def inspecting(self) -> AbstractContextManager[None]:
        """For reading tables that may be damaged or newer: not a byte of them changes."""
        ...

    def reading(self) -> AbstractContextManager[None]:
        """This thread sees the tables as they are at one moment, and must not write to them.

        It joins a writer's turn or another reading. Keep it brief: it delays tidying and erasing.
        """
        ...

    def writing(self) -> AbstractContextManager[None]:
        """The one writer's turn. It is durable when it ends; nested turns join the outer one.

        Because writers take turns, ids become visible in the order in which they were given out.
        """
        ...

    def hurrying(self) -> AbstractContextManager[None]:
        """This thread's writes are as durable as ever, but tidying after them waits for the end."""
        ...

    def prepare(self) -> None:
        """Called in a writer's turn, before any table is created."""

    def lineage(self) -> str:
        """Changes when the database may have gone back in time, and so may use an id again."""
        ...

    def require_room(self, size: int) -> None: ...

    def erase_deleted(self) -> None:
        """Rewrites the tables, since deleted rows linger in their files."""

    def problems(self) -> list[str]: ...

    def close(self) -> None: ...


def outwait(is_still_read: Callable[[], object], where: object) -> None:
    """Waits for the readers on whose account deleted rows are kept."""
    deadline = time.monotonic() + WAIT_SECONDS
    while is_still_read():
        if time.monotonic() > deadline:
            raise wording.LingersError(where, wording.STILL_READ)
        time.sleep(BRIEF_WAIT_MS / 1000)


def named_url() -> str:
    """That of the user's PostgreSQL. Empty stands for SQLite."""
    return os.environ.get(URL_VARIABLE, "")


def connect(file: Path, schema: str, url: str | None = None) -> Database:
    """That schema of the PostgreSQL at `url`, by default the user's, or else the SQLite file."""
    if url := named_url() if url is None else url:
        try:
            from .postgres import Postgres
        except ImportError:
            raise wording.NoDriverError from None
        return Postgres(url, schema)
    from .sqlite import Sqlite

    return Sqlite(file)
