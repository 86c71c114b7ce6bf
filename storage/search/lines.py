"""The one line ranker: BM25 of a line, of the lines beside it, and of the passage around it.

Neither reaches past the edge of a run of lines, nor into another function.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from . import terms, weights

Scores = NDArray[np.float32]
Indexes = NDArray[np.intp]

_DEFINITION = re.compile(
    rb"\n[ \t]*+(?=[acdefipst])(?:(?:export|default|pub|public|private|static|async) )*+"
    rb"(?:def|class|fn|func|function|struct|enum|interface|trait) [^ \n]"
)
_LONGEST_LABEL = 40


@dataclass(frozen=True)
class Sought:
    text: bytes
    worth: float
    """Its rarity, times its weight in the query."""
    literal: bool = False

    def offsets(self, haystack: terms.Haystack) -> list[int]:
        return haystack.literal_offsets(self.text) if self.literal else haystack.offsets(self.text)


class Tally:
    """How often each line of folded text, which ends with a newline, holds each term."""

    def __init__(self, folded: bytes, sought: Sequence[Sought]) -> None:
        data, haystack = np.frombuffer(folded, np.uint8), terms.Haystack(folded)
        self.ends = np.flatnonzero(data == ord("\n"))
        self.starts = np.concatenate(([0], self.ends[:-1] + 1))
        self.worth = np.array([item.worth for item in sought], np.float32)
        found = [item.offsets(haystack) for item in sought]
        self.offsets = np.array([at for offsets in found for at in offsets], np.intp)
        self.lines = np.searchsorted(self.ends, self.offsets)
        columns = np.repeat(np.arange(len(sought)), list(map(len, found)))
        cells = np.bincount(
            self.lines * len(sought) + columns, minlength=len(self.ends) * len(sought)
        )
        self.counts = cells.astype(np.float32).reshape(len(self.ends), len(sought))


@dataclass(frozen=True)
class Scored:
    """Lines that match or are near a match, best first."""

    lines: Indexes
    scores: Scores
    matches: NDArray[np.bool_]
    demanding: bool = False
    """Whether lines that lack a term were held back, because others have them all."""


def score(folded: bytes, run_starts: Indexes, sought: Sequence[Sought], demanding: bool) -> Scored:
    """`run_starts` are the lines that do not follow on from the line before them."""
    tally = Tally(folded, sought)
    starts, ends = tally.starts, tally.ends
    matches = np.zeros(len(ends), np.bool_)
    matches[tally.lines] = True
    lines = np.flatnonzero(_widened(matches) & (ends > starts))
    if not len(lines):
        return Scored(lines, np.empty(0, np.float32), matches[lines], demanding)

    defined = np.searchsorted(starts, [m.start() for m in _DEFINITION.finditer(b"\n" + folded)])
    edges = np.sort(np.concatenate((run_starts, defined, [len(ends)])))
    block = np.searchsorted(edges, lines, "right")
    counts = tally.counts
    counts[defined] *= weights.DEFINED_NAME
    running = np.concatenate((np.zeros_like(counts[:1]), counts.cumsum(axis=0)))

    def bm25(first: Indexes, after: Indexes) -> Scores:
        first, after = np.maximum(first, edges[block - 1]), np.minimum(after, edges[block])
        held = running.take(after, axis=0) - running.take(first, axis=0)
        size = (ends[after - 1] - starts[first]).astype(np.float32)
        relative = np.minimum(size / size.mean(), weights.LONGEST_COUNTED)
        damping = weights.SATURATION * (1 + weights.LENGTH_EFFECT * (relative - 1))
        return (held / (held + damping[:, None])) @ tally.worth

    scores = bm25(lines, lines + 1)
    scores += weights.BESIDE * bm25(lines - weights.BESIDE_LINES, lines + weights.BESIDE_LINES + 1)
    passage = np.searchsorted(ends, starts[lines] - weights.PASSAGE_BYTES)
    scores += weights.PASSAGE * bm25(
        passage, np.searchsorted(starts, ends[lines] + weights.PASSAGE_BYTES)
    )
    lengths = ends[lines] - starts[lines]
    scores *= np.minimum(lengths / weights.TELLING_BYTES, 1) ** weights.SHORTNESS
    scores[np.searchsorted(lines, _labelled(folded, tally))] *= weights.LABELLED
    whole = np.zeros(len(ends), np.bool_)
    whole[tally.lines] = counts[tally.lines].all(axis=1)
    scores[whole[lines]] *= weights.EVERY_TERM
    enough = 1 if any(item.literal for item in sought) else weights.ENOUGH_WITH_EVERY_TERM
    if demanding := demanding or bool(whole.sum() >= enough):
        scores[~_widened(whole)[lines]] *= weights.FLOOR
    order = np.argsort(-scores, kind="stable")
    return Scored(lines[order], scores[order], matches[lines[order]], demanding)


def _widened(marked: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """The marked lines, and those beside them."""
    reach = weights.BESIDE_LINES
    return np.convolve(marked, np.ones(2 * reach + 1, bool))[reach:-reach]


def _labelled(folded: bytes, tally: Tally) -> list[int]:
    """The lines that open with a word of the query and a colon: a speaker, a level or a key."""
    opens = tally.offsets == tally.starts[tally.lines]
    return [
        line
        for line, at in zip(tally.lines[opens].tolist(), tally.offsets[opens].tolist(), strict=True)
        if b": " in folded[at : at + _LONGEST_LABEL].partition(b"\n")[0]
    ]
