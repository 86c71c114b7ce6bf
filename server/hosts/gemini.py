"""Gemini CLI."""

from __future__ import annotations

import re

from ..results import is_list
from . import READING_TOOLS, wording

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .core import Core
    from .host import Additions, Json
    from .installation import Installation

TITLE = "Gemini CLI"
SERVERS = "mcpServers"
WORKSPACE = {"--project": "."}
NEXT_STEP = "Start a new Gemini CLI session, in a folder that it trusts."

_UNTRUSTED = re.compile(r"<untrusted_context[^>\n]*>\n")
_UNTRUSTED_END = "\n</untrusted_context>"
# Each at most once, and short: a command may print such lines itself.
_SHELL_STATUS = re.compile(
    r"(?:\nExit Code: .{,20})?(?:\nSignal: .{,20})?"
    r"(?:\nBackground PIDs: .{,200})?(?:\nProcess Group PGID: .{,20})?\Z"
)
_SHELL_STATUS_WIDTH = 400  # more than the longest match
# No event follows a compaction. This turn, which Gemini CLI puts after its summary, shows one.
_AFTER_COMPACTION = {"role": "model", "content": "Got it. Thanks for the additional context!"}


def additions(setup: Installation) -> Additions:
    hook = setup.hook_group(timeout=60_000)
    # An automatic PreCompress comes before every request, whether or not a compaction follows.
    manual = setup.hook_group(timeout=60_000, matcher="manual")
    settings: Json = {
        SERVERS: {"ctxfs": setup.server_entry},
        "hooks": {"AfterTool": hook, "BeforeModel": hook, "PreCompress": manual},
        # Where nobody can be asked, Gemini CLI hides every tool that is not allowed.
        "tools": {"allowed": [f"mcp_ctxfs_{tool}" for tool in READING_TOOLS]},
    }
    return {setup.folder("GEMINI_CLI_HOME", ".") / ".gemini/settings.json": settings}


def obstacles(settings: list[Json]) -> list[str]:
    off = settings[0].get("hooksConfig", {}).get("enabled") is False
    found = [wording.HOOKS_OFF.format(setting="hooksConfig.enabled")] if off else []
    lists: Json = settings[0].get("mcp") or {}
    if lists.get("allowed") and "ctxfs" not in lists["allowed"]:
        found.append(wording.SERVER_BLOCKED.format(setting="mcp.allowed", verb="Add"))
    if "ctxfs" in (lists.get("excluded") or ()):
        found.append(wording.SERVER_BLOCKED.format(setting="mcp.excluded", verb="Remove"))
    return found


def respond(event: Json, core: Core) -> Json | None:
    core.move_to(event.get("cwd"))
    name = event.get("hook_event_name")
    if name == "AfterTool":
        text = _replaced(event, core)
        return _delivery(text, event) if text else None
    if name == "BeforeModel":
        return _with_summary(event, core)
    if name == "PreCompress":
        core.record(event["session_id"], event.get("transcript_path"))
    return None


def _replaced(event: Json, core: Core) -> str | None:
    """The result with a stand-in for its body, inside what Gemini CLI wrote around that."""
    tool, response = event["tool_name"], event["tool_response"]
    if response.get("error") or event.get("original_request_name"):
        return None
    parts = [_taken_apart(text, tool) for text in _texts(response.get("llmContent"))]
    body = "\n".join(body for _, body, _ in parts)

    def frame(text: str) -> str:
        return parts[0][0] + text + parts[-1][2]

    text = core.stand_in(body, tool, event.get("tool_input"), frame=frame)
    return text and frame(text)


def _texts(content: Any) -> list[str]:
    """None at all if there is an image among them: only text can take a result's place."""
    parts: list[Any] = content if is_list(content) else [content or ""]
    texts = [part if isinstance(part, str) else part.get("text") for part in parts]
    return texts if None not in texts else []


def _taken_apart(text: str, tool: str) -> tuple[str, str, str]:
    start, end = 0, len(text)
    if (opening := _UNTRUSTED.match(text)) and text.endswith(_UNTRUSTED_END):
        start, end = opening.end(), end - len(_UNTRUSTED_END)
    if tool == "run_shell_command" and text.startswith("Output: ", start):
        start += len("Output: ")
        if status := _SHELL_STATUS.search(text, max(start, end - _SHELL_STATUS_WIDTH), end):
            end = status.start()
    return text[:start], text[start:end], text[end:]


def _delivery(text: str, event: Json) -> Json:
    """Has Gemini CLI's own read_file fetch the text, from where it keeps a session's outputs.

    The only other way to replace a result makes the model see it as a blocked call.
    """
    import hashlib
    from pathlib import Path

    from ...storage import paths
    from .config import files

    folders = Path(event.get("transcript_path") or "").parents
    chats = next((folder for folder in folders if folder.name == "chats"), None)
    if chats is None:
        return {"decision": "deny", "reason": text}
    outputs = chats.parent / "tool-outputs" / f"session-{paths.slug(event['session_id'])}"
    file = outputs / f"ctxfs-{hashlib.sha256(text.encode()).hexdigest()[:16]}.txt"
    files.write(file, text.encode())
    call = {"name": "read_file", "args": {"file_path": str(file)}}
    return {"hookSpecificOutput": {"hookEventName": "AfterTool", "tailToolCallRequest": call}}


def _with_summary(event: Json, core: Core) -> Json | None:
    """Gemini CLI forgets a change to a request, so each one gets the same summary again."""
    messages: list[Json] = event["llm_request"]["messages"]
    if _AFTER_COMPACTION not in messages[1:]:
        return None
    snapshot = messages[messages.index(_AFTER_COMPACTION, 1) - 1]
    transcript = event.get("transcript_path")
    summary = core.lasting_summary(event["session_id"], transcript, snapshot["content"])
    if not summary:
        return None
    snapshot["content"] += "\n\n" + summary
    output = {"hookEventName": "BeforeModel", "llm_request": {"messages": messages}}
    return {"hookSpecificOutput": output}
