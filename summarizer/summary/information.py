"""How much words tell: their rarity, and the names and quantities among them."""

import functools
import math
import re

from ...storage import tokens
from ...storage.search.terms import terms_of
from ...storage.text import encodable

# The tokenizer's ranks follow frequency, in every language: a word list that costs nothing.
_GRAMMAR_RANK = 1200  # below it are articles, pronouns and auxiliaries
_RARE_RANK = 60_000
_TELLING = 0.3  # the rarity from which a word says what a sentence is about

_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]{1,2}|[^\W\d]\w{0,60}(?:['’]\w+)?")
_NUMBER_WORDS = (
    "two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|fifteen|twenty|thirty|forty|fifty"
    "|sixty|ninety|hundred"
)
_QUANTITY = re.compile(
    rf"(?<![\w.,-])(?P<sign>[$£€¥])?(?P<number>\d+(?:[.,:]\d+)*|(?:{_NUMBER_WORDS})\b)"
    r"(?P<unit>%|[ -]?(?!(?:and|or|to|for|in|on|at|of|is|was|not|by|the|an?|as|so|but|per|with"
    r"|instead|now|because|since|actually|from|then|if|it|we|please)\b)[a-z]+\b)?",
    re.IGNORECASE,
)


@functools.lru_cache(maxsize=1 << 15)
def rarity(word: str) -> float:
    """From 0, for a word of grammar, to 1, for one that the tokenizer has no token for."""
    base = word.lower().replace("’", "'").removesuffix("n't").partition("'")[0]
    ranks = tokens.encoding().encode_ordinary(f" {base}")
    if len(ranks) > 1:
        return 1.0
    scale = math.log(_RARE_RANK / _GRAMMAR_RANK)
    return min(0.9, max(0.0, math.log((ranks[0] + 1) / _GRAMMAR_RANK) / scale))


@functools.lru_cache(maxsize=1 << 15)
def stem(word: str) -> bytes:
    base = word.replace("’", "'").partition("'")[0]
    return next(iter(terms_of(encodable(base).encode())), b"")


def topics(text: str) -> dict[bytes, float]:
    """The stem and rarity of each word that is more than grammar."""
    return {stem(word): value for word in _WORD.findall(text) if (value := rarity(word)) > _TELLING}


def names(text: str) -> list[str]:
    """Words capitalised inside a sentence, identifiers, and words that no dictionary has."""
    return [
        word
        for n, word in enumerate(_WORD.findall(text))
        if len(word) > 1
        and not word.startswith(("I'", "I’"))
        and ((n and not word.islower() and word.lower() != word) or _is_coined(word))
    ]


@functools.lru_cache(maxsize=1 << 15)
def _is_coined(word: str) -> bool:
    if "_" in word or word[1:] != word[1:].lower():
        return True
    return rarity(word) == 1 and word.isascii() and not word.endswith(("ed", "ing", "ly", "s"))


def quantities(text: str) -> list[re.Match[str]]:
    """Each number with its `sign` before or its `unit` after."""
    return list(_QUANTITY.finditer(text))
