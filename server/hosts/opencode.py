"""OpenCode. Its hooks are a JavaScript plugin, opencode.js, which hands each event to this."""

from __future__ import annotations

import json

from ..results import replaced_in_any_shape
from .core import full_copy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .core import Core
    from .host import Additions, Json
    from .installation import Installation

TITLE = "OpenCode"
SERVERS = "mcp"
WORKSPACE = {"--project": "."}
NEXT_STEP = "Start a new OpenCode session."


def additions(setup: Installation) -> Additions:
    from pathlib import Path

    from .config import files

    folder = setup.folder("XDG_CONFIG_HOME", ".config") / "opencode"
    # OpenCode merges the two. Keep to the one that ctxfs is in, should the other appear later.
    found = [
        file for file in (folder / "opencode.jsonc", folder / "opencode.json") if file.is_file()
    ]
    found.sort(key=lambda file: b'"ctxfs"' not in (files.read(file) or b""))
    plugin = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    server = {"type": "local", "command": setup.serve}
    return {
        found[0] if found else folder / "opencode.json": {SERVERS: {"ctxfs": server}},
        folder / "plugins/ctxfs.js": plugin.replace('["ctxfs"]', json.dumps(setup.hook), 1),
    }


def obstacles(settings: list[Json]) -> list[str]:
    return []


def respond(event: Json, core: Core) -> Json | None:
    """For a tool call, the fields of its output to overwrite."""
    core.move_to(event.get("directory"))
    if "messages" in event:
        return {"summary": core.summary(event["sessionID"], None, event["messages"])}
    return _replaced(event, core) if "tool" in event else None


def _replaced(event: Json, core: Core) -> Json | None:
    tool, arguments, output = event["tool"], event.get("args"), event["output"]
    if "content" in output:
        result = replaced_in_any_shape(output, lambda text: core.stand_in(text, tool, arguments))
        return result and {"content": result["content"]}
    metadata: Json = output.get("metadata") or {}
    whole = full_copy(metadata.get("outputPath"))
    cut = not whole and "outputPath" in metadata
    code = metadata.get("exit")
    text = core.command_stand_in(whole or output["output"], tool, arguments, cut=cut, code=code)
    return {"output": text} if text else None
