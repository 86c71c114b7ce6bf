"""Adds what a line means to what the line ranker made of its words."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...store import File, Store
from .. import sequence, terms
from ..haystack import Indexes
from ..lines import Scored, Scores, telling
from . import likeness, speakers
from .likeness import Likeness

Flags = NDArray[np.bool_]

# A passage is a match with no word of the query from this cosine on, and only if it also reaches
# this share of the best one's.
_RELATED, _NEARLY_BEST = 0.4, 0.75
_MOST_PAGES = 16

# The best line by words scores 1. These multiply the square of a cosine, since the model is worth
# most where it is sure. In prose words lead, a topic spans the page, and cosines count as shares of
# the best. An indented block, such as a function, stands alone and seldom uses the asker's words.
_PASSAGE, _PAGE = 0.4, 0.6
_BLOCK, _WORDS_IN_A_BLOCK = 3.2, 0.3
_NAMED_SPEAKER = 1.5

# Who types a word or two, or a name from code, wants that very text before anything like it.
_KEYWORDS = 2
_NAME = re.compile(r"[a-z][A-Z]|[^\W_][_/][^\W_]|[A-Z]\d|[A-Z]{6}")
_TRUST_BESIDE_A_NAME = 0.15


@dataclass(frozen=True)
class Fused:
    scored: Scored
    good: Flags
    columns: dict[int, int]
    """For a long line that is related in one of its parts, where that part starts."""


def for_query(
    store: Store, query: str, files: Sequence[File] | None, best_pages: Sequence[int]
) -> "Fusion | None":
    """None if words alone must do. `best_pages` are a few of the best by words."""
    names = speakers.named(query, (body for _, body in sequence.bodies(store, best_pages)))
    found = likeness.to_query(store, speakers.without(query, names), files)
    exacting = len(query.split()) <= _KEYWORDS or _NAME.search(query)
    return Fusion(found, names, _TRUST_BESIDE_A_NAME if exacting else 1.0) if found else None


class Fusion:
    """For one query, across its rounds of pages."""

    def __init__(self, found: Likeness, names: Sequence[str], trust: float) -> None:
        self._found, self._trust = found, trust
        self._labels = tuple(terms.fold(f"{name}: ") for name in names)
        self.share = found.share
        self._best_cosine = float(found.cosines.max(initial=0))
        self._best_by_words = 0.0
        related = np.flatnonzero(found.cosines >= max(_RELATED, self._best_cosine * _NEARLY_BEST))
        related = related[np.lexsort((-found.pages[related], -found.cosines[related]))]
        # Of passages that say the same, as in a log, the newest stands for all.
        self._related = related[np.sort(np.unique(found.keys[related], return_index=True)[1])]
        pages: list[int] = found.pages[self._related].tolist()
        self.pages = list(dict.fromkeys(pages))[:_MOST_PAGES]
        """To be ranked in the first round, whatever their words."""

    def fuse(self, scored: Scored, good: Flags, folded: bytes, starts: Mapping[int, int]) -> Fused:
        """`starts` gives each page's first line in the folded text."""
        texts = folded.split(b"\n")[:-1]
        self._best_by_words = self._best_by_words or float(scored.scores.max(initial=0)) or 1.0
        words = np.zeros(len(texts), np.float32)
        words[scored.lines] = scored.scores / self._best_by_words
        rows, lines = self._lines_of_passages(starts)
        indexes: list[int] = lines.tolist()
        held = [texts[n] for n in indexes]
        gain = self._with_meaning(words, rows, lines, held) - words
        scores = (words + self._trust * gain).astype(np.float32)

        related = np.isin(rows, self._related) & np.array(list(map(bool, held)), bool)
        shown = np.union1d(scored.lines, lines[related])
        shown = shown[np.argsort(-scores[shown], kind="stable")]
        matches = np.isin(shown, np.concatenate((scored.lines[scored.matches], lines[related])))
        # Meaning adds lines to those that words find good, and takes none away.
        kept = np.isin(shown, np.concatenate((scored.lines[good], lines[related])))
        best_last = np.flatnonzero(related)[np.argsort(self._found.cosines[rows[related]])]
        columns = {int(lines[n]): int(self._found.places[rows[n], 2]) for n in best_last}
        return Fused(Scored(shown, scores[shown], matches), kept, columns)

    def _lines_of_passages(self, starts: Mapping[int, int]) -> tuple[Indexes, Indexes]:
        """Every pair of a passage on these pages and one of its lines."""
        pages, places = self._found.pages, self._found.places
        rows = np.flatnonzero(np.isin(pages, list(starts)))
        spans: list[list[int]] = np.column_stack((rows, pages[rows], places[rows])).tolist()
        pairs = [
            (row, starts[page] + index)
            for row, page, first, after, _ in spans
            for index in range(first, after)
        ]
        table = np.array(pairs, np.intp).reshape(-1, 2)
        return table[:, 0], table[:, 1]

    def _with_meaning(
        self, words: Scores, rows: Indexes, lines: Indexes, held: list[bytes]
    ) -> Scores:
        """Each line's score. `held` is the text of each of `lines`."""
        own = np.maximum(self._found.cosines[rows], 0) ** 2
        page = np.unique(self._found.pages[rows], return_inverse=True)[1]
        of_page = (np.bincount(page, own) / np.bincount(page))[page]
        lengths = np.array(list(map(len, held)))
        prose = (_PASSAGE * own + _PAGE * of_page) * np.where(
            [text.startswith(self._labels) for text in held], _NAMED_SPEAKER, 1
        )
        prose /= max(self._best_cosine, _RELATED) ** 2
        prose *= telling(lengths)
        in_block = np.isin(rows, rows[np.array([text[:1].isspace() for text in held], bool)])
        fused = np.where(
            in_block, _WORDS_IN_A_BLOCK * words[lines] + _BLOCK * own, words[lines] + prose
        )
        # A line without a vector is taken to mean what its words say, or new text would sink.
        scores = words * np.float32(1 + _PASSAGE + _PAGE / 2)
        scores[lines] = 0
        np.maximum.at(scores, lines, fused)
        return scores
