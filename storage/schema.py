"""The tables. Migrations are append-only: a store's format is the number applied to it."""

import uuid

from .database import Database
from .errors import NewerFormatError

MIGRATIONS = [
    [
        # `edition` changes whenever text is erased, which outdates every index made before.
        "CREATE TABLE store (format INTEGER NOT NULL, edition TEXT NOT NULL)",
        "INSERT INTO store VALUES (0, '')",
        # Page ids only ever rise, so the index can follow them.
        """CREATE TABLE pages (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            stream INTEGER NOT NULL,
            hash BLOB NOT NULL,
            body BLOB NOT NULL,
            UNIQUE (hash, stream))""",
        """CREATE TABLE files (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            path TEXT NOT NULL,
            version INTEGER NOT NULL,
            newest INTEGER NOT NULL,
            title TEXT NOT NULL,
            size BIGINT NOT NULL,
            lines BIGINT NOT NULL,
            written DOUBLE PRECISION NOT NULL,
            UNIQUE (path, version))""",
        """CREATE TABLE links (
            file BIGINT NOT NULL REFERENCES files ON DELETE CASCADE,
            stream INTEGER NOT NULL,
            start BIGINT NOT NULL,
            page BIGINT NOT NULL REFERENCES pages,
            PRIMARY KEY (file, stream, start)) WITHOUT ROWID""",
        "CREATE INDEX links_by_page ON links (page)",
        """CREATE TABLE memos (
            file BIGINT NOT NULL REFERENCES files ON DELETE CASCADE,
            name TEXT NOT NULL,
            value TEXT NOT NULL,
            PRIMARY KEY (file, name))""",
        """CREATE TABLE usage (
            day TEXT NOT NULL,
            tool TEXT NOT NULL,
            calls BIGINT NOT NULL,
            kept_out BIGINT NOT NULL,
            read_back BIGINT NOT NULL,
            PRIMARY KEY (day, tool)) WITHOUT ROWID""",
    ],
]


def migrate(database: Database) -> None:
    with database.inspecting():
        if _format(database) == len(MIGRATIONS):
            return
    with database.writing():
        database.prepare()
        # Asked again, because another process may have had its turn first.
        for migration in MIGRATIONS[_format(database) :]:
            for statement in migration:
                database.run(statement)
            database.run("UPDATE store SET format = format + 1")
            start_edition(database)


def edition(database: Database) -> str:
    return database.run("SELECT edition FROM store")[0][0]


def start_edition(database: Database) -> None:
    database.run("UPDATE store SET edition = ?", uuid.uuid4().hex)


def _format(database: Database) -> int:
    sql = "SELECT coalesce(max(format), 0) FROM store"
    found = database.run(sql)[0][0] if database.has_table("store") else 0
    if found > len(MIGRATIONS):
        raise NewerFormatError(found, len(MIGRATIONS))
    return found
