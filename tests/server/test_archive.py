import hashlib
import json
import zipfile
from pathlib import Path

import pytest
from click.testing import CliRunner

from ctxfs.server.api import Ctxfs
from ctxfs.server.cli.group import ctxfs as group
from ctxfs.storage import content, integrity, limits, workspace
from ctxfs.storage.pages import Stream

UTF_16 = "Grüße\r\n".encode("utf-16")


def command(*words):
    return CliRunner().invoke(group, words, catch_exceptions=False)


def move(name="a.zip", source="here", target="there"):
    assert command("export", name, "--workspace", source).exit_code == 0
    return command("import", name, "--workspace", target).stdout


def everything(ctxfs):
    store = ctxfs.store
    return {
        file.address: (file.title, file.written, [store.stream(file, stream) for stream in Stream])
        for newest in store.files("/")
        for file in store.versions(newest.path)
    }


def chat(turns, about="the parser"):
    roles = ("user", "assistant")
    return [
        {"role": roles[n % 2], "content": f"Step {n} of {about if n else 'it'}. " * 30}
        for n in range(turns)
    ]


@pytest.fixture
def here():
    with Ctxfs("here") as ctxfs:
        for text in ("first plan\n", "second plan\n"):
            ctxfs.offload(text, path="/notes/plan.md")
        yield ctxfs


@pytest.fixture
def there():
    with Ctxfs("there") as ctxfs:
        yield ctxfs


def test_versions_originals_and_transcripts_arrive_whole(here, there):
    here.store.write("/é x/greeting.txt", content.from_bytes(UTF_16), "A greeting")
    for path, text in {"/empty": "", "/notes": "nul\0 and no newline", "/half": "\ud83d"}.items():
        here.store.write(path, content.from_text(text))
    summary = here.summarize_transcript(chat(6), session="fix")
    assert move().startswith("Imported 6 files into workspace there.")
    assert everything(there) == everything(here)
    assert there.original("/é x/greeting.txt") == UTF_16
    assert there.messages("fix") == chat(6)
    assert there.summarize_transcript(session="fix") == summary
    assert "second plan" in there.search("plan")
    assert integrity.verify(there.store) == []


def test_the_archive_holds_ordinary_private_files(here):
    move()
    with zipfile.ZipFile("a.zip") as archive:
        assert archive.read("files/notes/plan.md") == b"second plan\n"
        assert archive.read("files/notes/plan.md@1") == b"first plan\n"
    assert [(f.name, f.stat().st_mode & 0o777) for f in Path().iterdir()] == [("a.zip", 0o600)]


def test_a_compacted_history_goes_on_unchanged_in_the_new_store(here, there):
    options = {"context_window": 16_000, "session": "fix"}
    compacted = here.compact_transcript(chat(80), **options)
    assert "summary" in compacted.steps
    move()
    assert there.compact_transcript(chat(82), **options).messages[:-2] == compacted.messages
    assert there.messages("fix") == chat(82)


def test_other_text_at_a_path_stays_and_importing_again_adds_nothing(here, there):
    here.offload("an unrelated file", path="/notes/plan~2.md")
    here.summarize_transcript(chat(4), session="fix")
    there.offload("my own plan", path="/notes/plan.md")
    there.summarize_transcript(chat(4, "the lexer"), session="fix")
    before = everything(there)
    assert "the archive's is at /notes/plan~3.md." in move()
    after = everything(there)
    assert {address: after[address] for address in before} == before
    assert there.original("/notes/plan~3.md@1") == b"first plan\n"
    assert there.messages("fix~2") == chat(4)
    assert move("b.zip").startswith("Imported 0 files")
    assert everything(there) == after


def test_a_history_that_went_on_elsewhere_is_continued(here, there):
    here.summarize_transcript(chat(4), session="fix")
    move()
    there.summarize_transcript(chat(8), session="fix")
    there.offload("third plan\n", path="/notes/plan.md")
    assert move("b.zip").startswith("Imported 0 files")
    assert move("c.zip", "there", "here").startswith("Imported 2 files")
    here.summarize_transcript(chat(10), session="fix")
    assert here.messages("fix") == chat(10)
    assert [file.version for file in here.store.files("/")] == [3, 1]


def test_a_workspace_moves_from_postgresql_to_sqlite_and_back(postgres, here, there, monkeypatch):
    here.summarize_transcript(chat(6), session="fix")
    command("export", "a.zip", "--workspace", "here")
    with monkeypatch.context() as embedded:
        embedded.delenv("CTXFS_DATABASE_URL")
        command("import", "a.zip", "--workspace", "laptop")
        command("export", "b.zip", "--workspace", "laptop")
    command("import", "b.zip", "--workspace", "there")
    assert everything(there) == everything(here)


def test_a_mistyped_workspace_is_neither_exported_nor_created(here):
    result = command("export", "a.zip", "--workspace", "hree")
    assert (result.exit_code, Path("a.zip").exists()) == (1, False)
    assert "hree holds no files to export. Choose one with --workspace: here." in result.stderr
    assert not workspace.resolve("hree").exists()


def test_an_export_never_replaces_a_file(here):
    here.offload("text", path="/notes/a.md")
    Path("a.zip").write_text("mine")
    assert "it exists" in command("export", "a.zip", "--workspace", "here").stderr
    assert Path("a.zip").read_text() == "mine"


def rewrite(change, compression=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile("a.zip") as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(members.pop("manifest.json"))
    change(members, manifest)
    with zipfile.ZipFile("a.zip", "w", compression, compresslevel=1) as archive:
        for name, data in {"manifest.json": json.dumps(manifest), **members}.items():
            archive.writestr(name, data)


def not_utf_8(members, manifest):
    members[PLAN] = b"\xff"
    manifest["files"][-1]["versions"][-1]["sha256"][PLAN] = hashlib.sha256(b"\xff").hexdigest()


PLAN = "files/notes/plan.md"
DAMAGE = {
    "not a whole zip": lambda: Path("a.zip").write_bytes(Path("a.zip").read_bytes()[:-40]),
    "does not match": lambda: rewrite(lambda members, _: members.update({PLAN: b"altered"})),
    "is missing": lambda: rewrite(lambda members, _: members.pop(PLAN)),
    "not UTF-8": lambda: rewrite(not_utf_8),
    "Upgrade ctxfs": lambda: rewrite(lambda _, manifest: manifest.update(format=2, files=None)),
    "no valid manifest": lambda: rewrite(lambda _, m: m["files"][-1].update(path="/../x")),
    "other than deflate": lambda: rewrite(lambda *_: None, zipfile.ZIP_BZIP2),
    "--max-mb": lambda: rewrite(lambda members, _: members.update(x=bytes(2 * limits.MEGABYTE))),
}


@pytest.mark.parametrize("message", DAMAGE)
def test_a_bad_archive_is_refused_before_anything_is_written(here, there, message):
    here.offload("sound, and first in the archive", path="/a")
    command("export", "a.zip", "--workspace", "here")
    DAMAGE[message]()
    result = command("import", "a.zip", "--workspace", "there", "--max-mb", "1")
    assert (result.exit_code, everything(there)) == (1, {})
    assert message in result.stderr


def test_a_member_past_the_limit_is_refused_by_its_stated_size(here, there):
    command("export", "a.zip", "--workspace", "here")
    with zipfile.ZipFile("a.zip", "a") as archive:
        archive.getinfo(PLAN).file_size = limits.FILE_BYTES + 1
        archive.comment = b"makes zipfile write its directory again"
    assert "limit of 256 MB" in command("import", "a.zip", "--workspace", "there").stderr
