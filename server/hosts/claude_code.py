"""Claude Code."""

from __future__ import annotations

import os
import re

from ..results import replaced_in_any_shape
from . import READING_TOOLS, wording
from .core import full_copy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ...summarizer.offloading import Frame
    from .core import Core
    from .host import Additions, Json
    from .installation import Installation

TITLE = "Claude Code"
SERVERS = "mcpServers"
# It gives servers and hooks the same CLAUDE_PROJECT_DIR.
WORKSPACE: dict[str, str] = {}
NEXT_STEP = "Start a new Claude Code session."

# Where a built-in tool's response holds the text that the model sees. Other tools pass.
_TEXT_FIELDS = {"Grep": "content", "WebFetch": "result"}
_SHELLS = ("Bash", "PowerShell")
_FULL_COPY_FIELDS = ("persistedOutputPath", "persistedOutputSize")
# What a hook gets in place of an MCP result that Claude Code found too large and saved to a file.
_SAVED = r"Error: result \(.{,80} Output has been saved to .*[/\\]([\w.-]+)\.\n"


def additions(setup: Installation) -> Additions:
    matcher = "|".join((*_SHELLS, "Read", *_TEXT_FIELDS, "mcp__.*"))
    hooks = {
        "PostToolUse": setup.hook_group(timeout=60, matcher=matcher),
        "PreCompact": setup.hook_group(timeout=60),
        "SessionStart": setup.hook_group(timeout=60, matcher="compact"),
    }
    permissions = {"allow": [f"mcp__ctxfs__{tool}" for tool in READING_TOOLS]}
    server = {"type": "stdio", **setup.server_entry}
    servers_folder = setup.folder("CLAUDE_CONFIG_DIR", ".")
    settings_folder = setup.folder("CLAUDE_CONFIG_DIR", ".claude")
    return {
        servers_folder / ".claude.json": {SERVERS: {"ctxfs": server}},
        settings_folder / "settings.json": {"hooks": hooks, "permissions": permissions},
    }


def obstacles(settings: list[Json]) -> list[str]:
    off = settings[1].get("disableAllHooks")
    return [wording.HOOKS_OFF.format(setting="disableAllHooks")] if off else []


def respond(event: Json, core: Core) -> Json | None:
    # Cursor and VS Code run these hooks too, with payloads of their own.
    if "cursor_version" in event or "timestamp" in event:
        return None
    core.move_to(os.environ.get("CLAUDE_PROJECT_DIR") or event.get("cwd"))
    name = event.get("hook_event_name")
    if name == "PostToolUse":
        response = _replaced(event, core)
        return response and _answer(name, updatedToolOutput=response)
    # A subagent's events name the main transcript, whose goal is not the subagent's.
    if event.get("agent_id"):
        return None
    if name == "PreCompact":
        core.record(event["session_id"], event.get("transcript_path"))
    elif name == "SessionStart" and event.get("source") == "compact":
        summary = core.summary(event["session_id"], event.get("transcript_path"))
        return _answer(name, additionalContext=summary) if summary else None
    return None


def _answer(name: str, **fields: object) -> Json:
    return {"hookSpecificOutput": {"hookEventName": name, **fields}}


def _replaced(event: Json, core: Core) -> Any:
    """The response with a stand-in in it. Claude Code ignores one of any other shape."""
    tool, response = event["tool_name"], event["tool_response"]

    def stand_in(text: str, cut: bool = False) -> str | None:
        return core.stand_in(text, tool, event.get("tool_input"), cut=cut)

    if tool.startswith("mcp__"):
        return replaced_in_any_shape(_saved_result(event) or response, stand_in)
    if tool in _SHELLS and not response.get("isImage"):
        whole = full_copy(response.get("persistedOutputPath"))
        output = "\n".join(filter(None, (whole or response["stdout"], response.get("stderr"))))
        text = stand_in(output, cut=not whole and "persistedOutputPath" in response)
        kept = {key: value for key, value in response.items() if key not in _FULL_COPY_FIELDS}
        return text and {**kept, "stdout": text, "stderr": ""}
    if tool == "Read" and response.get("type") == "text":
        file = response["file"]
        frame = _numbering_from(file.get("startLine", 1))
        text = core.stand_in(file["content"], tool, event.get("tool_input"), frame=frame)
        return text and {**response, "file": {**file, "content": text}}
    if field := _TEXT_FIELDS.get(tool):
        text = stand_in(response.get(field, ""))
        return text and {**response, field: text}
    return None


def _numbering_from(first: int) -> Frame:
    """Claude Code numbers the lines of whatever Read returns."""
    return lambda text: "\n".join(f"{n}\t{line}" for n, line in enumerate(text.split("\n"), first))


def _saved_result(event: Json) -> str | None:
    """A server could forge the notice, so the file is looked for only in this session's folder."""
    response, transcript = event["tool_response"], event.get("transcript_path")
    notice = re.match(_SAVED, response) if isinstance(response, str) and transcript else None
    return notice and full_copy(
        f"{str(transcript).removesuffix('.jsonl')}/tool-results/{notice[1]}"
    )
