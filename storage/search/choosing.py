"""Which pages are worth ranking line by line, judged from postings alone."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from . import weights
from .postings import Integers, Postings
from .terms import SLOTS

Weighted = Sequence[tuple[float, Postings]]
"""Each term's weight in the query, and its postings."""

_USUAL_LINES_A_PAGE = 50


def line_rarity(postings: Postings, pages: int) -> float:
    return math.log(1 + pages * _USUAL_LINES_A_PAGE / int(postings.counts.sum()))


def best_pages(weighted: Weighted, size: int) -> Iterator[int]:
    """Every page that holds a term, best first. Of equal pages, the newer comes first.

    BM25 draws up a short list, on which pages whose terms stand together move up. The rest is
    sorted only if it is reached, which is rare.
    """
    # Pages are of one size, so length plays no part.
    shares = [
        weight * math.log(1 + size / len(p.pages)) * p.counts / (p.counts + weights.PAGE_SATURATION)
        for weight, p in weighted
    ]
    scores = np.bincount(np.concatenate([p.pages for _, p in weighted]), np.concatenate(shares))
    pages = np.flatnonzero(scores)[::-1]
    top = min(len(pages), weights.SHORT_LIST)
    listed = pages[scores[pages] >= np.partition(scores[pages], -top)[-top]]
    listed = listed[np.argsort(-scores[listed], kind="stable")[:top]]
    closer = scores[listed] + weights.TOGETHER * _best_spots(weighted, size, listed, len(scores))
    yield from listed[np.argsort(-closer, kind="stable")].tolist()
    scores[listed] = 0
    rest = np.flatnonzero(scores)[::-1]
    yield from rest[np.argsort(-scores[rest], kind="stable")].tolist()


def crowded_pages(weighted: Weighted) -> list[int]:
    """Pages on which all the terms stand close together, if there are too many to rank at once.

    Postings cannot tell which of them has the terms on one line.
    """
    (_, first), *others = weighted
    pages, slots = first.pages, first.slots
    for _, other in others:
        by_page = np.zeros(max(pages.max(initial=0), other.pages.max()) + 1, np.int64)
        by_page[other.pages] = other.slots | other.slots << 1 | other.slots >> 1
        slots = slots & by_page[pages]
        pages, slots = pages[slots > 0], slots[slots > 0]
    is_crowd = others and len(pages) > weights.PAGES_AT_ONCE
    return np.sort(pages)[::-1][: weights.MOST_PAGES_CHECKED].tolist() if is_crowd else []


def _best_spots(weighted: Weighted, size: int, listed: Integers, ids: int) -> Integers:
    """For each listed page, what the terms in its best slot, or right beside it, are worth."""
    slots = np.zeros((len(weighted), len(listed)), "<u2")
    for row, (_, postings) in zip(slots, weighted, strict=True):
        by_page = np.zeros(ids, "<u2")
        by_page[postings.pages] = postings.slots
        row[:] = by_page[listed]
    worth = np.array([weight * line_rarity(p, size) for weight, p in weighted], np.float32)
    within, beside = (
        np.unpackbits(bits.view(np.uint8), axis=1)
        for bits in (slots, slots | slots << 1 | slots >> 1)
    )
    spots = worth @ (within + beside).astype(np.float32)
    return spots.reshape(len(listed), SLOTS).max(axis=1)
