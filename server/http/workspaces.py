"""The workspaces that a replica serves."""

import contextlib
import functools
from pathlib import Path

from ...storage import erasure
from ...storage.errors import CtxfsError
from ...storage.store import Store
from ...storage.workspace import Workspace
from ..api import Ctxfs
from . import wording

# On SQLite each holds files open for every worker thread. Opening one again takes two queries.
_KEPT_OPEN = 32


class _Served(Ctxfs):
    def _permitted(self, file: str | Path) -> Path:
        raise wording.NoFilesError


@functools.lru_cache(maxsize=_KEPT_OPEN)
def opened(name: str, home: Path) -> Ctxfs:
    return _Served(name, home=home)


def follow_database(home: Path) -> None:
    """Catches up with what other machines did, also in workspaces that nobody asks for here."""
    # A restored database may lack a workspace, and a newer replica may have migrated one.
    opened.cache_clear()
    for name in {volume.parents[1].name for volume in home.glob("workspaces/*/index/*")}:
        with contextlib.suppress(CtxfsError), contextlib.closing(Store(Workspace(name, home))) as s:
            erasure.follow(s)
