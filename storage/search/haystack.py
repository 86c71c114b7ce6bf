"""Finding terms in folded text without cutting all of it into words."""

import functools
import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from . import terms

Indexes = NDArray[np.intp]

_LOWER_WORD_BYTES = terms.WORD_BYTES.lower()


class Haystack:
    def __init__(self, folded: bytes) -> None:
        self._folded = folded
        self._spaced = np.frombuffer(folded.translate(_LOWER_WORD_BYTES) + b" ", np.uint8)

    def offsets(self, term: bytes) -> Indexes:
        """Where each word that has the term starts, in order."""
        places = np.concatenate([self._places(needle) for needle in terms.needles(term)])
        starts, words = self._words_at(np.sort(places))
        if terms.is_unspaced(term):
            return starts
        having = terms.having(term, set(words))
        return starts[np.fromiter(map(having.__contains__, words), np.bool_, len(words))]

    def literal_offsets(self, literal: bytes) -> Indexes:
        found = re.finditer(re.escape(literal), self._folded.lower())
        return np.array([match.start() for match in found], np.intp)

    def containing(self, starts: Indexes, part: bytes) -> NDArray[np.bool_]:
        """For the words that start at these offsets, whether each contains the part."""
        places, ends = self._places(part), self._edges[self._edges.searchsorted(starts, "right")]
        return places.searchsorted(ends) > places.searchsorted(starts)

    def terms_starting(self, start: bytes) -> set[bytes]:
        _, words = self._words_at(self._places(start))
        near = (term for word in set(words) for term in terms.terms_of(word))
        return {term for term in near if term.startswith(start)}

    def _places(self, needle: bytes) -> Indexes:
        """Several times quicker than `bytes.find`, since numpy compares many bytes at once."""
        text, last = self._spaced, len(needle) - 1
        from_last = text[last:]
        places = ((text[: len(from_last)] == needle[0]) & (from_last == needle[last])).nonzero()[0]
        for n in range(1, last):
            if len(places):
                places = places[text[n:][places] == needle[n]]
        return places

    def _words_at(self, places: Indexes) -> tuple[Indexes, list[bytes]]:
        """The start and the text of each word that has one of the places, which are in order."""
        if not len(places):
            return places, []
        after = self._edges.searchsorted(places, "right")
        after = after[np.concatenate(([True], after[1:] > after[:-1]))]
        starts, folded = self._edges[after - 1], self._folded
        spans = zip(starts.tolist(), self._edges[after].tolist(), strict=True)
        return starts, [folded[start:end] for start, end in spans]

    @functools.cached_property
    def _edges(self) -> Indexes:
        """The start and the end of every word, by turns."""
        inside = self._spaced != ord(" ")
        return np.concatenate((inside[:1], inside[1:] != inside[:-1])).nonzero()[0]


def may_share_a_line(body: bytes, wanted: Sequence[bytes]) -> bool:
    """A quick look at a page as it is stored, for a line that has every term."""
    # `in` is several times quicker on text than on bytes.
    lines = body.lower().decode(errors="ignore").split("\n")
    for term in wanted:
        needles = map(bytes.decode, terms.needles(term))
        lines = [line for needle in needles for line in lines if needle in line]
    return bool(lines)
