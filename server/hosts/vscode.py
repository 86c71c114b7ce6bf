"""VS Code. Its hooks cannot replace a result: `ctxfs wrap` is the way in."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .core import Core
    from .host import Additions, Json
    from .installation import Installation

TITLE = "VS Code"
SERVERS = "servers"
# `${workspaceFolder}` stops a server in a window with no folder, so the client's roots decide.
WORKSPACE = {"--project": "~"}
NEXT_STEP = 'Start ctxfs from "MCP: List Servers" in VS Code.'


def additions(setup: Installation) -> Additions:
    server = {"type": "stdio", **setup.server_entry}
    return {setup.applications / "Code/User/mcp.json": {SERVERS: {"ctxfs": server}}}


def obstacles(settings: list[Json]) -> list[str]:
    return []


def respond(event: Json, core: Core) -> None:
    return None
