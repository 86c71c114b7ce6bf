"""Cursor. Its hooks can replace the results of MCP tools only, and put nothing back."""

from __future__ import annotations

import json
import os

from ..results import replaced_in_any_shape

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .core import Core
    from .host import Additions, Json
    from .installation import Installation

TITLE = "Cursor"
SERVERS = "mcpServers"
WORKSPACE = {"--project": "${workspaceFolder}"}
NEXT_STEP = "Restart Cursor."


def additions(setup: Installation) -> Additions:
    folder, hook = setup.user_home / ".cursor", [{"command": setup.hook_line, "timeout": 60}]
    return {
        folder / "mcp.json": {SERVERS: {"ctxfs": {"type": "stdio", **setup.server_entry}}},
        folder / "hooks.json": {"version": 1, "hooks": {"postToolUse": hook, "preCompact": hook}},
    }


def obstacles(settings: list[Json]) -> list[str]:
    return []


def respond(event: Json, core: Core) -> Json:
    """Cursor wants JSON even when there is nothing to say."""
    # A hook of the user's own starts in ~/.cursor. On Windows a root is written /c:/project.
    root: str = (event.get("workspace_roots") or ["~"])[0]
    core.move_to(root.removeprefix("/") if os.name == "nt" and root[2:3] == ":" else root)
    tool, name = event.get("tool_name", ""), event.get("hook_event_name")
    if name == "preCompact":
        core.record(event["conversation_id"], event.get("transcript_path"))
    elif name == "postToolUse" and tool.startswith("MCP:"):
        output, arguments = _parsed(event["tool_output"]), _parsed(event.get("tool_input"))
        if result := replaced_in_any_shape(
            output, lambda text: core.stand_in(text, tool, arguments)
        ):
            wrapped = {"content": [{"type": "text", "text": result}]}
            return {"updated_mcp_tool_output": wrapped if isinstance(result, str) else result}
    return {}


def _parsed(value: object) -> object:
    """Cursor sends objects as strings of JSON."""
    try:
        return json.loads(value) if isinstance(value, str) else value
    except ValueError:
        return value
