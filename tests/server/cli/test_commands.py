import json
import os
import re
import sys

import pytest

from ctxfs.server.api import Ctxfs

LOUD = "for n in range(3000): print('step', n, 'of the build')"


def python(code):
    return ["run", "--", sys.executable, "-c", code]


def test_what_is_piped_in_comes_back_byte_for_byte(ctxfs):
    data = "\ufeffnaïve\r\n\x1b[31mred\x1b[0m\r\nno newline".encode("utf-16-le")
    path = ctxfs("offload", stdin=data).stdout.split()[1].decode()
    assert ctxfs("cat", path).stdout == data
    assert "1: naïve" in ctxfs("search", "naive").stdout.decode()
    assert ctxfs("ls").stdout.decode().startswith(f"{path} (3 lines")


def test_small_output_passes_unchanged_with_its_exit_status(ctxfs):
    done = ctxfs(
        *python("import os; os.write(1, b'out\\xff'); os.write(2, b'err'); exit(3)"), status=3
    )
    assert (done.stdout, done.stderr) == (b"out\xff", b"err")
    assert b"no-such-program" in ctxfs("run", "--", "no-such-program", status=127).stderr


def test_large_output_from_a_subfolder_is_read_at_the_projects_root(ctxfs, project):
    (project / ".git").mkdir()
    (project / "src").mkdir()
    done = ctxfs(*python(f"{LOUD}\nexit('fatal: it broke')"), status=1, cwd=project / "src")
    assert b"fatal: it broke" in done.stdout
    assert len(done.stdout) < 3000
    with Ctxfs() as root:
        assert b"step 1500 of" in root.original(done.stdout.split()[1].decode())
    [row] = json.loads(ctxfs("stats", "--json").stdout)["usage"]
    assert (row["tool"], row["kept_out"] > 20_000) == ("run", True)


@pytest.mark.skipif(os.name == "nt", reason="signals are POSIX")
def test_output_survives_a_host_that_stops_the_command(ctxfs):
    code = "import os, signal; print('so far', flush=True); input(); "
    stop = "import time; time.sleep(.5); os.kill(os.getppid(), signal.SIGTERM); signal.pause()"
    assert ctxfs(*python(code + stop), stdin=b"\n", status=143).stdout == b"so far\n"


def test_run_and_the_pipe_fail_open(ctxfs, tmp_path):
    (tmp_path / "data").write_text("a file in the way")
    assert ctxfs(*python(LOUD)).stdout.count(b"of the build") == 3000
    done = ctxfs("offload", stdin=b"the only copy")
    assert (done.stdout, b"cannot be used" in done.stderr) == (b"the only copy", True)


def test_a_pipe_that_fails_open_logs_the_fault(ctxfs, tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/workspaces").write_text("a file in the way")
    assert ctxfs("offload", stdin=b"the only copy").stdout == b"the only copy"
    assert " offload: " in (tmp_path / "data/faults.log").read_text("utf-8")


def test_stored_text_cannot_drive_the_terminal(ctxfs):
    ctxfs("offload", stdin=b"title \x1bc\x1b]0;x\x07\r\x08\xc2\x9b2J end\n")
    for words in (["ls"], ["search", "title"]):
        assert not re.search(r"[\x07\x08\x1b\x9b]|\r(?!\n)", ctxfs(*words).stdout.decode())


def test_rm_names_other_copies_and_asks_before_a_folder(ctxfs):
    with Ctxfs() as store:
        for path in ("/a/one.txt", "/a/two.txt"):
            store.offload("the same text", path=path)
        assert b"still in:\n/a/two.txt" in ctxfs("rm", "/a/one.txt").stdout.replace(b"\r", b"")
        ctxfs("rm", "/a", status=1)
        assert [file.path for file in store.store.files("/")] == ["/a/two.txt"]


def test_prune_spares_notes_and_recent_outputs(ctxfs):
    with Ctxfs() as store:
        store.offload("an output")
        store.offload("a note", path="/notes/plan.md")
        assert b"Erased 0 files" in ctxfs("prune").stdout
        ctxfs("prune", "--older-than", 0, "--yes")
        assert [file.path for file in store.store.files("/")] == ["/notes/plan.md"]


@pytest.mark.parametrize("words", [["rm"], ["prune", "--older-than", 0]])
def test_naming_an_old_version_erases_no_newer_one(ctxfs, words):
    with Ctxfs() as store:
        store.offload("old", path="/plan.md")
        store.offload("new", path="/plan.md")
        assert b"name /plan.md." in ctxfs(*words, "--yes", "/plan.md@1", status=2).stderr
        assert store.original("/plan.md") == b"new"


def test_a_transcript_is_summarised_and_its_messages_exported(ctxfs, project):
    messages = [{"role": "user", "content": "Please port the parser to Rust."}]
    (project / "talk.json").write_text(json.dumps(messages))
    assert b"port the parser" in ctxfs("summarize", "talk.json").stdout
    assert json.loads(ctxfs("cat", "--messages", "/transcripts/talk.md").stdout) == messages


@pytest.mark.parametrize("words", [["search", "word"], ["ls"], ["cat", "/a.txt"]])
def test_reading_never_imports_the_mcp_sdk(ctxfs, words):
    with Ctxfs() as store:
        store.offload("a word", path="/a.txt")
    imports = ctxfs(*words, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}).stderr.decode()
    assert re.search(r"\| +click\b", imports)
    assert not re.search(r"\| +(mcp|pydantic)\b", imports)


def test_the_help_lists_every_command_and_the_version_is_told(ctxfs):
    assert b"wrap" in ctxfs("--help").stdout
    assert re.fullmatch(rb"ctxfs \d+\.\d+\.\d+\s*", ctxfs("--version").stdout)


def test_the_demo_recovers_a_line_that_the_preview_left_out_and_leaves_nothing(ctxfs, tmp_path):
    preview, recovered = ctxfs("demo").stdout.decode().split("Any part comes back")
    assert "test_refund_keeps_cents" in preview
    assert ("rates-2026.csv" in preview, "rates-2026.csv" in recovered) == (False, True)
    assert not (tmp_path / "data").exists()
