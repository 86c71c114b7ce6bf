"""How like the query each passage in a search's scope is."""

import functools
import time
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...store import File, Store
from .. import sequence, shelf
from ..lines import Scores
from . import coverage, model, passages, sheets
from .model import Model, Vector

# A search embeds a short tail itself, so that a note is found by meaning right after its writing.
# A longer one is left to the indexer: a search could do too little of it to matter.
_TAIL_PAGES, _TAIL_SECONDS = 8, 0.5


@dataclass(frozen=True)
class Likeness:
    """Each array has one entry for each passage."""

    cosines: Scores
    pages: NDArray[np.int64]
    keys: NDArray[np.uint64]
    places: NDArray[np.intp]
    """The first line, the line after the last, and the column."""
    share: float
    """Of the text in scope, how much was compared."""


def to_query(store: Store, query: str, files: Sequence[File] | None) -> Likeness | None:
    """None if there is no model, or it cannot read the query."""
    words = passages.gist(query)
    if not (words and (loaded := model.load(store.workspace.home)) and loaded.knows(words)):
        return None
    covered = coverage.of_workspace(store) if files is None else coverage.of_files(store, files)
    kept = sheets.of(store)
    waiting = sheets.missing(covered.pages, kept)
    if waiting and not set(waiting).isdisjoint(coverage.of_workspace(store).pages):
        shelf.wake(store.workspace)
    tail = _embed_tail(store, loaded, waiting, kept)
    share = covered.share_without(len(waiting) - len(tail))
    parts = [*(sheet.rows for sheet in kept), sheets.join(tail)]
    return _compare(_embed(loaded, words), parts, covered.pages, share)


def _compare(query: Vector, parts: list[sheets.Rows], scope: list[int], share: float) -> Likeness:
    direction = (query / np.linalg.norm(query)).astype(np.float32)

    def column(name: str) -> NDArray[np.int64]:
        return np.concatenate([rows[name] for rows in parts])

    # Unlike `@`, einsum needs no copy of the vectors as floats, and starts no threads.
    products = np.concatenate([np.einsum("ij,j", rows["vector"], direction) for rows in parts])
    pages = column("page")
    inside = np.isin(pages, scope)
    places = np.stack([column(name) for name in ("first", "after", "column")], 1)
    return Likeness(
        (products / column("length")).astype(np.float32)[inside],
        pages[inside],
        column("key").astype(np.uint64)[inside],
        places[inside].astype(np.intp),
        share,
    )


def _embed_tail(
    store: Store, loaded: Model, pages: list[int], kept: list[sheets.Sheet]
) -> list[sheets.Rows]:
    """The rows of as many pages as there is time for. Only the indexer writes them down."""
    done: list[sheets.Rows] = []
    if not 0 < len(pages) <= _TAIL_PAGES:
        return done
    known, deadline = sheets.Known(kept), time.monotonic() + _TAIL_SECONDS
    for page, body in sorted(sequence.bodies(store, pages), reverse=True):
        embedded: list[tuple[passages.Passage, Vector]] = []
        for passage in passages.cut(body):
            if time.monotonic() > deadline:
                return done
            embedded.append((passage, known.vector(passage, functools.partial(_embed, loaded))))
        done.append(sheets.rows_of(page, embedded))
    return done


@functools.lru_cache(maxsize=1024)  # the next search goes on where this one ran out of time
def _embed(loaded: Model, words: str) -> Vector:
    return loaded.embed(words)
