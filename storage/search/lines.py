"""The one line ranker: BM25 of each line, plus BM25 of the lines around it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from . import terms, weights

Scores = NDArray[np.float32]

SEPARATOR = b"\n" * (1 + max(reach for reach, _ in weights.NEIGHBOURHOODS))
"""Ends a run of lines, so that the next run does not count as its neighbourhood."""

_SHORTEST_STEP = 24  # characters; a shorter one would cut long words in every window
_DEFINITION = re.compile(
    rb"[ \t]*(?:(?:export|default|pub|public|private|static|async) )*"
    rb"(?:def|class|fn|func|function|struct|enum|interface|trait|type|#{1,6}) "
)


@dataclass(frozen=True)
class Sought:
    text: bytes
    worth: float
    """Its rarity, times its weight in the query."""
    literal: bool = False


def score(folded: bytes, sought: Sequence[Sought]) -> tuple[Scores, NDArray[np.bool_]]:
    """Each line's score, and whether it matches itself. `folded` ends with a newline.

    A line with no match of its own scores only if it is right beside one.
    """
    ends = _line_ends(folded)
    lengths = np.diff(ends, prepend=-1).astype(np.float32) - 1
    counts = _counts(terms.Haystack(folded), sought, ends)
    worth = np.array([item.worth for item in sought], np.float32)
    matches = counts.any(axis=0)
    if not matches.any():
        return np.zeros(len(ends), np.float32), matches

    relative = np.minimum(lengths / lengths[matches].mean(), weights.LONGEST_COUNTED)
    damping = weights.SATURATION * (1 - weights.LENGTH_EFFECT + weights.LENGTH_EFFECT * relative)
    scores = worth @ (counts / (counts + damping))
    for line in np.flatnonzero(scores >= scores.max() * weights.FLOOR).tolist():
        if _DEFINITION.match(folded, ends[line - 1] + 1 if line else 0):
            scores[line] *= weights.DEFINITION
            counts[:, line] *= weights.DEFINITION
    beside = lengths > 0
    for n, (reach, weight) in enumerate(weights.NEIGHBOURHOODS):
        near = _window_sums(counts, reach)
        around = worth @ (near / (near + weights.SATURATION))
        scores += weight * around
        if n == 0:
            beside &= around > 1e-3
    return scores * beside, matches


def _line_ends(folded: bytes) -> NDArray[np.intp]:
    return np.flatnonzero(np.frombuffer(folded, np.uint8) == ord("\n"))


def _offsets(haystack: terms.Haystack, item: Sought) -> list[int]:
    return haystack.literal_offsets(item.text) if item.literal else haystack.offsets(item.text)


def _counts(haystack: terms.Haystack, sought: Sequence[Sought], ends: NDArray[np.intp]) -> Scores:
    counts = np.zeros((len(sought), len(ends)), np.float32)
    for row, item in zip(counts, sought, strict=True):
        if offsets := _offsets(haystack, item):
            row += np.bincount(np.searchsorted(ends, offsets), minlength=len(ends))
    return counts


def _window_sums(counts: Scores, reach: int) -> Scores:
    padded = np.zeros((len(counts), counts.shape[1] + 2 * reach + 1), np.float32)
    padded[:, reach + 1 : -reach] = counts
    running = padded.cumsum(axis=1)
    return running[:, 2 * reach + 1 :] - running[:, : -2 * reach - 1]


def best_stretches(
    line: str, sought: Sequence[Sought], width: int, most: int
) -> list[tuple[int, int]]:
    """The best stretches of `width` characters in a long line: each one's start, and its match's."""
    step = max(_SHORTEST_STEP, width // 4)
    # Windows overlap, so that a word cut by one is whole in the next. Each is the middle half of
    # its stretch, which leaves room to read on both sides of a match.
    windows = [line[at : at + 2 * step] for at in range(0, len(line), step)]
    folded = terms.fold("\n".join(windows) + "\n")
    counts = _counts(terms.Haystack(folded), sought, _line_ends(folded))
    worth = np.array([item.worth for item in sought], np.float32)
    scores = worth @ (np.minimum(counts, 1) + np.minimum(_window_sums(counts, 1), 1))
    floor, stretches = scores.max() * weights.GOOD_STRETCH, list[tuple[int, int]]()
    while len(stretches) < most and scores[best := int(scores.argmax())] > floor:
        rarest = sought[int((worth * (counts[:, best] > 0)).argmax())]
        offsets = _offsets(terms.Haystack(terms.fold(windows[best])), rarest)
        match = best * step + min(offsets[0] if offsets else 0, len(windows[best]) - 1)
        start = max(0, min(match - width // 2, len(line) - width))
        # Most lines say at their start who speaks or what they are about.
        stretches.append((0 if match < width * 3 // 4 else start, match))
        scores[max(0, best - 3) : best + 4] = 0
    return stretches or [(0, 0)]
