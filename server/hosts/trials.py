"""Starting a configured server or hook, to see whether a host could."""

import json
import os
import re
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import TextIO

from . import READING_TOOLS, wording
from .host import Json

_SECONDS = 20
# A desktop application passes on none of the PATH that the person's shell sets up.
_SHORT_PATH = {"PATH": os.defpath} if os.name == "posix" else {}


def server_fault(command: list[str], environment: Json) -> str | None:
    import anyio

    with tempfile.TemporaryFile("w+", errors="replace") as errors:
        cause = anyio.run(_why_no_tools, command, environment, errors)
        errors.seek(0)
        return cause and wording.SERVER_FAILS.format(cause=_last_line(errors.read()) or cause)


def hook_fault(command: Sequence[str]) -> str | None:
    """The event is an empty one, which every host's hook lets pass."""
    try:
        run = subprocess.run(command, input=b"{}", capture_output=True, timeout=_SECONDS)
    except (OSError, subprocess.TimeoutExpired) as error:
        return wording.HOOK_FAILS.format(cause=error)
    cause = _last_line(run.stderr.decode(errors="replace")) or f"exit status {run.returncode}"
    return wording.HOOK_FAILS.format(cause=cause) if run.returncode else None


def is_missing(program: str, environment: Json) -> bool:
    """Another server is only looked for: starting it may do anything."""
    search_path = environment.get("PATH")
    # Only the host knows what its placeholders hold, and where a relative path starts.
    is_relative = len(Path(program).parts) > 1 or program.startswith(".")
    if "$" in f"{program}{search_path}" or (is_relative and not Path(program).is_absolute()):
        return False
    return shutil.which(program, path=search_path and str(search_path)) is None


def shell_words(line: str) -> list[str]:
    """Install quotes for Windows in a way that a POSIX shell reads alike."""
    try:
        return shlex.split(line)
    except ValueError:
        return []


def plugin_command(source: str) -> list[str]:
    found = re.search(r'= (\[".*"\]);', source)
    try:
        return json.loads(found[1]) if found else []
    except ValueError:
        return []


async def _why_no_tools(command: list[str], environment: Json, errors: TextIO) -> str | None:
    import anyio
    from mcp import Client, MCPError, StdioServerParameters, stdio_client

    words = [word.replace("${workspaceFolder}", ".") for word in command]
    variables = _SHORT_PATH | {name: str(value) for name, value in environment.items()}
    server = StdioServerParameters(command=words[0], args=words[1:], env=variables)
    cause = None
    try:
        with anyio.fail_after(_SECONDS):
            async with Client(stdio_client(server, errors)) as client:
                tools = {tool.name for tool in (await client.list_tools()).tools}
                cause = None if tools.issuperset(READING_TOOLS) else wording.OTHER_TOOLS
    except* TimeoutError:
        cause = wording.NO_ANSWER.format(seconds=_SECONDS)
    except* OSError as group:
        cause = str(group.exceptions[0])
    except* MCPError:
        cause = wording.NOT_MCP
    return cause


def _last_line(text: str) -> str:
    return text.strip().rpartition("\n")[2].rstrip(".")
