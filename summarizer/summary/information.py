"""How much words tell: their rarity, and the names and quantities among them."""

import functools
import math
import re
from collections.abc import Mapping, Sequence

from ...storage import tokens
from ...storage.search.terms import terms_of
from ...storage.text import encodable
from . import english

# The tokenizer's ranks follow frequency, in every language: a word list that costs nothing.
_GRAMMAR_RANK = 1200  # below it are articles, pronouns and auxiliaries
_COMMON_RANK = 30_000  # below it, a word that mostly has a capital is one that opens sentences
_RARE_RANK = 100_000
_TELLING = 0.2  # the rarity from which a word says what a sentence is about
_SHORTEST_NAME = 3  # letters, unless a capital shows it to be one
_REMEMBERED = 2048  # clauses; several questions are asked of each in turn

_CAPITALISED = re.compile(r"(?<=[^.!?] )(?<!^\W )[A-Z]\w{1,60}(?:['’]\w+)?")
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]{1,2}|[^\W\d]\w{0,60}(?:['’]\w+)?")
_NUMBER_WORDS = "|".join(english.NUMBERS)
_QUANTITY = re.compile(
    rf"(?<![\w.,-])(?P<sign>[$£€¥]|(?:{english.MONTHS}) )?"
    rf"(?P<number>\d+(?:[.,:]\d+)*|(?:{_NUMBER_WORDS})\b)"
    rf"(?P<unit>%|[ -]?(?!(?:{english.NOT_UNITS})\b)[a-z]+\b)?",
    re.IGNORECASE,
)


@functools.lru_cache(maxsize=1 << 15)
def rarity(word: str) -> float:
    """From 0, for a word of grammar, to 1, for one that the tokenizer has no token for."""
    base = word.lower().replace("’", "'").removesuffix("n't").partition("'")[0]
    rank = min(max(_rank(base), _GRAMMAR_RANK), _RARE_RANK)
    return math.log(rank / _GRAMMAR_RANK) / math.log(_RARE_RANK / _GRAMMAR_RANK)


@functools.lru_cache(maxsize=1 << 15)
def stem(word: str) -> bytes:
    base = word.replace("’", "'").partition("'")[0]
    return next(iter(terms_of(encodable(base).encode())), b"")


@functools.lru_cache(maxsize=_REMEMBERED)
def topics(text: str) -> Mapping[bytes, float]:
    """The stem and rarity of each word that is more than grammar."""
    return {stem(word): value for word in words(text) if (value := rarity(word)) > _TELLING}


def words(text: str) -> list[str]:
    return _WORD.findall(text)


def substance(text: str) -> int:
    return len(topics(text)) + len(quantities(text))


@functools.lru_cache(maxsize=_REMEMBERED)
def names(text: str) -> Sequence[str]:
    """Identifiers, words capitalised inside a sentence, and names that are known by their form."""
    said = words(text)
    is_lower_case = text.islower()
    found = {word for word in _CAPITALISED.findall(text) if not word.startswith(("I'", "I’"))}
    found |= {w for w in said if (is_lower_case or not w.islower() or "_" in w) and _is_name(w)}
    if agent := english.AGENT.pattern.search(english.lowered(text)):
        word = text[agent.start() : agent.end()]
        found |= {word} if rarity(word) > _TELLING and (is_lower_case or word.istitle()) else set()
    return [word for word in said if word in found and not english.CALENDAR.opening(word)]


@functools.lru_cache(maxsize=1 << 15)
def _is_name(word: str) -> bool:
    """A name is commoner with a capital than without, or is no word at all."""
    word = word.replace("’", "'").partition("'")[0]
    if len(word) < _SHORTEST_NAME or word.lower() == word.upper():
        return False
    if "_" in word or not word[1:].islower():
        return True
    small, capital = _rank(word.lower()), _rank(word.capitalize())
    if small < math.inf or capital < math.inf:
        return capital < small and small > _COMMON_RANK
    return not word.endswith(("ed", "ing", "ly")) and _rank(word.lower().removesuffix("s")) == small


def _rank(word: str) -> float:
    ranks = tokens.encoding().encode_ordinary(f" {word}")
    return ranks[0] + 1 if len(ranks) == 1 else math.inf


@functools.lru_cache(maxsize=_REMEMBERED)
def quantities(text: str) -> Sequence[re.Match[str]]:
    """Each number with its `sign` before or its `unit` after."""
    return list(_QUANTITY.finditer(text))


def number(quantity: re.Match[str]) -> str:
    """In digits, without separators."""
    written = quantity["number"].lower().replace(",", "")
    return english.NUMBERS.get(written, written)
