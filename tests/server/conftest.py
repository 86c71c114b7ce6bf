import os
import shutil
import subprocess
from pathlib import Path

import platformdirs
import pytest


@pytest.fixture(scope="session")
def installed():
    """A cache folder with the packages that clients/package.json names."""
    folder = platformdirs.user_cache_path("ctxfs-test-clients", False)
    shutil.copytree(Path(__file__).with_name("clients"), folder, dirs_exist_ok=True)
    install = [
        shutil.which("npm") or "npm",
        "install",
        "--prefer-offline",
        "--no-audit",
        "--no-fund",
    ]
    subprocess.run(install, cwd=folder, check=True, timeout=600)
    return folder


@pytest.fixture
def programs(installed, monkeypatch):
    monkeypatch.setenv("PATH", str(installed / "node_modules" / ".bin"), prepend=os.pathsep)
