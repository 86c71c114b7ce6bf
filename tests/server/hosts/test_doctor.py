import json
import sqlite3
import sys
from contextlib import closing

import pytest
from click.testing import CliRunner

from ctxfs.server import faults
from ctxfs.server.api import Ctxfs
from ctxfs.server.cli.hosts import doctor, install, uninstall
from ctxfs.server.hosts.install import apply, plan_install
from ctxfs.server.hosts.installation import Installation, this_program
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


def save(path, settings):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(settings))


def by_hand(*arguments, **fields):
    program, *rest = this_program()
    return {"command": program, "args": [*rest, *arguments], **fields}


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


@pytest.mark.sqlite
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


def test_a_database_is_verified_and_missed_when_it_stops(cluster):
    with Ctxfs("team") as ctxfs:
        ctxfs.offload("the plan\n", path="/notes/plan.md")
        assert "Every page in PostgreSQL" in run(doctor).output
        ctxfs.store.database.run("UPDATE pages SET body = ?", b"the scam\n")
    assert "/notes/plan.md has a page that does not match its hash" in run(doctor).output
    cluster.stop()
    report = run(doctor, "--home", "never used")
    assert (report.exit_code, "PostgreSQL database cannot be used" in report.output) == (1, True)


def test_a_database_that_only_the_server_is_given_is_checked_and_named(home):
    run(install, "cursor")
    config = json.loads((path := home / ".cursor/mcp.json").read_text())
    config["mcpServers"]["ctxfs"]["env"] = {"CTXFS_DATABASE_URL": "unusable"}
    save(path, config)
    report = run(doctor).output
    assert "do not all get the same CTXFS_DATABASE_URL" in report
    assert "is not of the form" in report


def test_a_wrapped_server_whose_program_is_missing_is_named(home):
    programs = {"db": "no-such-server", "fine": sys.executable, "local": "./bin/server"}
    listed = {name: {"command": program} for name, program in programs.items()}
    save(home / ".cursor/mcp.json", {"mcpServers": listed})
    run(install, "cursor", "--wrap")
    [problem] = [line for line in run(doctor).output.splitlines() if line.startswith("problem")]
    assert '"db" cannot start: no-such-server is not found' in problem


@pytest.mark.parametrize(("name", "listed"), [("allowed", "db"), ("excluded", "ctxfs")])
def test_a_list_that_keeps_gemini_from_the_server_is_named(home, name, listed):
    save(home / ".gemini/settings.json", {"mcp": {name: [listed]}})
    assert f"mcp.{name}" in run(install, "gemini").output
    report = run(doctor)
    assert (report.exit_code, f"mcp.{name}" in report.output) == (1, True)


def test_install_takes_over_a_setup_made_by_hand_and_uninstall_gives_it_back(home, tmp_path):
    first, second, data = str(tmp_path), str(home), str(tmp_path / "mine")
    server = by_hand("serve", f"--allow={first}", env={"CTXFS_HOME": data})
    made = {"mcpServers": {"ctxfs": server, "db": by_hand("wrap", sys.executable, "-V")}}
    save(path := home / ".cursor/mcp.json", made)
    assert "do not all use the same data folder" in run(doctor).output

    run(install, "cursor", "--allow", second)
    assert "already installed" in run(install, "cursor").output
    place = ["--home", data, "--project", "${workspaceFolder}"]
    now = json.loads(path.read_text())["mcpServers"]
    assert now["db"] == by_hand("wrap", *place, "--", sys.executable, "-V")
    assert now["ctxfs"]["args"][-8:] == [*place, "--allow", first, "--allow", second]
    assert run(doctor).exit_code == 0

    run(install, "cursor", "--allow", second)
    assert first not in json.loads(path.read_text())["mcpServers"]["ctxfs"]["args"]
    run(uninstall, "cursor")
    assert json.loads(path.read_text()) == made
