"""The indexer's second job: vectors for the covered pages that have none."""

import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from ... import progress
from ...store import Store
from .. import sequence, shelf
from . import coverage, model, passages, sheets, switch
from .model import Vector

# This long passes before a search sees new vectors, and before newer text gets its turn.
_STEP_SECONDS = 2.0


def steps(store: Store, series: str) -> Iterator[None]:
    """Pauses after each sheet that it writes. The caller holds the shelf's lock.

    It gives up within a page if text is erased, since whoever erased it waits for that lock.
    """
    home, folder = store.workspace.home, shelf.vectors_folder(store.workspace, series)
    folder.mkdir(mode=0o700, exist_ok=True)

    def wanted() -> bool:
        return bool(switch.stamp(home)) and shelf.series(sequence.position(store)) == series

    while wanted():
        last_page = sequence.position(store).last_page
        if not ((loaded := model.load(home)) and _step(store, folder, loaded.embed, wanted)):
            if wanted():
                shelf.mark_embedded(folder, last_page)
            return
        yield


def _step(
    store: Store, folder: Path, embed: Callable[[str], Vector], wanted: Callable[[], bool]
) -> bool:
    """Returns whether there was anything to do."""
    covered, kept = coverage.of_workspace(store).pages, sheets.read(folder)
    if not (waiting := sheets.missing(covered, kept)):
        return False
    progress.report("Embedding", len(covered) - len(waiting), len(covered))
    known = sheets.Known(kept)
    added: list[sheets.Rows] = []
    deadline = time.monotonic() + _STEP_SECONDS
    for page, body in (row for one in waiting for row in sequence.bodies(store, [one])):
        embedded = [(p, known.vector(p, embed)) for p in passages.cut(body)]
        added.append(sheets.rows_of(page, embedded))
        if not wanted():
            return False
        if time.monotonic() > deadline or sum(map(len, added)) >= sheets.ROWS:
            break
    # A sheet that is short, or mostly of pages that are no longer covered, joins the new one.
    alive = {sheet: np.isin(sheet.rows["page"], covered) for sheet in kept}
    thin = [sheet for sheet in kept if alive[sheet].sum() < sheets.ROWS // 2]
    rows = sheets.join([*(sheet.rows[alive[sheet]] for sheet in thin), *added])
    store.database.require_room(rows.nbytes)
    sheets.write(folder, rows, replacing=thin)
    return bool(added)
