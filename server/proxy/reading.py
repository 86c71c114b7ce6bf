"""The read and search tools that `--tools` adds, so that a stand-in is never a dead end."""

import functools
from typing import Any

from mcp_types import CallToolResult

from ...storage.errors import CtxfsError
from .. import faults, offered
from ..api import Ctxfs
from ..mcp import tools
from ..results import is_object
from ..wording import UnexpectedError
from .place import Place
from .wording import OFFERED


class Reader:
    def __init__(self, place: Place) -> None:
        self._place = place

    def definitions(self) -> list[dict[str, Any]]:
        return [
            tool.model_dump(mode="json", by_alias=True, exclude_none=True) | {"name": name}
            for tool in tools.definitions()
            if (name := offered.PREFIX + tool.name) in OFFERED
        ]

    def call(self, name: str, given: object) -> dict[str, Any]:
        """Always a result: nobody else would answer the host."""
        result = self._result(name.removeprefix(offered.PREFIX), given if is_object(given) else {})
        return result.model_dump(mode="json", by_alias=True, exclude_none=True)

    def _result(self, tool: str, given: dict[str, Any]) -> CallToolResult:
        try:
            arguments = tools.validate(tool, given)
            reply = tools.call(self._ctxfs, tool, arguments)
            return tools.result(offered.reply(reply, arguments["max_tokens"]))
        except CtxfsError as error:
            message = offered.explained(error)
        except Exception as fault:  # noqa: BLE001
            message = str(UnexpectedError(faults.describe(fault)))
        return tools.failure(message, given)

    @functools.cached_property
    def _ctxfs(self) -> Ctxfs:
        place = self._place
        return Ctxfs(place.workspace, project=place.project(shared=False), home=place.home)
