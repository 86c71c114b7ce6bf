"""A query as terms. It is never parsed as syntax: every character is just text."""

import functools
import re
from collections.abc import Callable
from dataclasses import dataclass

from . import english, terms, weights

# Words joined by punctuation, as in a path, an address or an error code.
_JOINED = re.compile(rb"\w+(?:[-./:@\\#=]+\w+)+")
_SUFFIXES = {
    "bash": "sh", "golang": "go", "java": "java", "javascript": "js", "kotlin": "kt", "php": "php",
    "python": "py", "ruby": "rb", "rust": "rs", "swift": "swift", "typescript": "ts",
}  # fmt: skip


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
            if text in _asking_terms():
                weight = weights.ASKING_WORD
            if text not in found or weight > found[text].weight:
                found[text] = Term(text, word, weight)
    return sorted(found.values(), key=lambda term: -term.weight)[: weights.MOST_TERMS]


def without_file_types(asked: list[Term], is_stored: Callable[[str], bool]) -> list[Term]:
    """In "sort a list in python" the last word says what kind of file, and hardly which line."""
    return [
        Term(term.text, term.word, term.weight * weights.FILE_TYPE)
        if (suffix := _SUFFIXES.get(term.word.lower().decode())) and is_stored(suffix)
        else term
        for term in asked
    ]


def literals_in(query: str) -> list[bytes]:
    """What should be found whole although it is several words."""
    joined = dict.fromkeys(_JOINED.findall(terms.fold(query).lower()))
    return list(joined)[: weights.MOST_LITERALS]


@functools.cache
def _asking_terms() -> frozenset[bytes]:
    return frozenset(terms.terms_of(word)[0] for word in english.ASKING_WORDS)


def _acronym(word: bytes) -> bool:
    return len(word) > 1 and word.isupper()
