import json
import subprocess
import sys
from dataclasses import dataclass

import pytest

from ctxfs.server.api import Ctxfs


@dataclass(frozen=True)
class Command:
    """The real command, after the words of `prefix`."""

    prefix: tuple[str, ...] = ()

    def line(self, *words):
        return [*self.prefix, sys.executable, "-m", "ctxfs.server.cli", *map(str, words)]

    def __call__(self, *words, stdin=b""):
        return subprocess.run(self.line(*words), input=stdin, capture_output=True, timeout=120)


@pytest.fixture
def command():
    return Command()


@pytest.fixture
def ctxfs():
    with Ctxfs() as opened:
        yield opened


@pytest.fixture
def home(tmp_path):
    return tmp_path / "data"


@pytest.fixture
def shell_event():
    """What Claude Code gives its hook after a command that printed `output`."""

    def event(output, command="make"):
        fields = {
            "hook_event_name": "PostToolUse",
            "tool_name": "Bash",
            "tool_input": {"command": command},
            "tool_response": {"stdout": output, "stderr": ""},
        }
        return json.dumps(fields).encode()

    return event
