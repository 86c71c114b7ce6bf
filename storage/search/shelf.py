"""The index folder: which volumes it holds, and waking the process that adds more.

The listing is the only table of contents. A volume appears by one rename, so a reader never sees
half of one, and deleting any of them loses nothing.
"""

import contextlib
import os
import re
import shutil
import subprocess
import sys
import threading
from collections.abc import Generator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from ..store import Store
from ..workspace import Workspace
from . import sequence
from .meaning import switch

if TYPE_CHECKING:
    from filelock import BaseFileLock

# Scanning this many pages costs a search about a millisecond: not worth a process.
_PAGES_WORTH_INDEXING = 32
# Embedding this many would cost it more time than it has.
_PAGES_WORTH_EMBEDDING = 4
_VERSION = 1  # raise it when a text's terms or a volume's layout change: the index is then rebuilt
_VECTORS = "vectors1"  # raise it when a page's passages or their vectors change

_CLAIM = "claim.lock"
_NAME = re.compile(r"(\w+)-(\d+)-(\d+)-(\d+)-(\w+)")

_running: set[Workspace] = set()


@dataclass(frozen=True)
class Volume:
    series: str
    after: int
    last: int
    """It covers the pages with `after < id <= last`."""
    size: int
    """Bytes of text."""
    checksum: str = ""

    @property
    def name(self) -> str:
        return f"{self.series}-{self.after}-{self.last}-{self.size}-{self.checksum}"


def folder(workspace: Workspace) -> Path:
    return workspace.folder / "index"


def series(position: sequence.Position) -> str:
    """Volumes of another series are of erased text, another store or another version."""
    return f"{position.edition}v{_VERSION}"


def volumes(workspace: Workspace, position: sequence.Position) -> list[Volume]:
    """The fewest volumes that cover the pages from the first on, without a gap."""
    return _chain(_names(workspace), position)


def _chain(names: list[str], position: sequence.Position) -> list[Volume]:
    found = [
        Volume(m[1], int(m[2]), int(m[3]), int(m[4]), m[5])
        for m in map(_NAME.fullmatch, names)
        if m and m[1] == series(position) and int(m[2]) < int(m[3]) <= position.last_page
    ]
    longest = {volume.after: volume for volume in sorted(found, key=lambda v: v.last)}
    chain: list[Volume] = []
    while volume := longest.get(covered(chain)):
        chain.append(volume)
    return chain


def _names(workspace: Workspace) -> list[str]:
    try:
        return os.listdir(folder(workspace))  # noqa: PTH208
    except OSError:
        return []


def covered(chain: list[Volume]) -> int:
    return chain[-1].last if chain else 0


def vectors_folder(workspace: Workspace, series: str) -> Path:
    return folder(workspace) / f"{series}-{_VECTORS}"


def mark_embedded(vectors: Path, last_page: int) -> None:
    """Only a hint for `keep_up`, which cannot afford to read the vectors themselves."""
    (vectors / "last-page").write_text(str(last_page))


def _embedded(vectors: Path) -> int:
    with contextlib.suppress(OSError, ValueError):
        return int((vectors / "last-page").read_text())
    return 0


def discard_vectors(home: Path) -> None:
    """Those of every workspace."""
    for vectors in home.glob(str(vectors_folder(Workspace("*", Path()), "*"))):
        shutil.rmtree(vectors, ignore_errors=True)


def lock(workspace: Workspace) -> "BaseFileLock":
    """Held by the one process that may change the folder."""
    return _file_lock(workspace, "index.lock")


@contextlib.contextmanager
def claimed(workspace: Workspace) -> Generator[None]:
    """Holds that lock, and makes the indexer let go: under steady writes it never would."""
    with _file_lock(workspace, _CLAIM), lock(workspace):
        yield


def is_claimed(workspace: Workspace) -> bool:
    with contextlib.suppress(TimeoutError), _file_lock(workspace, _CLAIM).acquire(blocking=False):
        return False
    return True


def _file_lock(workspace: Workspace, name: str) -> "BaseFileLock":
    from filelock import FileLock

    return FileLock(workspace.folder / name, mode=0o600)


def keep_up(store: Store) -> None:
    """Starts the indexer if enough text waits for it. It never waits, and never fails."""
    workspace = store.workspace
    if workspace in _running:
        return
    position = sequence.position(store)
    names = _names(workspace)
    waiting = position.last_page - covered(_chain(names, position))
    # Another machine may have erased text whose words are still in this one's index.
    outdated = any(not name.startswith(series(position)) for name in names)
    if waiting >= _PAGES_WORTH_INDEXING or outdated:
        wake(workspace)
    elif switch.stamp(workspace.home):
        embedded = _embedded(vectors_folder(workspace, series(position)))
        if position.last_page - embedded >= _PAGES_WORTH_EMBEDDING:
            wake(workspace)


def wake(workspace: Workspace) -> None:
    if workspace in _running:
        return
    # Without an index, searches are slower and just as complete. A held lock is an OSError too.
    with contextlib.suppress(OSError):
        with lock(workspace).acquire(blocking=False):
            pass
        # An inherited stream would corrupt the protocol, or keep the host waiting for its end.
        indexer = subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.indexer", workspace.home, workspace.name],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            process_group=0,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        _running.add(workspace)
        threading.Thread(target=_reap, args=(indexer, workspace), daemon=True).start()


def _reap(indexer: "subprocess.Popen[bytes]", workspace: Workspace) -> None:
    indexer.wait()
    _running.discard(workspace)
