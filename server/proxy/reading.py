"""The read and search tools that `--tools` adds, so that a stand-in is never a dead end."""

import functools
import re
from typing import Any

from ...storage import limits, tokens
from ...storage.errors import CtxfsError
from ...storage.text import encodable
from .. import faults
from ..api import Ctxfs
from ..hosts.results import is_object
from ..mcp import tools
from ..wording import UnexpectedError
from .place import Place
from .wording import OFFERED, PREFIX

# Stored text is shown after a line number, so only ctxfs's own hint starts a line like this.
_NEXT_PAGE = re.compile(r"\n(Next: )(read_file\(.*)\Z")
_TOOL_NAME = re.compile(r"(?<![\w/.-])(?=read_file\b(?![./-])|search\()")
_OFFLOAD_ADVICE = re.compile(r"; offload\(file=…\)[^.]*")


class Reader:
    def __init__(self, place: Place) -> None:
        self._place = place

    def definitions(self) -> list[dict[str, Any]]:
        return [
            tool.model_dump(mode="json", by_alias=True, exclude_none=True) | {"name": name}
            for tool in tools.definitions()
            if (name := PREFIX + tool.name) in OFFERED
        ]

    def call(self, name: str, given: object) -> dict[str, Any]:
        """Always a result: nobody else would answer the host."""
        tool, budget = name.removeprefix(PREFIX), limits.MOST_REPLY_TOKENS
        try:
            arguments = tools.validate(tool, given if is_object(given) else {})
            budget = max(arguments["max_tokens"], limits.FEWEST_REPLY_TOKENS)
            return _result(_renamed(tools.call(self._ctxfs, tool, arguments), budget), False)
        except CtxfsError as error:
            message = _TOOL_NAME.sub(PREFIX, _OFFLOAD_ADVICE.sub("", str(error)))
        except Exception as fault:  # noqa: BLE001
            message = str(UnexpectedError(faults.describe(fault)))
        fits = tokens.fits(message, budget)
        return _result(message if fits else tokens.clip(message, budget - 2) + "…", True)

    @functools.cached_property
    def _ctxfs(self) -> Ctxfs:
        place = self._place
        return Ctxfs(place.workspace, project=place.project(shared=False), home=place.home)


def _renamed(reply: str, budget: int) -> str:
    """With a hint that names the offered tool. On a full page, its label makes room for that."""
    labelled = _NEXT_PAGE.sub(rf"\n\1{PREFIX}\2", reply)
    return labelled if tokens.fits(labelled, budget) else _NEXT_PAGE.sub(rf"\n{PREFIX}\2", reply)


def _result(text: str, is_error: bool) -> dict[str, Any]:
    # The stateless revision requires `resultType`, and the older one ignores it.
    content = [{"type": "text", "text": encodable(text)}]
    return {"content": content, "isError": is_error, "resultType": "complete"}
