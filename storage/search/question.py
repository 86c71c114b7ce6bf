"""A query as terms. It is never parsed as syntax: every character is just text."""

import re
from dataclasses import dataclass

from . import english, terms, weights

# Words joined by punctuation, as in a path, an address or an error code.
_JOINED = re.compile(rb"\w+(?:[-./:@\\#=]+\w+)+")


@dataclass(frozen=True)
class Term:
    text: bytes
    word: bytes
    """The word of the query that it came from."""
    weight: float


def terms_in(query: str) -> list[Term]:
    words = terms.words(terms.fold(query))
    telling = [
        word for word in words if word.lower() not in english.FUNCTION_WORDS or _acronym(word)
    ]
    found: dict[bytes, Term] = {}
    for word in telling or words:
        for n, text in enumerate(terms.terms_of(word)):
            if n and text in english.FUNCTION_WORDS:
                continue
            whole = len(text.decode()) > 1 if terms.is_unspaced(text) else n == 0
            weight = 1.0 if whole else weights.PART_OF_A_WORD
            if text not in found or weight > found[text].weight:
                found[text] = Term(text, word, weight)
    return sorted(found.values(), key=lambda term: -term.weight)[: weights.MOST_TERMS]


def literals_in(query: str) -> list[bytes]:
    """What should be found whole although it is several words."""
    joined = dict.fromkeys(_JOINED.findall(terms.fold(query).lower()))
    return list(joined)[: weights.MOST_LITERALS]


def _acronym(word: bytes) -> bool:
    return len(word) > 1 and word.isupper()
