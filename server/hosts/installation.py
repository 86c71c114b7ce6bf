"""What is being installed and where: the commands that hosts will run, and their folders."""

import os
import re
import shlex
import sys
import sysconfig
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from ...storage.errors import CtxfsError
from . import load, wording

# No way of quoting these holds in Git Bash, PowerShell and cmd at once.
_UNQUOTABLE_ON_WINDOWS = re.compile(r'[$`%"“”„\x00-\x1f]')


def this_program() -> tuple[str, ...]:
    """The absolute command of this very ctxfs: hosts start it with a PATH of their own."""
    script = Path(sysconfig.get_path("scripts"), "ctxfs.exe" if os.name == "nt" else "ctxfs")
    # Without -P, a project's own json.py would be imported by every hook.
    return (str(script),) if script.is_file() else (sys.executable, "-P", "-m", "ctxfs.server.cli")


@dataclass(frozen=True)
class Installation:
    host: str
    data: Path
    """The data folder."""
    workspace: str | None = None
    allow: tuple[Path, ...] = ()
    project: str | None = None
    """One that the person wrote into the server's entry."""
    program: tuple[str, ...] = field(default_factory=this_program)
    platform: str = sys.platform
    user_home: Path = field(default_factory=Path.home)
    environment: Mapping[str, str] = field(default_factory=lambda: os.environ)

    @property
    def is_temporary(self) -> bool:
        """Whether the program lies in the cache of `uvx` or `pipx run`."""
        parts = Path(self.program[0]).parts
        return "archive-v0" in parts or ("pipx" in parts and bool({".cache", "Caches"} & {*parts}))

    def folder(self, variable: str, default: str) -> Path:
        """The folder that an environment variable names, else `default` in the user's home."""
        return Path(self.environment.get(variable) or self.user_home / default).absolute()

    @property
    def applications(self) -> Path:
        """Where desktop applications keep their settings."""
        if self.platform == "darwin":
            return self.user_home / "Library/Application Support"
        if self.platform == "win32":
            return self.folder("APPDATA", "AppData/Roaming")
        return self.folder("XDG_CONFIG_HOME", ".config")

    @property
    def serve(self) -> list[str]:
        allowed = [word for folder in self.allow for word in ("--allow", str(folder))]
        return [*self.program, "serve", *self._place(load(self.host).WORKSPACE), *allowed]

    @property
    def server_entry(self) -> dict[str, str | list[str]]:
        """`serve`, in the form that most hosts take."""
        return {"command": self.serve[0], "args": self.serve[1:]}

    @property
    def wrap(self) -> list[str]:
        """What goes before the command of another server."""
        return [*self.program, "wrap", *self._place(load(self.host).WORKSPACE), "--"]

    @property
    def hook(self) -> list[str]:
        return [*self.program, "hook", self.host, *self._place({})]

    @property
    def hook_line(self) -> str:
        """`hook`, for the host's shell."""
        return " ".join(map(_windows_word if self.platform == "win32" else shlex.quote, self.hook))

    def hook_group(self, timeout: int, **fields: str) -> list[object]:
        """`hook_line`, in the form that Claude Code, Codex and Gemini CLI share."""
        handler = {"type": "command", "command": self.hook_line, "timeout": timeout}
        return [{**fields, "hooks": [handler]}]

    def _place(self, defaults: Mapping[str, str]) -> list[str]:
        options = {"--home": str(self.data), **defaults}
        if self.workspace:
            options["--workspace"] = self.workspace
        if self.project:
            options["--project"] = self.project
        return [word for option in options.items() for word in option]


def _windows_word(word: str) -> str:
    """One spelling for Git Bash, PowerShell and cmd, since a host may use any of them.

    PowerShell takes a command that opens with a quote for a string, so the drive stays outside.
    """
    if _UNQUOTABLE_ON_WINDOWS.search(word):
        raise CtxfsError(wording.UNQUOTABLE.format(word=word))
    word = word.replace("\\", "/")
    if re.fullmatch(r"[\w./:-]+", word):
        return word
    root = re.match(r"[A-Za-z]:/|/+", word)
    start = root.end() if root else 0
    return f'{word[:start]}"{word[start:]}"'
