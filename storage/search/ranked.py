"""Ranked search: the index chooses pages, and the line ranker chooses their lines."""

import functools
import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..pages import TEXT_BYTES, Page
from ..store import File, Store
from ..text import split_lines
from . import lines, question, sequence, shelf, spelling, terms, weights
from .postings import Corpus, Integers, Postings

_USUAL_LINES_A_PAGE = TEXT_BYTES // 80


@dataclass(frozen=True, eq=False)
class Run:
    """Consecutive lines of a file."""

    file: File
    first_line: int
    text: str

    @functools.cached_property
    def lines(self) -> list[str]:
        return split_lines(self.text)


@dataclass(frozen=True)
class Hit:
    run: Run
    index: int
    matches: bool
    """False for a line that is worth showing only for what is beside it."""
    good: bool
    """False for a match that is so much worse than the best that showing it would be padding."""


class Ranking:
    """One query's answer. Lines are ranked a round of pages at a time, as they are consumed."""

    def __init__(self, store: Store, query: str, files: Sequence[File] | None = None) -> None:
        self._store = store
        self._files = None if files is None else {file.id for file in files}
        corpus = Corpus(store, None if self._files is None else list(self._files))
        asked = question.terms_in(query)
        found = dict(zip(asked, corpus.postings([term.text for term in asked]), strict=True))
        self.corrected = spelling.correct(corpus, found)
        """Words of the query that are nowhere, with the near term that was sought instead."""
        held = {term.word for term, postings in found.items() if len(postings.pages)}
        self.absent = list(dict.fromkeys(t.word.decode() for t in found if t.word not in held))
        """Words of the query that are nowhere, and have no near term."""
        weighted = [(t.text, t.weight, False, p) for t, p in found.items()]
        for literal in question.literals_in(query):
            weighted.append((literal, 1.0, True, self._pages_with(literal, found)))
        weighted = [row for row in weighted if len(row[3].pages)]
        self.sought = [
            lines.Sought(text, weight * _line_rarity(postings, corpus.size), literal)
            for text, weight, literal, postings in weighted
        ]
        self._pages, self._scores = _page_scores([(w, p) for _, w, _, p in weighted], corpus.size)
        self.complete = False
        """Whether `hits` has looked at every page that holds a term."""
        shelf.keep_up(store)

    def hits(self) -> Iterator[Hit]:
        """Lines, best first within each round. It ends once a round has no good line."""
        floor = 0.0
        for placed in itertools.islice(self._rounds(), weights.MOST_ROUNDS):
            runs = _runs(placed)
            folded = [terms.fold(run.text).removesuffix(b"\n") + lines.SEPARATOR for run in runs]
            starts = np.cumsum([0] + [text.count(b"\n") for text in folded])
            scores, matches = lines.score(b"".join(folded), self.sought)
            floor = max(floor, float(scores.max()) * weights.FLOOR)
            good = scores > floor
            order = np.flatnonzero(good | matches)
            order = order[np.argsort(-scores[order], kind="stable")]
            owners = np.searchsorted(starts, order, "right") - 1
            columns = (owners, order - starts[owners], matches[order], good[order])
            for owner, *rest in zip(*(column.tolist() for column in columns), strict=True):
                yield Hit(runs[owner], *rest)
            if not good.any():
                return

    def _rounds(self) -> Iterator[list[tuple[File, Page]]]:
        """The pages, best first, without those that are only in outdated versions."""
        order = _best_first(self._pages, self._scores)
        while not self.complete:
            placed: list[tuple[File, Page]] = []
            while ids := list(itertools.islice(order, weights.PAGES_AT_ONCE - len(placed))):
                placed += sequence.placed(self._store, ids, self._files)
            self.complete = len(placed) < weights.PAGES_AT_ONCE
            if placed:
                yield placed

    def _pages_with(self, literal: bytes, found: dict[question.Term, Postings]) -> Postings:
        """Looks for the literal in the newest pages that hold all of its words."""
        words = set(terms.words(literal))
        parts = [p.pages for t, p in found.items() if t.word.lower() in words and t.weight == 1]
        shared: Integers = (
            functools.reduce(np.intersect1d, parts) if parts else np.empty(0, np.int64)
        )
        newest = shared[-weights.MOST_PAGES_CHECKED_FOR_A_LITERAL :].tolist()
        bodies = sequence.bodies(self._store, newest)
        counted = [(page, body.lower().count(literal)) for page, body in bodies]
        table = np.array([row for row in counted if row[1]], np.int64).reshape(-1, 2)
        return Postings(table[:, 0], table[:, 1])


def _line_rarity(postings: Postings, pages: int) -> float:
    return math.log(1 + pages * _USUAL_LINES_A_PAGE / int(postings.counts.sum()))


def _page_scores(
    weighted: Sequence[tuple[float, Postings]], size: int
) -> tuple[Integers, lines.Scores]:
    """BM25 of each page that holds a term. Pages are of one size, so length plays no part."""
    if not weighted:
        return np.empty(0, np.int64), np.empty(0, np.float32)
    shares = [
        weight * math.log(1 + size / len(p.pages)) * p.counts / (p.counts + weights.PAGE_SATURATION)
        for weight, p in weighted
    ]
    totals = np.bincount(np.concatenate([p.pages for _, p in weighted]), np.concatenate(shares))
    pages = np.flatnonzero(totals)[::-1]  # of equal pages, the newer comes first
    return pages, totals[pages].astype(np.float32)


def _best_first(pages: Integers, scores: lines.Scores) -> Iterator[int]:
    """Sorts only as far as it is consumed: nearly always, the first round is enough."""
    top = min(len(scores), 2 * weights.PAGES_AT_ONCE)
    threshold = np.partition(scores, -top)[-top] if top else 0
    for part in (scores >= threshold, scores < threshold):
        yield from pages[part][np.argsort(-scores[part], kind="stable")].tolist()


def _runs(placed: list[tuple[File, Page]]) -> list[Run]:
    """Joins pages that follow each other. Later files come first, and so win ties."""
    runs: list[Run] = []
    next_line = 0
    for file, page in sorted(placed, key=lambda place: (-place[0].id, place[1].first_line)):
        if runs and runs[-1].file.id == file.id and page.first_line == next_line:
            runs[-1] = Run(file, runs[-1].first_line, runs[-1].text + page.text)
        else:
            runs.append(Run(file, page.first_line, page.text))
        next_line = page.first_line + page.body.count(b"\n")
    return runs
