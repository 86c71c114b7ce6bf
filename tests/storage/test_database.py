"""What must hold on either database, and what only PostgreSQL can get wrong."""

import contextlib
import socket
import subprocess
import sys
import traceback
from concurrent.futures import ThreadPoolExecutor, wait

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ctxfs.server.api import Ctxfs
from ctxfs.server.http import workspaces
from ctxfs.storage import erasure, usage
from ctxfs.storage.content import Content
from ctxfs.storage.database import dialect
from ctxfs.storage.errors import StoreUnusableError
from ctxfs.storage.search import indexer, sequence, shelf


def index(store):
    with shelf.lock(store.workspace):
        indexer.catch_up(store)


def test_a_folder_holds_its_own_paths_in_byte_order(store):
    inside = ["/a/B", "/a/_", "/a/a", "/a/é", "/a/😀"]
    for path in ["/a-b", "/a.b", "/ab", "/A/x", *reversed(inside)]:
        store.write(path, Content("text"))
    assert [file.path for file in store.files("/a")] == inside


def test_any_text_survives_in_a_title_a_memo_and_a_tool_name(store):
    odd = "nul\0 \1\1\2 '%s' ? \\ 😀"
    store.set_memo(store.write("/a", Content("text"), odd), odd, odd)
    usage.record(store, odd, read_back=5)
    file = store.get("/a")
    assert (file.title, store.memo(file, odd), usage.history(store)[0].tool) == (odd, odd, odd)


@given(st.text("\0\1\2a"))
def test_escaped_text_has_no_nul_and_comes_back(text):
    assert "\0" not in dialect.escape(text)
    assert dialect.unescape(dialect.escape(text)) == text


def test_workspaces_whose_long_names_differ_only_at_the_end_stay_apart():
    with Ctxfs("w" * 59 + "a") as one, Ctxfs("w" * 59 + "b") as other:
        one.offload("mine", path="/a")
        assert other.store.files("/") == []


def test_a_follower_of_the_pages_misses_none_of_many_writers(store):
    def write(writer):
        with Ctxfs() as own:
            for n in range(10):
                own.offload(f"{writer} {n}\n", path="/same")

    seen, after = [], 0
    with ThreadPoolExecutor(6) as threads:
        writers = [threads.submit(write, writer) for writer in range(6)]
        finished = False
        while not finished:
            finished = all(writer.done() for writer in writers)
            last = sequence.position(store).last_page
            seen += [body for _, body in sequence.between(store, after, last)]
            after = last
    assert [writer.result() for writer in writers] == [None] * 6
    assert len(set(seen)) == len(seen) == store.get("/same").version == 60


@pytest.mark.sqlite
def test_the_embedded_store_never_imports_psycopg():
    code = (
        "from ctxfs.server.api import Ctxfs; import sys; Ctxfs().offload('a'); print(*sys.modules)"
    )
    assert b"psycopg" not in subprocess.check_output([sys.executable, "-c", code])


@pytest.mark.parametrize("password", ["hunter2", "a@hunter2", "a/hunter2", "hunter2/a", "hunter2%"])
def test_no_error_tells_the_password(monkeypatch, password):
    pytest.importorskip("psycopg_pool")
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        url = f"postgresql://me:{password}@127.0.0.1:{unanswered.getsockname()[1]}/db"
        monkeypatch.setenv("CTXFS_DATABASE_URL", url)
        with pytest.raises(StoreUnusableError, match="CTXFS_DATABASE_URL") as raised:
            Ctxfs()
    assert "hunter2" not in "".join(traceback.format_exception(raised.value))


def test_a_write_whose_failure_was_ignored_is_not_acknowledged(postgres, store):
    def write():
        with store.writing():
            store.write("/a", Content("text"))
            with contextlib.suppress(StoreUnusableError):
                store.database.run("SELECT * FROM missing")

    with pytest.raises(StoreUnusableError, match="undone"):
        write()
    assert store.files("/") == []


def test_an_erasure_reaches_the_index_of_an_idle_replica(postgres, tmp_path, holding):
    one, other = (Ctxfs("red", home=tmp_path / name) for name in ("one", "other"))
    one.offload("The word is zyzzyva.", path="/secret")
    one.offload("Another word.", path="/kept")
    index(other.store)

    def on_disk():
        workspaces.follow_database(tmp_path / "other")
        return holding(tmp_path / "other", "zyzzyva")

    assert on_disk()
    erasure.erase(one.store, [one.store.get("/secret")])
    assert "zyzzyva" not in other.search("word")
    assert not on_disk()


def test_an_erasure_outwaits_another_workspace_s_reader_so_no_row_lingers(cluster, holding):
    with Ctxfs("red") as red, Ctxfs("blue") as blue, ThreadPoolExecutor(1) as thread:
        red.offload("The word is zyzzyva.", path="/secret")
        with blue.store.database.reading():
            blue.store.files("/")
            erasing = thread.submit(erasure.erase, red.store, red.store.files("/"))
            wait([erasing], timeout=1)
        erasing.result()
    cluster.stop()
    assert holding(cluster.folder / "data" / "base", "zyzzyva") == []


def test_a_restart_costs_neither_a_call_nor_the_index(cluster):
    ctxfs = Ctxfs()
    ctxfs.offload("before", path="/a")
    position = sequence.position(ctxfs.store)
    cluster.stop()
    cluster.start()
    assert sequence.position(ctxfs.store) == position
    cluster.stop()
    with pytest.raises(StoreUnusableError, match="Connection refused"):
        ctxfs.offload("meanwhile", path="/a")
    cluster.start()
    ctxfs.offload("after", path="/a")
    assert (ctxfs.original("/a@1"), ctxfs.original("/a@2")) == (b"before", b"after")


@pytest.mark.parametrize("backup", ["dump", "base backup"])
def test_after_a_restore_the_old_index_hides_no_new_page(cluster, backup):
    ctxfs = Ctxfs()
    ctxfs.offload("kept", path="/a")
    if backup == "dump":
        cluster.run("pg_dump", "--clean", "--file=dump")
    else:
        cluster.run("pg_basebackup", "--pgdata=backup", "--checkpoint=fast", "--no-sync")
    ctxfs.offload("walrus", path="/b")
    index(ctxfs.store)
    if backup == "dump":
        cluster.run("psql", "--file=dump")
    else:
        cluster.stop()
        (cluster.folder / "data").rename(cluster.folder / "lost")
        (cluster.folder / "backup").rename(cluster.folder / "data")
        cluster.start()
    ctxfs.offload("penguin", path="/c")  # its page gets the id that the walrus had
    assert "1: penguin" in ctxfs.search("penguin")
