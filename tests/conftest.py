"""With CTXFS_TEST_DATABASE_URL, every test and its subprocesses use that PostgreSQL server."""

import contextlib
import os
import re
import runpy
import secrets
import zlib
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from hypothesis import settings

from ctxfs.storage import workspace
from ctxfs.storage.store import Store

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.register_profile("long", deadline=None, max_examples=5000)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def test_database():
    """The URL of a database made for this run, so that nothing of the user's is ever dropped."""
    if not (server := os.environ.get("CTXFS_TEST_DATABASE_URL")):
        yield None
        return
    import psycopg

    name = f"ctxfs_test_{secrets.token_hex(4)}"
    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
        yield urlsplit(server)._replace(path=f"/{name}").geturl()
        connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture(autouse=True)
def database_url(request, project, test_database, monkeypatch):
    """Every test starts on an empty database. None on SQLite."""
    if test_database:
        if request.node.get_closest_marker("sqlite"):
            pytest.skip("is about SQLite's own files")
        drop_schemas(test_database)
        monkeypatch.setenv("CTXFS_DATABASE_URL", test_database)
    return test_database


def drop_schemas(url):
    import psycopg

    with psycopg.connect(url, autocommit=True) as connection:
        found = connection.execute("SELECT nspname FROM pg_namespace WHERE nspname LIKE 'ctxfs%'")
        if schemas := ", ".join(f'"{name}"' for (name,) in found):
            # An earlier test's indexer may still be reading.
            connection.execute(
                "SELECT pg_terminate_backend(pid) FROM pg_stat_activity"
                " WHERE datname = current_database() AND application_name = 'ctxfs'"
            )
            connection.execute(f"DROP SCHEMA {schemas} CASCADE")


@pytest.fixture
def postgres(database_url):
    """For a test that is about PostgreSQL alone."""
    return database_url or pytest.skip("needs PostgreSQL: run scripts/postgres.py")


@pytest.fixture
def cluster(postgres, monkeypatch):
    """A server of the test's own, which it may stop."""
    script = runpy.run_path(Path(__file__).parents[1] / "scripts" / "postgres.py")
    with script["throwaway"]() as started:
        monkeypatch.setenv("CTXFS_DATABASE_URL", started.url)
        yield started


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    """Every test runs in an empty project, with an empty data folder."""
    folder = tmp_path / "project"
    folder.mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setenv("CTXFS_HOME", str(tmp_path / "data"))
    for name in ("CTXFS_WORKSPACE", "CTXFS_DATABASE_URL", "CLAUDE_PROJECT_DIR"):
        monkeypatch.delenv(name, raising=False)
    return folder


@pytest.fixture
def store(database_url):
    opened = Store(workspace.resolve())
    yield opened
    opened.close()


@pytest.fixture
def holding():
    """Lists the files in a folder that hold a word: as it is, in hexadecimal, or compressed."""

    def forms(data):
        yield data
        for header in re.finditer(b"\x78\x01", data):
            with contextlib.suppress(zlib.error):
                yield zlib.decompressobj().decompress(memoryview(data)[header.start() :])

    def files(folder, word):
        spelled = re.compile(f"{word}|{word.encode().hex()}".encode())
        found = (path for path in folder.rglob("*") if path.is_file())
        return [path for path in found if any(map(spelled.search, forms(path.read_bytes())))]

    return files


@pytest.fixture
def anyio_backend():
    return "asyncio"
