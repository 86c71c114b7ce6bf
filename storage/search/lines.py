"""The one line ranker: BM25 of a line, of the lines beside it, and of the passage around it.

Neither reaches past the edge of a run of lines, nor into another function.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from . import weights
from .haystack import Haystack, Indexes

Scores = NDArray[np.float32]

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
    spelled_out: bytes = b""
    """If the query has the long form of a word that is often shortened, how that starts."""

    def offsets(self, haystack: Haystack) -> Indexes:
        return haystack.literal_offsets(self.text) if self.literal else haystack.offsets(self.text)

    def counts(self, haystack: Haystack, offsets: Indexes) -> Scores:
        """What each of its matches counts for."""
        counts = np.ones(len(offsets), np.float32)
        if self.spelled_out:
            counts[~haystack.containing(offsets, self.spelled_out)] = weights.SHORT_FORM
        return counts


class Tally:
    """How often each line of folded text, which ends with a newline, holds each term."""

    def __init__(self, folded: bytes, sought: Sequence[Sought]) -> None:
        self.folded, self.sought = folded, sought
        haystack = Haystack(folded)
        self.ends = np.flatnonzero(np.frombuffer(folded, np.uint8) == ord("\n"))
        self.starts = np.concatenate(([0], self.ends[:-1] + 1))
        self.worth = np.array([item.worth for item in sought], np.float32)
        found = [item.offsets(haystack) for item in sought]
        self.offsets = np.concatenate([np.empty(0, np.intp), *found])
        held = [self.ends.searchsorted(offsets) for offsets in found]
        self.lines = np.concatenate([np.empty(0, np.intp), *held])
        self.counts = np.zeros((len(sought), len(self.ends)), np.float32)
        """A row for each term: numpy is slow along short rows."""
        for row, item, offsets, lines in zip(self.counts, sought, found, held, strict=True):
            np.add.at(row, lines, item.counts(haystack, offsets))


@dataclass(frozen=True)
class Scored:
    """Lines that match or are near a match, best first."""

    lines: Indexes
    scores: Scores
    matches: NDArray[np.bool_]
    demanding: bool = False
    """Whether lines that lack a term were held back, because others have them all."""


def score(tally: Tally, run_starts: Indexes, demanding: bool) -> Scored:
    """`run_starts` are the lines that do not follow on from the line before them."""
    sought, starts, ends = tally.sought, tally.starts, tally.ends
    matches = np.zeros(len(ends), np.bool_)
    matches[tally.lines] = True
    lines = np.flatnonzero(_widened(matches) & (ends > starts))
    if not len(lines):
        return Scored(lines, np.empty(0, np.float32), matches[lines], demanding)

    defined = starts.searchsorted([m.start() for m in _DEFINITION.finditer(b"\n" + tally.folded)])
    edges = np.sort(np.concatenate((run_starts, defined, [len(ends)])))
    block = edges.searchsorted(lines, "right")
    opens, closes = edges[block - 1], edges[block]
    counts = tally.counts
    counts[:, defined] *= weights.DEFINED_NAME
    running = np.zeros((len(sought), len(ends) + 1), np.float32)
    counts.cumsum(axis=1, out=running[:, 1:])

    def bm25(first: Indexes, after: Indexes) -> Scores:
        first, after = np.maximum(first, opens), np.minimum(after, closes)
        held = running.take(after, axis=1) - running.take(first, axis=1)
        size = (ends[after - 1] - starts[first]).astype(np.float32)
        relative = np.minimum(size / size.mean(), weights.LONGEST_COUNTED)
        damping = weights.SATURATION * (1 + weights.LENGTH_EFFECT * (relative - 1))
        return tally.worth @ (held / (held + damping))

    scores = bm25(lines, lines + 1)
    scores += weights.BESIDE * bm25(lines - weights.BESIDE_LINES, lines + weights.BESIDE_LINES + 1)
    passage = np.searchsorted(ends, starts[lines] - weights.PASSAGE_BYTES)
    scores += weights.PASSAGE * bm25(
        passage, np.searchsorted(starts, ends[lines] + weights.PASSAGE_BYTES)
    )
    scores *= telling((ends[lines] - starts[lines]).astype(np.float32))
    scores[np.searchsorted(lines, _labelled(tally))] *= weights.LABELLED
    whole: NDArray[np.bool_] = counts.min(axis=0) > 0
    scores[whole[lines]] *= weights.EVERY_TERM
    enough = 1 if any(item.literal for item in sought) else weights.ENOUGH_WITH_EVERY_TERM
    if demanding := demanding or bool(whole.sum() >= enough):
        scores[~_widened(whole)[lines]] *= weights.FLOOR
    order = np.argsort(-scores, kind="stable")
    return Scored(lines[order], scores[order], matches[lines[order]], demanding)


def telling(lengths: Scores) -> NDArray[np.floating]:
    """What lines of these lengths keep of their scores."""
    return np.minimum(lengths / weights.TELLING_BYTES, 1) ** weights.SHORTNESS


def _widened(marked: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """The marked lines, and those beside them."""
    widened = marked.copy()
    for step in range(1, weights.BESIDE_LINES + 1):
        widened[step:] |= marked[:-step]
        widened[:-step] |= marked[step:]
    return widened


def _labelled(tally: Tally) -> list[int]:
    """The lines that open with a word of the query and a colon: a speaker, a level or a key."""
    opens = tally.offsets == tally.starts[tally.lines]
    return [
        line
        for line, at in zip(tally.lines[opens].tolist(), tally.offsets[opens].tolist(), strict=True)
        if b": " in tally.folded[at : at + _LONGEST_LABEL].partition(b"\n")[0]
    ]
