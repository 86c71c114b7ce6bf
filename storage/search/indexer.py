"""The background process that follows the page sequence, and exits when it has caught up."""

import contextlib
import dataclasses
import os
import shutil
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from ..limits import MEGABYTE
from ..pages import TEXT_BYTES
from ..store import Store
from ..workspace import Workspace
from . import sequence, shelf, terms, volume
from .meaning import switch
from .shelf import Volume

# A query visits every volume, and the indexer holds one in memory.
_LARGEST_VOLUME = 32 * MEGABYTE
# A volume is rewritten with the new pages unless it is this many times their size, which keeps
# both the number of small volumes and the rewrites of each page logarithmic.
_GROWTH = 3
_PAGES_BETWEEN_CHECKS = 256
# Under steady writes, a volume for every few pages would keep a whole core busy.
_SECONDS_TO_GATHER = 1.5


class ErasedError(Exception):
    """Text was erased meanwhile, and whoever erased it waits for the lock."""


def catch_up(store: Store, gather: float = 0) -> None:
    """Indexes every page. The caller holds the shelf's lock."""
    folder = shelf.folder(store.workspace)
    folder.mkdir(mode=0o700, exist_ok=True)
    while True:
        if shelf.is_claimed(store.workspace):
            raise ErasedError
        position = sequence.position(store)
        chain = shelf.volumes(store.workspace, position)
        vectors = shelf.vectors_folder(store.workspace, shelf.series(position))
        for path in set(folder.iterdir()) - {vectors, *(folder / kept.name for kept in chain)}:
            shutil.rmtree(path, ignore_errors=True)
        if shelf.covered(chain) == position.last_page:
            return
        planned = _plan(store, position, chain)
        store.database.require_room(planned.size)
        draft = folder / "draft"
        draft.mkdir(mode=0o700)
        volume.write(draft, _analysed_pages(store, planned), planned.size)
        draft.rename(folder / dataclasses.replace(planned, checksum=volume.checksum(draft)).name)
        if planned.last >= position.last_page:
            time.sleep(gather)


def catch_up_with_meaning(store: Store, gather: float = 0) -> None:
    """Embeds too, if that is on. It takes far longer, so new words are indexed between steps."""
    series = shelf.series(sequence.position(store))
    catch_up(store, gather)
    if switch.stamp(store.workspace.home):
        from .meaning import embedder

        for _ in embedder.steps(store, series):
            catch_up(store)


def _plan(store: Store, position: sequence.Position, chain: list[Volume]) -> Volume:
    after, size = shelf.covered(chain), 0
    last = min(position.last_page, after + volume.FURTHEST_PAGE)
    for page, text_bytes in sequence.sizes(store, after, _LARGEST_VOLUME // TEXT_BYTES):
        if size < _LARGEST_VOLUME and page <= after + volume.FURTHEST_PAGE:
            last, size = page, size + text_bytes
    for earlier in reversed(chain):
        too_large = (
            earlier.size + size > _LARGEST_VOLUME or last - earlier.after > volume.FURTHEST_PAGE
        )
        if too_large or earlier.size > _GROWTH * size + TEXT_BYTES:
            break
        after, size = earlier.after, size + earlier.size
    return Volume(shelf.series(position), after, last, size)


def _analysed_pages(store: Store, planned: Volume) -> Iterator[tuple[int, dict[bytes, int]]]:
    for n, (page, body) in enumerate(sequence.between(store, planned.after, planned.last)):
        if n % _PAGES_BETWEEN_CHECKS == 0 and (
            shelf.is_claimed(store.workspace)
            or shelf.series(sequence.position(store)) != planned.series
        ):
            raise ErasedError
        yield page - planned.after, terms.slots_by_term(terms.fold(body.decode(errors="ignore")))


def _step_back() -> None:
    """Leaves the processor to anyone else who wants it, and new files to their owner."""
    import psutil

    os.umask(0o077)
    psutil.Process().nice(getattr(psutil, "IDLE_PRIORITY_CLASS", 19))


def main(home: str, name: str) -> None:
    _step_back()
    workspace = Workspace(name, Path(home))
    if not workspace.folder.is_dir():
        return  # deleted since; do not bring it back
    with (
        contextlib.suppress(TimeoutError, ErasedError),
        shelf.lock(workspace).acquire(timeout=0.2),
    ):
        catch_up_with_meaning(Store(workspace), _SECONDS_TO_GATHER)


if __name__ == "__main__":
    main(*sys.argv[1:])
