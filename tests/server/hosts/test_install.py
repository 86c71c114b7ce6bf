import json
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from ctxfs.server.hosts import MODULES, load
from ctxfs.server.hosts.config.files import ConfigFile
from ctxfs.server.hosts.install import apply, plan_install, plan_uninstall
from ctxfs.server.hosts.installation import Installation
from ctxfs.storage.errors import CtxfsError

THEIR_HOOK = {"hooks": [{"type": "command", "command": "lint"}]}
STYLES = {
    "plain": lambda text: text,
    "bom and crlf": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "no final newline": str.rstrip,
    "empty": lambda text: "",
}


@pytest.fixture
def home(tmp_path):
    (tmp_path / "my home").mkdir()
    return tmp_path / "my home"


@pytest.fixture
def setup_for(home):
    def setup(host, **fields):
        defaults = {"program": ("/opt/my tools/ctxfs",), "platform": "linux", "environment": {}}
        return Installation(host, Path("/data"), user_home=home, **defaults | fields)

    return setup


def paths_of(setup):
    return [path for path in load(setup.host).additions(setup) if path.suffix != ".js"]


def settings_of(path):
    return ConfigFile(path, path.read_bytes()).settings()


def save(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes((content if isinstance(content, str) else json.dumps(content)).encode())


def everything_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def a_persons_config(setup, path):
    key = load(setup.host).SERVERS
    if path.suffix == ".toml":
        return f'# mine\nmodel = "m"\n\n[{key}.db]\ncommand = "db" # local\n\n[tui]\nx = 1\n'
    server = '["db", "-v"]' if setup.host == "opencode" else '"db", "args": ["-v"]'
    return (
        f'{{\n    // mine\n    "{key}": {{\n        "db": {{"command": {server}}}, // local\n'
        f'        "web": {{"url": "https://example.com/a"}},\n    }},\n'
        f'    "hooks": {{"PreCompact": [], "PostToolUse": [{json.dumps(THEIR_HOOK)}]}}\n}}\n'
    )


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("host", MODULES)
def test_install_is_repeatable_and_uninstall_restores_every_byte(host, style, setup_for, home):
    setup = setup_for(host)
    for path in paths_of(setup):
        save(path, STYLES[style](a_persons_config(setup, path)))
    before = everything_in(home)

    apply(plan_install(setup, wrap=True))
    assert "ctxfs" in settings_of(paths_of(setup)[0])[load(host).SERVERS]
    assert set(before.values()) <= set(everything_in(home).values()), "each has a backup"
    assert plan_install(setup, wrap=True) == []

    apply(plan_uninstall(setup))
    assert everything_in(home) == before
    assert plan_uninstall(setup) == []


@pytest.mark.parametrize("platform", ["linux", "darwin", "win32"])
@pytest.mark.parametrize("host", MODULES)
def test_files_and_folders_that_install_created_are_deleted(host, platform, setup_for, home):
    setup = setup_for(host, platform=platform)
    apply(plan_install(setup))
    assert everything_in(home)
    apply(plan_uninstall(setup))
    assert list(home.iterdir()) == []


@pytest.mark.parametrize("host", MODULES)
def test_an_empty_folder_that_was_there_before_stays(host, setup_for, home):
    setup = setup_for(host)
    paths_of(setup)[-1].parent.mkdir(parents=True)
    before = set(home.rglob("*"))
    apply(plan_install(setup))
    apply(plan_uninstall(setup))
    assert set(home.rglob("*")) == before


def test_a_created_folder_that_came_into_use_stays_with_nothing_of_ctxfs(setup_for, home):
    apply(plan_install(setup_for("opencode")))
    (theirs := home / ".config/opencode/themes").mkdir()
    apply(plan_uninstall(setup_for("opencode")))
    assert set(home.rglob("*")) == {theirs, *theirs.parents[:2]}


@pytest.mark.parametrize("order", [("opencode", "vscode"), ("vscode", "opencode")])
def test_a_folder_that_two_hosts_share_goes_with_the_last(order, setup_for, home):
    for host in ("opencode", "vscode"):
        apply(plan_install(setup_for(host)))
    for host in order:
        assert plan_uninstall(setup_for("claude-desktop")) == []
        apply(plan_uninstall(setup_for(host)))
    assert list(home.iterdir()) == []


def test_an_install_that_fails_leaves_no_folder(setup_for, home):
    changes = plan_install(setup_for("opencode"))
    with pytest.raises(CtxfsError, match="Another program"):
        apply([*changes[:-1], replace(changes[-1], old=b"what it held when planned")])
    assert list(home.iterdir()) == []


@pytest.mark.parametrize(
    ("host", "platform", "environment", "expected"),
    [
        ("claude-desktop", "darwin", {}, "Library/Application Support/Claude/"),
        ("claude-desktop", "win32", {"APPDATA": "roam"}, "roam/Claude/"),
        ("vscode", "linux", {}, ".config/Code/User/mcp.json"),
        ("claude-code", "linux", {}, ".claude.json"),
        ("claude-code", "linux", {"CLAUDE_CONFIG_DIR": "cc"}, "cc/.claude.json"),
        ("codex", "linux", {"CODEX_HOME": "cx"}, "cx/config.toml"),
        ("gemini", "linux", {"GEMINI_CLI_HOME": "g"}, "g/.gemini/settings.json"),
        ("opencode", "darwin", {}, ".config/opencode/opencode.json"),
    ],
)
def test_each_host_is_set_up_where_it_looks(host, platform, environment, expected, setup_for, home):
    environment = {name: str(home / value) for name, value in environment.items()}
    path = paths_of(setup_for(host, platform=platform, environment=environment))[0]
    assert path.relative_to(home).as_posix().startswith(expected)


def test_the_store_build_of_claude_desktop_is_found(setup_for, home):
    folder = home / "AppData/Local/Packages/Claude_abc/LocalCache/Roaming/Claude"
    folder.mkdir(parents=True)
    assert paths_of(setup_for("claude-desktop", platform="win32"))[0].parent == folder


def test_opencode_is_uninstalled_from_its_first_config_after_a_second_appears(setup_for, home):
    apply(plan_install(setup_for("opencode")))
    save(second := home / ".config/opencode/opencode.jsonc", "{}")
    apply(plan_uninstall(setup_for("opencode")))
    assert everything_in(home) == {second: b"{}"}


def test_uninstall_keeps_what_the_person_added_since(setup_for):
    setup = setup_for("claude-code")
    _, path = paths_of(setup)
    save(path, {"permissions": {"allow": ["mcp__ctxfs__search"]}})
    apply(plan_install(setup))
    settings = settings_of(path)
    settings["hooks"]["PreCompact"][0]["hooks"] += THEIR_HOOK["hooks"]
    settings["permissions"]["allow"].append("Bash(ls)")
    save(path, settings)

    apply(plan_uninstall(setup))
    assert settings_of(path) == {
        "permissions": {"allow": ["mcp__ctxfs__search", "Bash(ls)"]},
        "hooks": {"PreCompact": [THEIR_HOOK]},
    }


def test_cursors_format_version_stays_while_other_hooks_need_it(setup_for):
    setup = setup_for("cursor")
    _, path = paths_of(setup)
    apply(plan_install(setup))
    settings = settings_of(path)
    settings["hooks"]["stop"] = [{"command": "notify"}]
    save(path, settings)
    apply(plan_uninstall(setup))
    assert settings_of(path) == {"version": 1, "hooks": {"stop": [{"command": "notify"}]}}


def test_installing_again_updates_every_command_where_it_stands(setup_for):
    setup = setup_for("codex")
    config, hooks = paths_of(setup)
    save(config, '[mcp_servers.db]\ncommand = "db"\n')
    apply(plan_install(setup, wrap=True))
    settings = settings_of(hooks)
    settings["hooks"]["PostToolUse"].append(THEIR_HOOK)
    save(hooks, settings)

    moved = replace(setup, data=Path("/moved"), allow=(Path("/docs"),))
    apply(plan_install(moved))
    servers = settings_of(config)["mcp_servers"]
    assert servers["db"]["args"] == [
        "wrap",
        "--home",
        str(moved.data),
        "--project",
        ".",
        "--",
        "db",
    ]
    assert servers["ctxfs"]["args"][-2:] == ["--allow", str(Path("/docs"))]
    ours, theirs = settings_of(hooks)["hooks"]["PostToolUse"]
    assert (ours["hooks"][0]["command"], theirs) == (moved.hook_line, THEIR_HOOK)


def test_wrap_leaves_alone_what_it_could_break(setup_for):
    setup = setup_for("cursor")
    path = paths_of(setup)[0]
    untouched = {
        "remote": {"url": "https://example.com"},
        "one string": {"command": "npx -y server"},
        "elsewhere": {"command": "db", "cwd": "/srv"},
        "own tools": {"command": "uvx", "args": ["ctxfs", "wrap", "--tools", "--", "db"]},
        "broken": None,
    }
    save(path, {"mcpServers": {**untouched, "db": {"command": "db", "env": {"KEY": "k"}}}})
    apply(plan_install(setup, wrap=True))
    servers = settings_of(path)["mcpServers"]
    assert {name: servers[name] for name in untouched} == untouched
    assert (servers["db"]["args"][-2:], servers["db"]["env"]) == (["--", "db"], {"KEY": "k"})


@pytest.mark.parametrize("args", [["serve"], ["serve", "--home", "/mine"]])
def test_an_entry_written_by_hand_is_backed_up_and_comes_back(args, setup_for, home):
    setup = setup_for("claude-desktop")
    save(paths_of(setup)[0], {"mcpServers": {"ctxfs": {"command": "ctxfs", "args": args}}})
    before = everything_in(home)
    apply(plan_install(setup))
    apply(plan_uninstall(setup))
    assert everything_in(home) == before


@pytest.mark.parametrize("text", ['{"hooks": ', '{"hooks": []}', '{"hooks": {"PreCompact": 1}}'])
def test_one_unusable_file_stops_the_whole_install(text, setup_for):
    setup = setup_for("codex")
    save(paths_of(setup)[1], text)
    with pytest.raises(CtxfsError, match=r"hooks\.json cannot be used"):
        plan_install(setup)


def test_a_file_written_by_the_host_meanwhile_is_not_overwritten(setup_for, home):
    setup = setup_for("codex")
    changes = plan_install(setup)
    save(hooks := paths_of(setup)[1], "{}")
    with pytest.raises(CtxfsError, match="Another program"):
        apply(changes)
    assert everything_in(home) == {hooks: b"{}"}


def test_the_change_shown_leaves_out_other_servers_keys(setup_for):
    setup = setup_for("claude-desktop")
    servers = {"db": {"command": "db", "env": {"KEY": "s3cret"}}}
    save(paths_of(setup)[0], json.dumps({"mcpServers": servers}, indent=2))
    shown = "\n".join(plan_install(setup)[-1].diff())
    assert '+    "ctxfs": {' in shown
    assert "s3cret" not in shown


@pytest.mark.skipif(os.name != "posix", reason="a POSIX shell")
def test_a_hook_command_reaches_the_program_as_written(setup_for):
    program = (sys.executable, "-c", "import sys; print(sys.argv[-1])")
    setup = replace(setup_for("codex", program=program), data=Path("/a b/it's $HOME; `x` é"))
    run = subprocess.run(["sh", "-c", setup.hook_line], capture_output=True, text=True)
    assert run.stdout == f"{setup.data}\n"


def test_a_windows_hook_command_does_not_open_with_a_quote(setup_for):
    setup = setup_for("codex", platform="win32", program=("C:\\Users\\Ann O'Neil\\ctxfs.exe",))
    assert setup.hook_line == 'C:/"Users/Ann O\'Neil/ctxfs.exe" hook codex --home /data'
    with pytest.raises(CtxfsError, match="shells on Windows"):
        plan_install(replace(setup, data=Path("C:/100%/data")))
