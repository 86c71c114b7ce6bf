"""Ranked search: the index chooses pages, and the line ranker chooses their lines."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..pages import Page
from ..store import File, Store
from . import choosing, lines, question, sequence, shelf, spelling, terms, weights
from .haystack import may_share_a_line
from .meaning import switch
from .postings import Corpus, Postings
from .runs import Run, joined

if TYPE_CHECKING:
    from .meaning.fusion import Fusion

_PAGES_THAT_SHOW_WHO_SPEAKS = 4
_PAGES_FETCHED_AT_ONCE = 8  # the first few usually suffice


class Hit(NamedTuple):
    run: Run
    at: int
    """Its index among the run's lines."""
    matches: bool
    """False for a line that is worth showing only for what is beside it."""
    good: bool
    """False for a match that is so much worse than the best that showing it would be padding."""
    related_at: int | None = None
    """If it matches by meaning, the column at which the part that does so starts."""


class Ranking:
    """One query's answer. Lines are ranked a round of pages at a time, as they are consumed."""

    def __init__(
        self, store: Store, query: str, files: Sequence[File] | None = None, *, meaning: bool = True
    ) -> None:
        """Without `meaning`, the answer depends on the text alone, not on what is embedded yet."""
        self._store = store
        self._files = None if files is None else {file.id for file in files}
        self.complete = False
        """Whether `hits` has looked at every page that holds a term."""
        # Or the best pages could be replaced between their choice and their fetching.
        with store.database.reading():
            self._pages = self._look_up(query)
            self._fusion = self._meaning(query, files) if meaning else None
            rounds = self._fetched()
            self._rounds = itertools.chain(list(itertools.islice(rounds, 1)), rounds)
        self.meaning_share = self._fusion.share if self._fusion else None
        """How much of the text was searched by meaning too. None if only words were sought."""
        shelf.keep_up(store)

    def hits(self) -> Iterator[Hit]:
        """Lines, best first within each round. It ends once a round has no good line."""
        floor, demanding = 0.0, False
        for placed in itertools.islice(self._rounds, weights.MOST_ROUNDS):
            runs = joined(placed)
            parts = [terms.fold(run.text.removesuffix("\n") + "\n") for run in runs]
            tally = lines.Tally(b"".join(parts), self.sought)
            starts = tally.ends.searchsorted(np.cumsum([0, *map(len, parts[:-1])]))
            scored = lines.score(tally, starts, demanding)
            demanding = scored.demanding
            floor = max(floor, float(scored.scores.max(initial=0)) * weights.FLOOR)
            good, columns = scored.scores > floor, dict[int, int]()
            if self._fusion:
                fused = self._fusion.fuse(scored, good, tally.folded, _page_starts(placed))
                scored, good, columns = fused.scored, fused.good, fused.columns
            kept = scored.matches | good
            found = scored.lines[kept]
            owners = starts.searchsorted(found, "right") - 1
            yield from map(
                Hit,
                map(runs.__getitem__, owners.tolist()),
                (found - starts[owners]).tolist(),
                scored.matches[kept].tolist(),
                good[kept].tolist(),
                map(columns.get, found.tolist()),
            )
            if not good.any():
                return

    def _look_up(self, query: str) -> Iterator[int]:
        """Settles what is sought, and returns the pages that hold some of it, best first."""
        store = self._store
        corpus = Corpus(store, None if self._files is None else list(self._files))
        asked = question.without_file_types(
            question.terms_in(query), lambda suffix: bool(store.files(f"*.{suffix}"))
        )
        found = dict(zip(asked, corpus.postings([term.text for term in asked]), strict=True))
        self.corrected = spelling.correct(corpus, found)
        """Words of the query that are nowhere, with the near term that was sought instead."""
        held = {term.word for term, postings in found.items() if len(postings.pages)}
        self.absent = list(dict.fromkeys(t.word.decode() for t in found if t.word not in held))
        """Words of the query that are nowhere, and have no near term."""
        wanted = [
            (lines.Sought(t.text, t.weight, spelled_out=terms.spelled_out(t.text, t.word)), p)
            for t, p in found.items()
        ] + [
            (lines.Sought(text, 1.0, literal=True), _literal_postings(corpus, text, found))
            for text in question.literals_in(query)
        ]
        wanted = [(item, postings) for item, postings in wanted if len(postings.pages)]
        self.sought = [
            replace(item, worth=item.worth * choosing.line_rarity(postings, corpus.size))
            for item, postings in wanted
        ]
        return self._chosen([(item.worth, p) for item, p in wanted], corpus.size)

    def _chosen(self, weighted: choosing.Weighted, size: int) -> Iterator[int]:
        """The best pages. Where each term is common, those with all on one line come first."""
        if not weighted:
            return
        crowd = self._with_every_term(choosing.crowded_pages(weighted))
        yield from (first := list(itertools.islice(crowd, weights.ENOUGH_WITH_EVERY_TERM)))
        yield from (page for page in choosing.best_pages(weighted, size) if page not in first)

    def _with_every_term(self, pages: Sequence[int]) -> Iterator[int]:
        wanted = [item.text for item in sorted(self.sought, key=lambda item: -item.worth)]
        for at in range(0, len(pages), _PAGES_FETCHED_AT_ONCE):
            bodies = sequence.bodies(self._store, pages[at : at + _PAGES_FETCHED_AT_ONCE])
            yield from (page for page, body in bodies if may_share_a_line(body, wanted))

    def _meaning(self, query: str, files: Sequence[File] | None) -> "Fusion | None":
        if not switch.stamp(self._store.workspace.home):
            return None
        from .meaning import fusion

        best = list(itertools.islice(self._pages, _PAGES_THAT_SHOW_WHO_SPEAKS))
        self._pages = itertools.chain(best, self._pages)
        return fusion.for_query(self._store, query, files, best)

    def _fetched(self) -> Iterator[list[tuple[File, Page]]]:
        """The pages, best first, without those that are only in outdated versions."""
        related = self._fusion.pages if self._fusion else []
        pages = (page for page in self._pages if page not in related)
        joining = sequence.placed(self._store, related, self._files)
        while not self.complete:
            placed: list[tuple[File, Page]] = []
            while ids := list(itertools.islice(pages, weights.PAGES_AT_ONCE - len(placed))):
                placed += sequence.placed(self._store, ids, self._files)
            self.complete = len(placed) < weights.PAGES_AT_ONCE
            placed, joining = placed + joining, []
            if placed:
                # Later files come first, and so win ties.
                yield sorted(placed, key=lambda place: (-place[0].id, place[1].first_line))


def _page_starts(placed: list[tuple[File, Page]]) -> dict[int, int]:
    """Each page's first line among the lines of all."""
    counts = (page.body.removesuffix(b"\n").count(b"\n") + 1 for _, page in placed[:-1])
    starts = itertools.accumulate(counts, initial=0)
    return {page.id: start for (_, page), start in zip(placed, starts, strict=True)}


def _literal_postings(
    corpus: Corpus, literal: bytes, found: dict[question.Term, Postings]
) -> Postings:
    """Looks for the literal in the newest pages that hold all of its words."""
    words = set(terms.words(literal))
    parts = [p.pages for t, p in found.items() if t.word.lower() in words and t.weight == 1]
    held = np.bincount(np.concatenate([np.empty(0, np.int64), *parts]))
    shared: list[int] = np.flatnonzero(held == len(parts)).tolist()
    return corpus.literal_postings(literal, shared[-weights.MOST_PAGES_CHECKED :])
