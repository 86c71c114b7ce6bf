"""A word that is nowhere in the text gets the nearest term that is."""

from . import english, terms, weights
from .postings import Corpus, Postings
from .question import Term

# Slips in the first letters are rare, and trusting them spares reading the whole dictionary.
_TRUSTED_LETTERS = 2
_MOST_CORRECTED = 3


def correct(corpus: Corpus, found: dict[Term, Postings]) -> dict[str, str]:
    """Replaces misspelt terms in `found`, and returns each such word with its replacement."""
    held = {term.word for term, postings in found.items() if len(postings.pages)}
    missing = [
        term
        for term in found
        if term.word not in held
        and term.word.isalpha()
        and term.text == terms.terms_of(term.word)[0]
        if len(term.word) >= weights.SHORTEST_CORRECTED
        # A real word is taken at its word, unless that leaves nothing to look for.
        if not (held and english.is_common(term.word))
    ]
    corrected: dict[str, str] = {}
    for term in missing[:_MOST_CORRECTED]:
        near = _near_terms(term, corpus.terms_starting(term.text[:_TRUSTED_LETTERS]))
        if not near:
            continue
        text, postings = max(
            zip(near, corpus.postings(near), strict=True), key=lambda pair: len(pair[1].pages)
        )
        if len(postings.pages):
            del found[term]
            found[Term(text, term.word, weights.CORRECTED)] = postings
            corrected[term.word.decode()] = text.decode()
    return corrected


def _near_terms(term: Term, known: set[bytes]) -> list[bytes]:
    """The terms that are the fewest slips away, if that is few enough for a word of its length."""
    from rapidfuzz.distance import OSA

    word = term.word.lower()
    allowed = 2 if len(word) >= weights.TWO_SLIPS_FROM else 1
    slips: dict[bytes, int] = {}
    for other in known:
        if len(other) <= len(word) + allowed and other.isalpha():
            slips[other] = OSA.distance(term.text, other)
            # A slip can keep the stemmer from removing an ending, so compare the start too.
            if len(word) > len(other) >= weights.SHORTEST_COMPARED_START:
                slips[other] = min(slips[other], 1 + OSA.distance(word[: len(other)], other))
    fewest = min(slips.values(), default=0)
    return sorted(other for other, n in slips.items() if n == fewest <= allowed)
