"""Claude Desktop. It has no hooks: `ctxfs wrap` is the way in."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .core import Core
    from .host import Additions, Json
    from .installation import Installation

TITLE = "Claude Desktop"
SERVERS = "mcpServers"
# A chat has no project, and the folder that servers start in may be the application's own.
WORKSPACE = {"--workspace": "default", "--project": "~"}
NEXT_STEP = "Quit Claude Desktop and open it again."


def additions(setup: Installation) -> Additions:
    folder = setup.applications / "Claude"
    if setup.platform == "win32":
        # The Microsoft Store build sees a private copy of the folder.
        packages = setup.folder("LOCALAPPDATA", "AppData/Local") / "Packages"
        folder = min(packages.glob("Claude_*/LocalCache/Roaming/Claude"), default=folder)
    return {folder / "claude_desktop_config.json": {SERVERS: {"ctxfs": setup.server_entry}}}


def obstacles(settings: list[Json]) -> list[str]:
    return []


def respond(event: Json, core: Core) -> None:
    return None
