"""Codex."""

from __future__ import annotations

import json
import os

from ...summarizer.policy import may_be_large
from .. import results
from . import wording

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .core import Core
    from .host import Additions, Json
    from .installation import Installation

TITLE = "Codex"
SERVERS = "mcp_servers"
WORKSPACE = {"--project": "."}
NEXT_STEP = "Start Codex and trust ctxfs's hooks in /hooks: until then Codex skips them."

# Codex cuts a command's output before the hook sees it, and opens what is left with this.
_CUT = "Warning: truncated output"
# Its transcript keeps up to 64 KiB of the output, with this in place of the rest.
_CUT_IN_TRANSCRIPT = "... command output truncated for persistence ..."
# The command has only just ended, so its record is among the last few.
_TRANSCRIPT_END_BYTES = 1024 * 1024


def additions(setup: Installation) -> Additions:
    folder = setup.folder("CODEX_HOME", ".codex")
    server = {
        **setup.server_entry,
        # Codex waits only a second for any other server.
        "required": True,
        # Hooks inherit these, and a server only if they are listed.
        "env_vars": ["CTXFS_WORKSPACE", "CTXFS_DATABASE_URL"],
    }
    hooks = {
        "PostToolUse": setup.hook_group(timeout=60),
        "PreCompact": setup.hook_group(timeout=60),
        "SessionStart": setup.hook_group(timeout=60, matcher="compact"),
    }
    return {
        folder / "config.toml": {SERVERS: {"ctxfs": server}},
        folder / "hooks.json": {"hooks": hooks},
    }


def obstacles(settings: list[Json]) -> list[str]:
    config = settings[0]
    if config.get("features", {}).get("hooks") is False:
        return [wording.HOOKS_OFF.format(setting="features.hooks")]
    # Trust is recorded under "FILE:EVENT:GROUP:HANDLER".
    trusted = config.get("hooks", {}).get("state", {})
    reviewed = any("hooks.json:post_tool_use:" in key for key in trusted)
    return [] if reviewed else [wording.HOOKS_UNTRUSTED]


def respond(event: Json, core: Core) -> Json | None:
    core.move_to(event.get("cwd"))
    name = event.get("hook_event_name")
    if name == "PostToolUse":
        text = _stand_in(event, core)
        return {"continue": False, "stopReason": text} if text else None
    session = event.get("agent_id") or event.get("session_id", "")
    if name == "PreCompact":
        core.record(session, event.get("transcript_path"))
    elif name == "SessionStart" and event.get("source") == "compact":
        summary = core.summary(session, event.get("transcript_path"))
        output = {"hookEventName": name, "additionalContext": summary}
        return {"hookSpecificOutput": output} if summary else None
    return None


def _stand_in(event: Json, core: Core) -> str | None:
    tool, arguments, response = event["tool_name"], event.get("tool_input"), event["tool_response"]
    if isinstance(response, str):
        return _command_stand_in(response, event, core)
    # Only text can take a result's place, so one with an image stays whole.
    if None in map(results.text_of, response.get("content", ())):
        return None

    def frame(text: str) -> str:
        return wording.TOOL_FAILED + text if response.get("isError") else text

    result = results.replaced(response, lambda t: core.stand_in(t, tool, arguments, frame=frame))
    return frame(results.flattened(result)) if result else None


def _command_stand_in(output: str, event: Json, core: Core) -> str | None:
    cut = output.startswith(_CUT)
    if not cut and not may_be_large(output):
        return None
    command = _recorded_command(event)
    if len(recorded := command.get("aggregated_output") or "") > len(output):
        output, cut = recorded, _CUT_IN_TRANSCRIPT in recorded
    tool, code = event["tool_name"], command.get("exit_code")
    return core.command_stand_in(output, tool, event.get("tool_input"), cut=cut, code=code)


def _recorded_command(event: Json) -> Json:
    """The transcript's record of this call, if it has been written yet."""
    path = event.get("transcript_path")
    if not path or not os.path.isfile(path):  # noqa: PTH113
        return {}
    with open(path, "rb") as transcript:  # noqa: PTH123
        transcript.seek(max(0, transcript.seek(0, os.SEEK_END) - _TRANSCRIPT_END_BYTES))
        lines = transcript.read().split(b"\n")
    # The first line may have lost its start, and the last may still lack its end.
    for line in reversed(lines[1:-1]):
        if b'"CommandExecution"' in line:
            item = json.loads(line).get("payload", {}).get("item", {})
            if item.get("id") == event.get("tool_use_id"):
                return item
    return {}
