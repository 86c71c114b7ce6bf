"""A store of each released format opens whole.

After adding a migration, run this file as a script: it writes `stores/format-N.db` once. Never
make an old one again, since its worth is that an old ctxfs wrote it.
"""

import shutil
import tempfile
from pathlib import Path

import pytest

from ctxfs.server.api import Ctxfs
from ctxfs.storage import integrity, schema, usage, workspace
from ctxfs.summarizer import offloading

pytestmark = pytest.mark.sqlite

STORES = Path(__file__).with_name("stores")
LOG = "".join(f"step {n}: built café_{n}\r\n" for n in range(250)).encode("utf-16-le")
TALK = [
    {"role": ("user", "assistant")[n % 2], "content": text}
    for n, text in enumerate(["Please port the parser to Rust.", *(f"Turn {n}." for n in range(8))])
]
FORKED = [[{"role": "user", "content": f"State {n}."}, *TALK[1:n]] for n in (6, 7)]
FITTING = {"context_window": 9000, "session": "talk", "max_turns": 6, "keep_recent": 2}


def fill(ctxfs):
    """Uses every table and stream: versions, an original, a fork, a rewritten turn and a plan."""
    for text in ("First plan.", "Second plan."):
        ctxfs.offload(text, path="/notes/plan.md")
    offloading.offload(ctxfs.store, offloading.read(LOG, "utf-16le"), path="/build.log")
    ctxfs.compact_transcript(TALK, **FITTING)
    for history in FORKED:
        ctxfs.summarize_transcript(history, session="talk")
    ctxfs.search("plan")


@pytest.mark.parametrize("number", range(1, len(schema.MIGRATIONS) + 1))
def test_a_store_of_each_format_opens_whole_and_goes_on(number):
    (place := workspace.resolve()).create_folder()
    shutil.copy(STORES / f"format-{number}.db", place.folder / "store.db")
    with Ctxfs() as ctxfs:
        assert integrity.verify(ctxfs.store) == []
        assert [row.tool for row in usage.history(ctxfs.store)] == ["search"]
        assert ctxfs.original("/notes/plan.md@1") == b"First plan."
        assert ctxfs.original("/notes/plan.md") == b"Second plan."
        assert ctxfs.original("/build.log") == LOG
        assert "250: step 249: built café_249" in ctxfs.search("café_249")
        assert ctxfs.messages("talk~2") == FORKED[-1]
        longer = [*TALK, {"role": "assistant", "content": "After the upgrade."}]
        assert (
            TALK[0]["content"] in ctxfs.compact_transcript(longer, **FITTING).messages[0]["content"]
        )
        assert ctxfs.messages("talk") == longer
        assert ctxfs.store.database.run("PRAGMA journal_mode") == [("wal",)]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home, Ctxfs("fixture", home=home) as made:
        fill(made)
        # SQLite refuses to replace a file here, and leaves no free pages in the copy.
        made.store.database.run(
            "VACUUM INTO ?", str(STORES / f"format-{len(schema.MIGRATIONS)}.db")
        )
