import contextlib
import itertools
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from subprocess import PIPE

import pytest

from ctxfs.server.api import Ctxfs
from ctxfs.storage import erasure, integrity, progress
from ctxfs.storage.content import Content
from ctxfs.storage.search import indexer, shelf

AGENTS, TURNS = 16, 4
AGENT = f"""
import sys
from ctxfs.storage import content, workspace
from ctxfs.storage.search import grep
from ctxfs.storage.store import Store
from ctxfs.summarizer.formats import read_messages
from ctxfs.summarizer.transcripts.recording import record

print(flush=True)
me, history = input(), [{{"role": "user", "content": "The same task"}}]
store = Store(workspace.resolve())
for n in range({TURNS}):
    store.write("/shared.md", content.from_text(f"{{me}} wrote {{n}}"))
    store.write(f"/{{me}}/{{n}}", content.from_text(f"{{me}} noted {{n}}"))
    assert len(list(grep.matches(store, store.files("/"), grep.exact(f"{{me}} noted")))) == n + 1
    history.append({{"role": "assistant", "content": f"{{me}} did {{n}}"}})
    transcript = record(store, read_messages(history), "team").file
print(transcript.path)
"""


def test_processes_that_start_at_once_on_no_folder_lose_and_double_nothing(home):
    line = [sys.executable, "-c", AGENT]
    agents = {
        f"agent{n:02}": subprocess.Popen(line, stdin=PIPE, stdout=PIPE, text=True, bufsize=1)
        for n in range(AGENTS)
    }
    assert all(agent.stdout.readline() for agent in agents.values())
    assert not home.exists()
    for name, agent in agents.items():
        agent.stdin.write(f"{name}\n")
    transcripts = {
        name: agent.communicate(timeout=120)[0].strip() for name, agent in agents.items()
    }
    assert [agent.returncode for agent in agents.values()] == [0] * AGENTS
    with Ctxfs() as ctxfs:
        versions = sorted(map(ctxfs.store.text, ctxfs.store.versions("/shared.md")))
        assert versions == [f"{name} wrote {n}" for name in agents for n in range(TURNS)]
        for name, path in transcripts.items():
            said = [message["content"] for message in ctxfs.messages(path)]
            assert said == ["The same task", *(f"{name} did {n}" for n in range(TURNS))]
            assert f"/{name}/0" in ctxfs.search(f"{name} noted")
        assert integrity.verify(ctxfs.store) == []


def test_an_indexer_that_always_has_work_gives_way_to_an_erasure(ctxfs):
    ctxfs.offload("a secret", path="/secret")
    with ThreadPoolExecutor(1) as threads, shelf.lock(ctxfs.store.workspace):
        erasing = threads.submit(erasure.erase, ctxfs.store, ctxfs.store.files("/secret"))
        while not shelf.is_claimed(ctxfs.store.workspace):
            assert not erasing.done()
            wait([erasing], 0.01)
        ctxfs.offload("more to index", path="/more")
        with pytest.raises(indexer.ErasedError):
            indexer.catch_up(ctxfs.store)
    assert erasing.result().paths == ["/secret"]


@pytest.mark.sqlite
def test_an_erasure_outwaits_another_s_checkpoint(ctxfs, home, holding):
    ctxfs.offload("zyzzyva", path="/secret")
    run, tries = ctxfs.store.database.run, itertools.count()

    def busy_at_first(sql, *values):
        return [(1, -1, -1)] if "checkpoint" in sql and next(tries) < 3 else run(sql, *values)

    ctxfs.store.database.run = busy_at_first
    erasure.erase(ctxfs.store, ctxfs.store.files("/secret"))
    assert holding(home, "zyzzyva") == []


@pytest.mark.sqlite
def test_a_long_search_does_not_keep_the_log_from_starting_over(ctxfs):
    ctxfs.store.write("/rows", Content("row\n" * 100_000))  # starts no indexer, which would read
    blocked = []

    def checkpoint(*_):
        with Ctxfs() as other:
            other.store.database.run("PRAGMA busy_timeout = 0")
            blocked.append(other.store.database.run("PRAGMA wal_checkpoint(TRUNCATE)")[0][0])

    with progress.watched_by(checkpoint):
        ctxfs.search("row", mode="exact")
    assert set(blocked) == {0}


@pytest.mark.sqlite
def test_snapshots_that_would_always_overlap_let_a_large_log_start_over(ctxfs, monkeypatch):
    log = ctxfs.store.workspace.folder / "store.db-wal"
    with Ctxfs() as other, contextlib.ExitStack() as older:
        older.enter_context(other.store.database.reading())
        other.store.files("/")
        ctxfs.store.write("/large", Content(os.urandom(5_000_000).hex()))
        monkeypatch.setattr("time.sleep", lambda _: older.close())
        with ctxfs.store.database.reading():
            ctxfs.store.files("/")
            older.close()
            assert log.stat().st_size > 10_000_000
            other.store.write("/small", Content("text"))
            assert log.stat().st_size < 5_000_000


def test_prune_spares_what_is_written_while_it_asks(ctxfs, command):
    for name in ("idle", "rewritten", "repeated"):
        ctxfs.offload(name, path=f"/notes/{name}")
    line = command.line("prune", "/notes", "--older-than", 0)
    with subprocess.Popen(line, stdin=PIPE, stdout=PIPE, stderr=PIPE) as prune:
        assert prune.stderr.read(13) == b"Erase 3 files"
        ctxfs.offload("new", path="/notes/rewritten")
        ctxfs.offload("repeated", path="/notes/repeated")
        assert b"Erased 1 file." in prune.communicate(b"y\n")[0]
    assert [file.path for file in ctxfs.store.files("/")] == ["/notes/repeated", "/notes/rewritten"]
