"""The hosts themselves, after `ctxfs install`. Run by scripts/test-hosts."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.hosts

GOAL = "Make the zebra build pass without touching the lockfile."
NEEDLE = "resolved quokka_shim from mirror 41"
BUILD = f"""
import sys
for n in range(1200):
    print({NEEDLE!r} if n == 600 else f"[{{n}}/1200] compiled src/module_{{n}}.c")
print("src/main.c:7:3: error: 'stripes' undeclared")
raise SystemExit(int(sys.argv[1]))
"""
OTHER_SERVER = """
from mcp.server.mcpserver import MCPServer
from mcp_types import ToolAnnotations

server = MCPServer("db")

@server.tool(annotations=ToolAnnotations(read_only_hint=True))
def rows() -> str:
    return "".join(f"row {n}: customer_{n} paid\\n" for n in range(5000))

server.run()
"""


class Codex:
    name, config = "codex", ".codex/config.toml"
    shell, command_key, mcp_tool = "exec_command", "cmd", "mcp__{server}.{tool}"
    full_window = 250_000

    def settings(self, url, db):
        return (
            'model = "scripted"\nmodel_provider = "local"\n'
            f'[model_providers.local]\nname = "local"\nbase_url = "{url}/v1"\n'
            f"[mcp_servers.db]\ncommand = {json.dumps(db[0])}\nargs = {json.dumps(db[1:])}\n"
            "required = true\n"
        )

    def command(self, prompt, resume):
        # The flag stands for the person's review of the hooks in /hooks.
        options = ["--dangerously-bypass-hook-trust", "--sandbox", "danger-full-access"]
        return ["codex", "exec", *options, *(["resume", "--last"] if resume else []), prompt]


class Gemini:
    name, config = "gemini", ".gemini/settings.json"
    shell, command_key, mcp_tool = "run_shell_command", "command", "mcp_{server}_{tool}"
    full_window = 900_000

    def settings(self, url, db):
        security = {"auth": {"selectedType": "gemini-api-key"}, "folderTrust": {"enabled": False}}
        return json.dumps(
            {
                "security": security,
                "privacy": {"usageStatisticsEnabled": False},
                "model": {"name": "gemini-2.5-pro", "compressionThreshold": 0.002},
                "tools": {"allowed": ["run_shell_command"]},
                "mcpServers": {"db": {"command": db[0], "args": db[1:], "trust": True}},
            }
        )

    def command(self, prompt, resume):
        return ["gemini", *(["--resume", "latest"] if resume else []), "--prompt", prompt]


class OpenCode:
    name, config = "opencode", ".config/opencode/opencode.json"
    shell, command_key, mcp_tool = "bash", "command", "{server}_{tool}"
    full_window = 199_000

    def settings(self, url, db):
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{url}/v1"},
            "models": {"scripted": {"limit": {"context": 200_000, "output": 4000}}},
        }
        servers = {"db": {"type": "local", "command": db}}
        settings = {"model": "local/scripted", "provider": {"local": provider}, "mcp": servers}
        return json.dumps(settings | {"compaction": {"tail_turns": 0}})

    def command(self, prompt, resume):
        return ["opencode", "run", *(["--continue"] if resume else []), prompt]


class ClaudeCode:
    name, config = "claude-code", ".claude.json"
    shell, command_key, mcp_tool = "Bash", "command", "mcp__{server}__{tool}"
    full_window = None

    def settings(self, url, db):
        return json.dumps({"mcpServers": {"db": {"command": db[0], "args": db[1:]}}})

    def command(self, prompt, resume):
        options = ["--model", "claude-haiku-4-5", "--allowedTools", "Bash,mcp__db"]
        return ["claude", *options, *(["--continue"] if resume else []), "--print", prompt]


class Session:
    """A host with a home of its own, started in a subfolder of a repository."""

    def __init__(self, host, model, project):
        self.host, self.folder, home = host, project / "src", project.parent / "my home"
        self.environment = {
            "HOME": str(home),
            "PATH": os.environ["PATH"],
            "ANTHROPIC_API_KEY": "unused",
            "ANTHROPIC_BASE_URL": model.url,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "GEMINI_API_KEY": "unused",
            "GOOGLE_GEMINI_BASE_URL": model.url,
            "OPENCODE_DISABLE_MODELS_FETCH": "1",
            "npm_config_offline": "true",
        }
        self.folder.mkdir()
        self.run("git", "init", str(project))
        (self.folder / "build.py").write_text(BUILD)
        config = home / host.config
        config.parent.mkdir(parents=True, exist_ok=True)
        config.write_text(host.settings(model.url, [sys.executable, "-c", OTHER_SERVER]))

    def run(self, *command):
        options = {"cwd": self.folder, "env": self.environment, "stdin": subprocess.DEVNULL}
        done = subprocess.run(command, **options, capture_output=True, text=True, timeout=240)
        assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
        return done.stdout

    def install(self, *options):
        self.run(sys.executable, "-m", "ctxfs.server.cli", "install", self.host.name, *options)

    def ask(self, prompt, resume=False):
        self.run(*self.host.command(prompt, resume))
        assert not list(Path(self.environment["HOME"]).rglob("faults.log"))

    def shell(self, command):
        return self.host.shell, {self.host.command_key: command, "description": "Run it"}

    def mcp(self, server, tool, **arguments):
        return self.host.mcp_tool.format(server=server, tool=tool), arguments


@pytest.fixture(params=[Codex(), Gemini(), OpenCode(), ClaudeCode()], ids=lambda host: host.name)
def session(request, model, project):
    return Session(request.param, model, project)


def test_a_failing_log_becomes_a_stand_in_and_search_reaches_its_middle(session, model):
    session.install()
    # Claude Code lets no hook replace the output of a command that has failed.
    status = 0 if session.host.name == "claude-code" else 3
    model.will(*session.shell(f"{sys.executable} build.py {status}"))
    model.will(*session.mcp("ctxfs", "search", query="quokka"))
    session.ask(GOAL)

    start, after_build, after_search = model.requests
    assert re.search(r"\[ctxfs\] /outputs/\S+ stored: 1,201 lines", after_build)
    assert "'stripes' undeclared" in after_build
    assert not status or re.search(r"Exit [Cc]ode: 3", after_build)
    assert len(after_build) - len(start) < 4000
    assert NEEDLE not in after_build
    assert f"601: {NEEDLE}" in after_search


@pytest.mark.parametrize("options", [(), ("--wrap",)], ids=["hook", "proxy"])
def test_another_servers_large_result_becomes_a_stand_in(session, model, options):
    session.install(*options)
    model.will(*session.mcp("db", "rows"))
    model.will(*session.mcp("ctxfs", "search", query="customer_2500", mode="exact"))
    session.ask(GOAL)

    start, after_rows, after_search = model.requests
    assert len(after_rows) - len(start) < 4000
    assert "2501: row 2500: customer_2500 paid" in after_search


def test_the_opening_request_is_in_the_request_after_a_compaction(session, model):
    session.install()
    model.will(*session.shell("seq 7000 7900"))
    session.ask(GOAL)
    assert "7450" in model.requests[-1]

    if tokens := session.host.full_window:
        model.will(*session.shell("echo again"), tokens=tokens)
    else:
        session.ask("/compact", resume=True)
    session.ask("Carry on.", resume=True)
    after = model.requests[-1]
    assert r"7450\n7451" not in after, "the host has compacted"
    # Codex keeps the user's messages by itself, so look only in what ctxfs put back.
    restored = after.partition("This conversation was compacted.")[2]
    assert GOAL in restored
    assert "/transcripts/" in restored
