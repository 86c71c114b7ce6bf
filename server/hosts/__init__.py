"""Hosts: installing ctxfs into each, answering its hooks, and checking the result.

A host is one module, shaped like `host.Host`, and one row of `MODULES`. A hook is a new process on
every tool call, so those modules and all that they import at the top stay light: no `typing`,
`dataclasses` or `pathlib`. That is why each sets `TYPE_CHECKING` itself.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .host import Host

MODULES = {
    "claude-desktop": "claude_desktop",
    "claude-code": "claude_code",
    "codex": "codex",
    "gemini": "gemini",
    "opencode": "opencode",
    "cursor": "cursor",
    "vscode": "vscode",
}

# The only tools that install lets run unasked. The others take a file, and so could read past the
# person's rules for the host's own tools.
READING_TOOLS = ("read_file", "search")


def load(name: str) -> Host:
    from importlib import import_module

    return import_module(f".{MODULES[name]}", __name__)  # pyright: ignore[reportReturnType]
