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
    assert resolve(project=folder) == resolve("default", project=folder)
    assert resolve(project=folder).project is None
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


@pytest.fixture
def name_with(monkeypatch):
    """The workspace's name under a shared database, which `resolve` never connects to."""
    monkeypatch.setenv("CTXFS_DATABASE_URL", "unusable")

    def name(remote, folder="."):
        git("init", folder)
        git("-C", folder, "config", "remote.origin.url", remote)
        return resolve(project=folder).name

    return name


def test_with_a_database_projects_at_one_path_are_told_apart_by_their_remotes(name_with):
    remotes = [
        "example.com/a/app",
        "example.com/b/app",
        "example.org/a/app",
        "example.com:81/a/app",
    ]
    assert len({name_with(f"https://{remote}") for remote in remotes}) == len(remotes)


@pytest.mark.parametrize(
    "remote",
    [
        "git@example.com:Team/app.git",
        "ssh://git@example.com:22/team/app",
        "https://ci:s3cret@Example.com/team/app.git/",
    ],
)
def test_with_a_database_every_clone_and_worktree_shares_a_workspace(name_with, remote, tmp_path):
    name = name_with("https://example.com/team/app")
    git("commit", "--allow-empty", "-m", "start")
    git("worktree", "add", tmp_path / "branch")
    assert (
        name == name_with(remote, tmp_path / "clone") == resolve(project=tmp_path / "branch").name
    )


@pytest.mark.parametrize("remote", ["", "/src/app", "file:///src/app", "http://localhost:3000/app"])
def test_with_a_database_a_path_alone_is_no_identity(name_with, remote, monkeypatch):
    names = {name_with(remote), name_with(remote, "../other/project"), resolve(project="/").name}
    monkeypatch.delenv("CTXFS_DATABASE_URL")
    assert len(names - {resolve().name, "default"}) == 3
