"""The tools that bring text back, on a store that lasts for one measurement."""

import contextlib
import tempfile
from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...storage import tokens
from ...storage.errors import CtxfsError
from ...storage.search import shelf
from ...storage.store import Store
from ...storage.workspace import Workspace
from .. import replies
from ..formats.values import Record, dump
from . import wording

NAMES = ("read_file", "search")


@dataclass(frozen=True)
class Toolbox:
    """What the server knows about the tools in `NAMES`."""

    definitions: Sequence[Record]
    """As Chat Completions takes them."""
    validate: Callable[[str, Mapping[str, object]], dict[str, Any]]
    """Checks a tool's arguments, and fills in its defaults."""


@dataclass(frozen=True)
class Tools:
    toolbox: Toolbox
    store: Store

    def call(self, tool: str, arguments: Mapping[str, object]) -> str:
        """The reply, or the error that a model would be shown."""
        if tool not in NAMES:
            return wording.UNKNOWN_TOOL.format(names=", ".join(NAMES))
        try:
            given = self.toolbox.validate(tool, arguments)
            given.update(budget=given.pop("max_tokens"), path=given["path"] or "/")
            return getattr(replies, tool)(self.store, **given)
        except CtxfsError as error:
            return str(error)


def list_size(definitions: Sequence[Record]) -> int:
    """The tokens that a tool list adds to every request."""
    return sum(tokens.count(dump(definition)) for definition in definitions)


def stored_texts(store: Store) -> list[str]:
    return [store.text(file) for file in store.files("/")]


@contextlib.contextmanager
def throwaway_store() -> Generator[Store]:
    with tempfile.TemporaryDirectory(prefix="ctxfs-eval-") as home:
        # Never in the user's PostgreSQL, where it would outlive its folder.
        workspace = Workspace("evaluation", Path(home), database_url="")
        # The lock keeps the indexer away, which would outlive the folder. Searches find the same.
        with contextlib.closing(Store(workspace)) as store, shelf.lock(workspace):
            yield store
