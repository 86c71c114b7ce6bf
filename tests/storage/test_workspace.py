import subprocess
from pathlib import Path

import pytest

from ctxfs.storage.workspace import resolve


def git(*words):
    identity = ["-c", "user.name=a", "-c", "user.email=a@example.com"]
    subprocess.run(["git", *identity, *words], check=True, capture_output=True)


def test_subfolders_and_worktrees_share_the_repositorys_workspace(project, tmp_path):
    git("init")
    git("commit", "--allow-empty", "-m", "start")
    git("worktree", "add", tmp_path / "branch")
    (project / "src").mkdir()
    names = {resolve(project=f).name for f in (project, project / "src", tmp_path / "branch")}
    assert len(names) == 1


def test_projects_of_the_same_name_do_not_share(tmp_path):
    assert resolve(project=tmp_path / "a/app").name != resolve(project=tmp_path / "b/app").name


@pytest.mark.parametrize("folder", ["/", "~"])
def test_the_root_and_the_home_folder_are_no_project(folder, project):
    assert (resolve(project=folder).name, resolve(project=folder).project) == ("default", None)
    assert resolve(project=folder, roots=[project]) == resolve(project=project)


def test_a_repository_of_dotfiles_does_not_swallow_projects(tmp_path, project, monkeypatch):
    (tmp_path / ".git").mkdir()
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    assert resolve().project == project


@pytest.mark.parametrize("name", ["../other", "/etc", "a/b", "..", "Team"])
def test_a_name_that_looks_like_a_path_stays_in_the_data_folder(name, tmp_path):
    found = resolve(name)
    assert found.folder.resolve().parent == Path(tmp_path, "data", "workspaces")
    assert found.name != resolve("team").name
