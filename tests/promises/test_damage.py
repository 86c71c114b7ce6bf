"""A database that is damaged, foreign or of a newer format is reported, and keeps every byte."""

import contextlib
import shutil
import sqlite3
import sys

import pytest

from ctxfs.server.api import Ctxfs, CtxfsError
from ctxfs.storage import integrity, workspace
from ctxfs.storage.search import indexer, shelf

pytestmark = pytest.mark.sqlite


@pytest.fixture
def file():
    with Ctxfs() as ctxfs:
        ctxfs.offload("".join(f"row {n} of the ledger\n" for n in range(2000)), path="/ledger")
    return workspace.resolve().folder / "store.db"


def execute(file, script):
    with contextlib.closing(sqlite3.connect(file)) as connection:
        connection.executescript(script)


def crash_after(file, script):
    """Leaves the script's changes in the log, as a killed process does."""
    with contextlib.closing(sqlite3.connect(file)) as connection:
        connection.executescript(script)
        left = contents(file)
    for path, data in left.items():
        path.write_bytes(data)


def contents(file):
    """Without the log's index, or an empty log: SQLite makes those in order to read."""
    log = file.with_name("store.db-wal")
    kept = [file] * file.exists() + [log] * (log.exists() and log.stat().st_size > 0)
    return {path: path.read_bytes() for path in kept}


NEWER = "UPDATE store SET format = 99;"
ANY_CHANGE = "UPDATE files SET title = 'changed';"
HARMS = {
    "emptied": (lambda f: f.write_bytes(b""), "damaged: the file has been emptied"),
    "emptied beside its log": (
        lambda f: (crash_after(f, ANY_CHANGE), f.write_bytes(b"")),
        "emptied",
    ),
    "deleted beside its log": (lambda f: (crash_after(f, ANY_CHANGE), f.unlink()), "its log"),
    "garbage": (lambda f: f.write_bytes(b"garbage " * 999), "damaged: file is not a database"),
    "cut short": (lambda f: f.write_bytes(f.read_bytes()[:8192]), "damaged"),
    "foreign": (lambda f: (f.unlink(), execute(f, "CREATE TABLE a (b)")), "another program"),
    "newer": (lambda f: execute(f, NEWER), "format 99"),
    "newer, without a log": (
        lambda f: execute(f, f"{NEWER} PRAGMA journal_mode = DELETE"),
        "format 99",
    ),
    "newer, after a crash": (lambda f: crash_after(f, NEWER), "format 99"),
}


@pytest.mark.parametrize(("harm", "cause"), HARMS.values(), ids=HARMS)
def test_it_is_refused_untouched(file, harm, cause):
    harm(file)
    before = contents(file)
    with pytest.raises(CtxfsError, match=cause):
        Ctxfs().offload("more", path="/more")
    assert contents(file) == before


def test_a_changed_letter_is_found_by_its_hash(file):
    file.write_bytes(file.read_bytes().replace(b"row 1000 of", b"row 7000 of"))
    with Ctxfs() as ctxfs:
        assert integrity.verify(ctxfs.store) == ["/ledger has a page that does not match its hash."]
        with pytest.raises(CtxfsError, match="/ledger has a damaged page"):
            ctxfs.original("/ledger")
        with pytest.raises(CtxfsError, match="/ledger has a damaged page"):
            ctxfs.read_file("/ledger", start_line=1000)


@pytest.mark.parametrize("changed", [b"row 7000 of", b"row \xff000 of"])
@pytest.mark.parametrize("indexed", [False, True])
def test_a_damaged_page_stops_only_the_searches_that_would_show_it(file, changed, indexed):
    file.write_bytes(file.read_bytes().replace(b"row 1000 of", changed))
    with Ctxfs() as ctxfs:
        ctxfs.offload("a quokka", path="/note")
        if indexed:
            with shelf.lock(ctxfs.store.workspace):
                indexer.catch_up(ctxfs.store)
        assert "1: a quokka" in ctxfs.search("quokka")
        with pytest.raises(CtxfsError, match="/ledger has a damaged page"):
            ctxfs.search("1001")


@pytest.mark.skipif(sys.platform == "win32", reason="an open file cannot be deleted there")
def test_nothing_is_acknowledged_into_a_data_folder_that_was_deleted(ctxfs, home):
    ctxfs.offload("first", path="/first")
    shutil.rmtree(home)
    with pytest.raises(CtxfsError, match="deleted while in use"):
        ctxfs.offload("second", path="/second")
    with Ctxfs() as later:
        ctxfs.offload("third", path="/third")
        assert later.original("/third") == b"third"


def test_a_creation_that_was_killed_is_done_again():
    place = workspace.resolve()
    place.create_folder()
    (place.folder / "store.new").write_bytes(b"half")
    with Ctxfs() as ctxfs:
        assert "saved" in ctxfs.offload("text", path="/note")


def test_a_data_folder_may_have_any_name(tmp_path):
    home = tmp_path / ("é 100%41 #1" + "?mode=ro" * (sys.platform != "win32"))
    with Ctxfs(home=home) as ctxfs:
        ctxfs.offload("text", path="/note")
        assert (ctxfs.store.workspace.folder / "store.db-wal").stat().st_size
