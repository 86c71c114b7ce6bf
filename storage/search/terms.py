"""What counts as the same word.

The index and the scan of unindexed text both go through `fold` and `terms_of`, which is why a
search finds the same lines before and after indexing.
"""

import functools
import re
import threading
import unicodedata

import Stemmer

from ..pages import TEXT_BYTES
from ..text import undecorated
from . import english
from .escapes import unescaped

SLOTS = 16
"""The index knows in which sixteenths of a page a term is, and so which terms stand together."""

_LONGEST_WORD = 128  # bytes; beyond that it is base64 or the like, which `exact` finds
_MOST_PARTS = 10  # more changes of case and digits than a name has
_SHORT_HASH = 7  # what git shows of a commit

# Scripts that put no spaces between words: Thai, Lao, Myanmar, Khmer, kana, Han and Hangul.
_UNSPACED = re.compile(
    r"([\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
    r"\U00020000-\U0003134f]+)"
)
_NOT_ASCII = re.compile(r"[^\x00-\x7f][^\x00-\x7f]*")  # `+` would be scanned for more slowly
_PART = re.compile(r"[A-Z]{2,}s?(?![a-z])|[A-Z]?[^\dA-Z_]+|[A-Z]|\d+")
_HASH = re.compile(rf"(?=.*\d)(?=.*[a-f])[0-9a-f]{{{_SHORT_HASH},}}")
_AFTER_AN_ESCAPE = re.compile(rb"\\(?:[nrt]|u00[0-7][0-9a-fA-F])([^\\]+)")
_STROKED = {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"}
WORD_BYTES = bytes(c if c > 127 or chr(c).isalnum() or c in b"_\\" else 32 for c in range(256))
"""Translates all that is no part of a word to a space."""

# `in` finds a number in bytes several times sooner than it finds bytes.
_UNDERSCORE, _BACKSLASH = ord("_"), ord("\\")

_stemming = threading.Lock()  # a stemmer has state


def fold(text: str) -> bytes:
    """The same lines without decoration, accents or symbols outside ASCII. ASCII keeps its case."""
    text = unescaped(undecorated(text))
    return (text if text.isascii() else _NOT_ASCII.sub(_fold_run, text)).encode()


def _fold_run(run: re.Match[str]) -> str:
    plain = "".join(map(_fold_character, unicodedata.normalize("NFC", run[0])))
    return plain if plain.isascii() else " ".join(_UNSPACED.split(plain))


@functools.cache
def _fold_character(character: str) -> str:
    if character != "\ufffd" and unicodedata.category(character)[0] not in "LMN":
        return " "
    bare = re.sub(r"[\u0300-\u036f\ufffd]", "", unicodedata.normalize("NFKD", character))
    letters = unicodedata.normalize("NFC", bare)
    return "".join(c if c.isascii() else _STROKED.get(c.casefold(), c.casefold()) for c in letters)


def words(folded: bytes) -> list[bytes]:
    return folded.translate(WORD_BYTES).replace(b"\\", b" ").split()


@functools.lru_cache(maxsize=1 << 17)
def terms_of(word: bytes) -> tuple[bytes, ...]:
    """The word whole, then its parts: `parseURL_v2` is also `parseurl`, `parse`, `url` and `v2`."""
    if word.isalpha() and (word.islower() or word.istitle()) and len(word) <= _LONGEST_WORD:
        return (_stem(word.lower()),)
    if _BACKSLASH in word:
        # `a\nbar` holds `bar` in a JSON string, and `nbar` in a Windows path.
        pieces = [*word.split(b"\\"), *_AFTER_AN_ESCAPE.findall(word)]
        return tuple(dict.fromkeys(term for piece in pieces for term in terms_of(piece)))
    text = word.decode().strip("_")
    if _UNSPACED.match(text):
        found = [*(text[n : n + 2] for n in range(len(text) - 1)), *text]
    elif not text or len(word) > _LONGEST_WORD:
        found = []
    elif "_" in text:
        pieces = (term for piece in word.split(b"_") for term in terms_of(piece))
        return tuple(dict.fromkeys((text.lower().encode(), *pieces)))
    elif text.isalpha() and (text.islower() or text.istitle()):
        return (_stem(text.lower().encode()),)
    elif _HASH.fullmatch(text.lower()):
        found = [text.lower(), text[:_SHORT_HASH].lower()]
    else:
        parts = [part for part in _PART.findall(text) if len(part) > 1 and part != text]
        parts = parts if len(parts) <= _MOST_PARTS else []
        inner = (term for part in parts for term in terms_of(part.lower().encode()))
        return tuple(dict.fromkeys((_stem(text.lower().encode()), *inner)))
    return tuple(dict.fromkeys(term.encode() for term in found))


def having(term: bytes, words: set[bytes]) -> set[bytes]:
    """The words that have the term. Of a `long_name`, only the likely part is analysed."""
    if _UNDERSCORE in term:
        return {word for word in words if term in terms_of(word)}
    names = {word for word in words if _UNDERSCORE in word and len(word) <= _LONGEST_WORD}
    parts = set(b"_".join(names).split(b"_"))
    likely = {part for needle in needles(term) for part in parts if part.lower().find(needle) >= 0}
    found = {word for word in likely | (words - names) if term in terms_of(word)}
    return (found & words) | {name for name in names if not found.isdisjoint(name.split(b"_"))}


def _stem(word: bytes) -> bytes:
    if not word.isalpha():  # only ASCII is
        return word
    with _stemming:
        return _stemmer().stemWord(english.base_forms().get(word, word))


@functools.cache
def _stemmer() -> Stemmer.Stemmer:
    return Stemmer.Stemmer("english", 0)


def is_unspaced(term: bytes) -> bool:
    return not term.isascii() and bool(_UNSPACED.match(term.decode()))


def slot_bytes(folded: bytes) -> int:
    return max(len(folded), TEXT_BYTES) // SLOTS + 1


def slots_by_term(folded: bytes) -> dict[bytes, int]:
    """For each term of a page, a bit for each slot in which a word that has it starts."""
    spaced, width = folded.translate(WORD_BYTES) + b" ", slot_bytes(folded)
    by_word: dict[bytes, int] = {}
    start = 0
    for slot in range(len(folded) // width + 1):
        end, bit = spaced.find(b" ", min((slot + 1) * width - 1, len(folded))), 1 << slot
        for word in spaced[start:end].split():
            by_word[word] = by_word.get(word, 0) | bit
        start = end
    by_term: dict[bytes, int] = {}
    for word, slots in by_word.items():
        # A whole clause of an unspaced script, or a blob, is not worth caching.
        once = len(word) > _LONGEST_WORD or is_unspaced(word)
        for term in terms_of.__wrapped__(word) if once else terms_of(word):
            by_term[term] = by_term.get(term, 0) | slots
    return by_term


@functools.lru_cache(maxsize=4096)
def needles(term: bytes) -> tuple[bytes, ...]:
    """Every word that has this term contains one of these."""
    forms = dict.fromkeys((_start(term), *_irregular_forms().get(term, ())))
    return tuple(form for form in forms if sum(other in form for other in forms) == 1)


def spelled_out(term: bytes, word: bytes) -> bytes:
    """What tells the term's long forms from its short ones, if the word is a long one."""
    forms = _irregular_forms().get(term, ())
    is_long = not english.short_forms().isdisjoint(forms) and _start(term) in word.lower()
    return _start(term) if is_long else b""


def _start(term: bytes) -> bytes:
    # A stem may end in letters that its words lack: hope (hoping), happi (happy), abl (ability).
    start = re.sub(rb"(?<=..)(?:bl|ie|[ei])$", b"", term) if term.isalpha() else term
    return start + b"b" if term.endswith(b"bl") and len(start) < len(term) else start


@functools.cache
def _irregular_forms() -> dict[bytes, list[bytes]]:
    forms: dict[bytes, list[bytes]] = {}
    for form in english.base_forms():
        forms.setdefault(_stem(form), []).append(form)
    return forms
