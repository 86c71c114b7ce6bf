"""What a host's module provides."""

from pathlib import Path
from typing import Any, Protocol

from .core import Core
from .installation import Installation

Json = dict[str, Any]
Additions = dict[Path, Json | str]


class Host(Protocol):
    TITLE: str
    SERVERS: str
    """The key of the MCP servers, in the first file of `additions`."""
    WORKSPACE: dict[str, str]
    """The options that lead the server and each proxy to the same workspace as the hooks."""
    NEXT_STEP: str
    """What the person must do after `install`."""

    def additions(self, setup: Installation) -> Additions:
        """For each file, the settings to merge into it, or its whole text."""
        ...

    def obstacles(self, settings: list[Json]) -> list[str]:
        """What keeps the host from running hooks or the server, given the settings in each file."""
        ...

    def respond(self, event: Json, core: Core) -> Json | None:
        """The answer to one hook event. None changes nothing."""
        ...
