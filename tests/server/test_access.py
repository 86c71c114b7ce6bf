import json
import os

import pytest

from ctxfs.server.api import Ctxfs, CtxfsError
from ctxfs.storage import limits


def put(path, text="some text\n"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")
    return path


def refusal(file, **options):
    with Ctxfs(**options) as ctxfs:
        with pytest.raises(CtxfsError) as refused:
            ctxfs.offload(file=file)
        assert ctxfs.store.files("/") == []
    return str(refused.value)


def test_a_file_of_the_project_is_read_by_any_spelling(project):
    file = put(project / "logs" / "naïve run.log")
    with Ctxfs() as ctxfs:
        spellings = (file, "logs/naïve run.log", file.as_uri(), "nai\u0308ve run.log")
        assert len({ctxfs.offload(file=spelling) for spelling in spellings}) == 1


def test_nothing_leads_out_of_the_project(project, tmp_path):
    outside = put(tmp_path / "outside.txt")
    (project / "link.txt").symlink_to(outside)
    for file in (outside, "../outside.txt", "link.txt", tmp_path / "absent.txt"):
        assert "--allow" in refusal(file)


def test_without_a_project_only_allowed_folders_are_read(tmp_path):
    report = put(tmp_path / "papers" / "2026" / "report.txt")
    assert "--allow" in refusal(report, project="/")
    with Ctxfs(project="/", allow=[tmp_path / "papers"]) as ctxfs:
        assert "some text" in ctxfs.offload(file="Report.txt")


def test_a_bare_name_that_fits_two_files_is_not_guessed(project):
    put(project / "a" / "x.log")
    put(project / "b" / "x.log")
    assert "2 files are named" in refusal("x.log")


@pytest.mark.parametrize(
    "name",
    [
        ".env",
        ".env.local",
        "prod.env",
        "id_ed25519",
        "tls.key",
        ".aws/config",
        "secrets.yaml",
        ".git/config",
    ],
)
def test_credentials_are_refused_also_through_a_link(project, name):
    (project / "harmless.txt").symlink_to(put(project / name))
    assert "credential" in refusal(name)
    assert "credential" in refusal("harmless.txt")


def test_a_private_key_is_refused_under_any_name(project):
    put(project / "deploy", "-----BEGIN OPENSSH PRIVATE KEY-----\nabc\n")
    assert "credential" in refusal("deploy")


@pytest.mark.parametrize("name", [".env.example", "secrets.py", "environment.md"])
def test_files_about_credentials_are_read(project, name):
    with Ctxfs() as ctxfs:
        assert "some text" in ctxfs.offload(file=put(project / name))


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="no FIFOs here")
def test_a_pipe_or_a_folder_is_refused_without_waiting(project):
    os.mkfifo(project / "pipe")
    assert "regular file" in refusal("pipe")
    assert "regular file" in refusal(".")


def test_a_file_past_the_limit_is_refused_by_its_size(project):
    os.truncate(put(project / "huge.log"), limits.FILE_BYTES + 1)
    assert "256 MB" in refusal("huge.log")


def test_only_this_projects_host_transcripts_are_read(project, tmp_path, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / "claude"))

    def transcript(name, cwd):
        record = {"type": "user", "cwd": str(cwd), "message": {"role": "user", "content": "hi"}}
        return put(tmp_path / "claude" / "projects" / name / "talk.jsonl", json.dumps(record))

    assert "--allow" in refusal(transcript("other", f"{project}-other"))
    with Ctxfs() as ctxfs:
        assert "stored" in ctxfs.offload(file=transcript("own", project))
