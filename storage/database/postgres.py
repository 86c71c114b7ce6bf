"""The shared database: one PostgreSQL schema."""

import contextlib
import hashlib
import threading
from collections.abc import Generator

import psycopg

from . import BRIEF_WAIT_MS, WAIT_SECONDS, Row, dialect, outwait, pool, wording

# The lock ends with the transaction, after its rows are visible. A writer that freezes or is cut
# off loses it, and a server that is set not to flush commits flushes these.
_BEGIN = f"""
    BEGIN ISOLATION LEVEL READ COMMITTED;
    SET LOCAL lock_timeout = '{WAIT_SECONDS}s';
    SET LOCAL idle_in_transaction_session_timeout = '{2 * WAIT_SECONDS}s';
    SELECT set_config('synchronous_commit', 'on', true)
        WHERE current_setting('synchronous_commit') = 'off';
    SELECT pg_advisory_xact_lock({{key}})"""
_READ = b"BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
_CHEAPLY = f"SET LOCAL synchronous_commit = off; SET LOCAL lock_timeout = {BRIEF_WAIT_MS};"
# Rewriting a table keeps the deleted rows that a transaction of any workspace or program may see.
_OLDER_TRANSACTIONS = """
    SELECT 1 FROM "pg_stat_activity" WHERE datname = current_database() AND usesysid IS NOT NULL
    AND greatest(age(backend_xid), age(backend_xmin)) > age(CAST(? AS xid))"""


class Postgres:
    """A `Database` that borrows a connection for each statement, reading or writer's turn."""

    def __init__(self, url: str, schema: str) -> None:
        self._pool = pool.shared(url)
        self._schema = dialect.schema_name(schema)
        key = int.from_bytes(hashlib.sha256(schema.encode()).digest()[:7])
        self._begin = _BEGIN.format(key=key).encode()
        self._threads = threading.local()
        # This process's writers queue here, so that they do not each hold a connection to wait.
        self._turn = threading.Lock()

    def run(self, sql: str, *values: object) -> list[Row]:
        with self._executed(self._translate(sql), _escaped(values)) as cursor:
            return [] if cursor.rownumber is None else [*cursor.fetchall()]

    def run_cheaply(self, sql: str, *values: object) -> None:
        if self._writer():
            self.run(sql, *values)
            return
        with (
            contextlib.suppress(psycopg.Error, wording.PostgresError),
            self._pool.connection() as connection,
        ):
            # Statements sent together are one transaction, but take no separate values.
            statements = _CHEAPLY.encode() + self._translate(sql)
            psycopg.ClientCursor(connection).execute(statements, _escaped(values))

    def has_table(self, name: str) -> bool:
        return name in self._tables()

    def inspecting(self) -> contextlib.AbstractContextManager[None]:
        return contextlib.nullcontext()

    @contextlib.contextmanager
    def reading(self) -> Generator[None]:
        if self._writer() or self._reader():
            yield
            return
        with self._executed(_READ) as cursor:
            self._threads.reader = cursor.connection
            try:
                yield
                # A rollback would make psycopg forget its prepared statements.
                cursor.execute(b"COMMIT", prepare=False)
            finally:
                self._threads.reader = None

    @contextlib.contextmanager
    def writing(self) -> Generator[None]:
        if self._writer():
            with _explained():
                yield
            return
        if not self._turn.acquire(timeout=WAIT_SECONDS):
            raise wording.PostgresError(wording.BUSY)
        try:
            with self._executed(self._begin) as cursor:
                self._threads.writer = cursor.connection
                yield
                # After a failed statement, PostgreSQL answers COMMIT by rolling back quietly.
                if cursor.execute(b"COMMIT", prepare=False).statusmessage != "COMMIT":
                    raise wording.PostgresError(wording.ROLLED_BACK)
        finally:
            self._threads.writer = None
            self._turn.release()

    def hurrying(self) -> contextlib.AbstractContextManager[None]:
        return contextlib.nullcontext()

    def prepare(self) -> None:
        self.run(f'CREATE SCHEMA IF NOT EXISTS "{self._schema}"')
        if not self.has_table("lineage"):
            self.run("CREATE UNLOGGED TABLE lineage (mark TEXT NOT NULL)")

    def lineage(self) -> str:
        """PostgreSQL empties an unlogged table in any recovery: a crash, a failover, a base backup.

        A dump keeps the row, but restores it in another transaction and to another table.
        """
        ask = "SELECT concat(mark, tableoid, xmin) FROM lineage"
        if rows := self.run(ask):
            return rows[0][0]
        if self._reader():
            return ""  # no index is of this lineage, and the indexer will make a mark
        with self.writing():
            self.run(
                "INSERT INTO lineage SELECT left(gen_random_uuid()::text, 8)"
                " WHERE NOT EXISTS (SELECT 1 FROM lineage)"
            )
            return self.run(ask)[0][0]

    def require_room(self, size: int) -> None:
        """The server's disk cannot be seen from here. It refuses what does not fit."""

    def erase_deleted(self) -> None:
        [(now,)] = self.run("SELECT pg_current_xact_id()::xid::text")
        outwait(lambda: self.run(_OLDER_TRANSACTIONS, now), "PostgreSQL")
        # The planner's statistics hold samples of rows too, so they are taken anew.
        for table in self._tables():
            self.run(f'VACUUM (FULL, ANALYZE) "{self._schema}".{table}')

    def problems(self) -> list[str]:
        """The server looks after its own files."""
        return []

    def close(self) -> None:
        """No connection is held between calls."""

    def _tables(self) -> list[str]:
        sql = 'SELECT tablename FROM "pg_tables" WHERE schemaname = ?'
        return [name for (name,) in self.run(sql, self._schema)]

    def _translate(self, sql: str) -> bytes:
        return dialect.translate(sql, self._schema)

    def _writer(self) -> pool.Connection | None:
        return getattr(self._threads, "writer", None)

    def _reader(self) -> pool.Connection | None:
        return getattr(self._threads, "reader", None)

    @contextlib.contextmanager
    def _executed(self, sql: bytes, values: Row | None = None) -> Generator[psycopg.Cursor]:
        """Runs a statement, and keeps its connection meanwhile.

        After a restart every idle connection is dead. A statement outside a writer's turn changes
        no row, so it is safe to send again.
        """
        with _explained():
            if held := self._writer() or self._reader():
                yield held.execute(sql, values, binary=True)
                return
            for tries_left in reversed(range(pool.MOST_CONNECTIONS + 1)):
                with self._pool.connection() as connection:
                    try:
                        cursor = connection.execute(sql, values, binary=values is not None)
                    except psycopg.Error:
                        if connection.broken and tries_left:
                            continue
                        raise
                    yield cursor
                    return


@contextlib.contextmanager
def _explained() -> Generator[None]:
    try:
        yield
    except psycopg.Error as error:
        raise wording.PostgresError(pool.cause(error)) from None


def _escaped(values: Row) -> Row:
    return [dialect.escape(value) if isinstance(value, str) else value for value in values]
