import json
import sqlite3
from contextlib import closing

import pytest
from click.testing import CliRunner

from ctxfs.server import faults
from ctxfs.server.cli.hosts import doctor, install, uninstall
from ctxfs.server.hosts.install import apply, plan_install
from ctxfs.server.hosts.installation import Installation
from ctxfs.storage import content


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """So that no test sees the hosts of the person who runs it."""
    folder = tmp_path / "home"
    folder.mkdir()
    for name in ("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"):
        monkeypatch.setenv(name, str(folder))
    for name in ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME", "XDG_CONFIG_HOME"):
        monkeypatch.delenv(name, raising=False)
    return folder


def run(command, *arguments):
    return CliRunner().invoke(command, arguments, catch_exceptions=False)


def test_a_dry_run_shows_the_change_and_writes_nothing(home):
    assert "+[mcp_servers.ctxfs]" in run(install, "codex", "--dry-run").output
    assert list(home.iterdir()) == []


def test_an_installed_host_is_healthy_until_it_is_uninstalled():
    assert "is installed in OpenCode" in run(install, "opencode").output
    report = run(doctor)
    assert "OpenCode: The server starts and offers its tools, and the hooks run." in report.output
    assert report.exit_code == 0

    run(uninstall, "opencode")
    assert "not installed in any host" in run(doctor).output


def test_a_program_that_has_moved_and_untrusted_hooks_are_named(tmp_path):
    apply(plan_install(Installation("codex", tmp_path, program=(str(tmp_path / "ctxfs"),))))
    report = run(doctor)
    assert report.exit_code == 1
    for expected in ("server does not start", "hook does not run", "install codex", "/hooks"):
        assert expected in report.output


def test_a_server_that_ends_at_once_is_quoted_and_disagreement_is_named(home):
    run(install, "cursor")
    path = home / ".cursor/mcp.json"
    config = json.loads(path.read_text())
    config["mcpServers"]["ctxfs"]["args"] += ["--workspace", "other", "--nonsense"]
    path.write_text(json.dumps(config))
    report = run(doctor).output
    assert "--nonsense" in report
    assert "do not all use the same data folder and workspace" in report


def test_damage_and_logged_faults_are_shown(store):
    store.write("/notes/plan.md", content.from_text("the plan\n"))
    with closing(sqlite3.connect(store.workspace.folder / "store.db")) as database, database:
        database.execute("UPDATE pages SET body = ?", (b"the scam\n",))
    with faults.failing_open("hook codex"):
        raise OSError("disk on fire")
    report = run(doctor)
    assert report.exit_code == 1
    assert "/notes/plan.md has a page that does not match its hash" in report.output
    assert "hook codex: disk on fire" in report.output
