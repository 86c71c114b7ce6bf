"""Replies and errors for a model that has only `ctxfs_read_file` and `ctxfs_search`."""

import re

from ..storage import tokens
from ..storage.errors import CtxfsError

PREFIX = "ctxfs_"
"""Before the offered tools' names, since many agents have a `read_file` or `search` already."""

# Stored text is shown after a line number, so only ctxfs's own hint starts a line like this.
_NEXT_PAGE = re.compile(r"\n(Next: )(read_file\(.*)\Z")
_TOOL_NAME = re.compile(r"(?<![\w/.-])(?=read_file\b(?![./-])|search\()")
_OFFLOAD_ADVICE = re.compile(r"; offload\(file=…\)[^.]*")


def reply(text: str, budget: int) -> str:
    """With a hint that names the offered tool. On a full page, its label makes room for that."""
    labelled = _NEXT_PAGE.sub(rf"\n\1{PREFIX}\2", text)
    return labelled if tokens.fits(labelled, budget) else _NEXT_PAGE.sub(rf"\n{PREFIX}\2", text)


def explained(error: CtxfsError) -> str:
    """Its message, advising only calls that this model can make."""
    return _TOOL_NAME.sub(PREFIX, _OFFLOAD_ADVICE.sub("", str(error)))
