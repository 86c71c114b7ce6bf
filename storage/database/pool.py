"""A process's connections to PostgreSQL, which all its workspaces share."""

import atexit
import contextlib
import logging
import os
import re
import threading
import time
from collections.abc import Generator
from typing import Any, Self

import psycopg
import psycopg_pool
from psycopg.abc import Buffer
from psycopg.adapt import Loader
from psycopg.conninfo import conninfo_to_dict
from psycopg.rows import TupleRow

from . import WAIT_SECONDS, dialect, wording

Connection = psycopg.Connection[TupleRow]

# Python runs one thread at a time, so more would only use up the server's hundred.
MOST_CONNECTIONS = 8
# How long a call waits for a connection before it looks whether connecting has failed.
_GLANCE_SECONDS = 0.25
# Left alone, a call to a server that has vanished would wait for a quarter of an hour or more.
_DEFAULTS = {
    "application_name": "ctxfs",
    "connect_timeout": "5",
    "keepalives_idle": "15",
    "keepalives_interval": "5",
    "tcp_user_timeout": "30000",
}

_pools: dict[tuple[int, str], "Pool"] = {}
_opening = threading.Lock()


def shared(url: str) -> "Pool":
    key = (os.getpid(), url)  # a forked child must not speak on its parent's sockets
    with _opening:
        if key not in _pools:
            _pools[key] = Pool(url)
        return _pools[key]


def cause(error: psycopg.Error) -> str:
    """Without the error's detail, which quotes rows."""
    return error.diag.message_primary or " ".join(str(error).partition("\n")[0].split())


class Pool:
    """psycopg's pool, made to say why it cannot connect and to try again whenever it is asked."""

    def __init__(self, url: str) -> None:
        self._failure: tuple[float, str] = (0.0, "")
        pool = self

        class Watched(Connection):
            @classmethod
            def connect(cls, *args: Any, **kwargs: Any) -> Self:
                try:
                    return super().connect(*args, **kwargs)
                except psycopg.Error as error:
                    pool._failure = (time.monotonic(), cause(error))
                    raise

        # Its warnings would otherwise land in the output of a hook or a command.
        logging.getLogger("psycopg").addHandler(logging.NullHandler())
        self._pool = psycopg_pool.ConnectionPool[Connection](
            connection_class=Watched,
            kwargs={**_settings(url), "client_encoding": "utf8", "autocommit": True},
            configure=_configure,
            min_size=0,
            max_size=MOST_CONNECTIONS,
            reconnect_timeout=0,  # its growing pauses would outlast a restart
            open=True,
        )
        atexit.register(self._pool.close, timeout=_GLANCE_SECONDS)

    @contextlib.contextmanager
    def connection(self) -> Generator[Connection]:
        """Comes back rolled back, or is replaced if it broke."""
        connection = self._take()
        try:
            yield connection
        finally:
            with contextlib.suppress(psycopg.Error):
                connection.rollback()
            self._pool.putconn(connection)

    def _take(self) -> Connection:
        asked = time.monotonic()
        while time.monotonic() < asked + WAIT_SECONDS:
            with contextlib.suppress(psycopg_pool.PoolTimeout):
                return self._pool.getconn(_GLANCE_SECONDS)
            failed, why = self._failure
            if failed >= asked:
                raise wording.PostgresError(why)
        raise wording.PostgresError(wording.BUSY)


def _settings(url: str) -> dict[str, Any]:
    try:
        given = conninfo_to_dict(url)
    except (psycopg.Error, UnicodeError):
        raise wording.BadUrlError from None
    # An unescaped @ or / spills the password into these, which connection errors quote.
    spilled = any("@" in str(given.get(name, "")) for name in ("host", "dbname"))
    if spilled or not re.fullmatch(r"[\d,]*", str(given.get("port", ""))):
        raise wording.BadUrlError
    return {**_DEFAULTS, **given}


class _Text(Loader):
    format = psycopg.pq.Format.BINARY

    def load(self, data: Buffer) -> str:
        return dialect.unescape(str(data, "utf-8"))


def _configure(connection: Connection) -> None:
    connection.adapters.register_loader("text", _Text)
