import pytest
from hypothesis import settings

from ctxfs.storage import workspace
from ctxfs.storage.store import Store

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.register_profile("long", deadline=None, max_examples=5000)
settings.load_profile("quick")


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
def store(project):
    opened = Store(workspace.resolve())
    yield opened
    opened.close()


@pytest.fixture
def anyio_backend():
    return "asyncio"
