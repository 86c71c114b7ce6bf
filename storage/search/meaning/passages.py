"""Cuts a page into the passages that get one vector each."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass

from ...text import split_lines, undecorated

# In characters. A vector blurs what it holds, so a sentence or two stand alone, and only an
# indented block, such as a function, is kept together for longer.
_SHORTEST, _LONGEST = 100, 500
READ_OF_A_PAGE = 256 * 1024
"""Bytes. Only a page with a huge line is longer."""

# Numbers, times and hashes mean nothing to the model, and are all that sets log lines apart.
_NUMBER = re.compile(r"\b(?:\d|(?:[^\W\d]*+\d){3})\w*")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
# The marks of prose stay. Those of code would be half of its tokens, and so of its time.
_WORD = re.compile(r"[^\W_]+(?:['’][a-z]+)?(?:[.,:?!](?!\S))?")
_LEAST_ASCII = 0.8  # the model knows English, and sees all text in another script as alike


@dataclass(frozen=True)
class Passage:
    first: int
    after: int
    """It is the lines with `first <= index < after`, counted within the page."""
    column: int
    """Where it starts, if it is a part of one long line."""
    gist: str

    @property
    def key(self) -> int:
        return int.from_bytes(hashlib.blake2b(self.gist.encode(), digest_size=8).digest())


def gist(text: str) -> str:
    """The words that the model is given. Empty if it could make nothing of them."""
    words = " ".join(_WORD.findall(_HUMP.sub(" ", _NUMBER.sub(" ", text))))
    return words if len(words.encode("ascii", "ignore")) >= _LEAST_ASCII * len(words) else ""


def cut(page: bytes) -> list[Passage]:
    lines = split_lines(undecorated(page[:READ_OF_A_PAGE].decode(errors="ignore")))
    gists = [gist(line) for line in lines]
    # Each kind of line in a log stands alone, so that other pages can reuse its vector.
    repetitive = 2 * len(set(filter(None, gists))) <= sum(map(bool, gists))
    blocks = ((n, n + 1) for n in range(len(lines))) if repetitive else _blocks(lines)
    found: dict[str, Passage] = {}
    for first, after in blocks:
        if len(lines[first]) > _LONGEST:
            parts = [(at, gist(part)) for at, part in _parts(lines[first])]
        else:
            parts = [(0, " ".join(filter(None, gists[first:after])))]
        for column, words in parts:
            if " " in words:  # a single word is found well enough by itself
                found.setdefault(words, Passage(first, after, column, words))
    return list(found.values())


def _blocks(lines: list[str]) -> Iterator[tuple[int, int]]:
    first = after = size = depth = 0
    nested = False
    for n, line in enumerate(lines):
        if not (text := line.lstrip()):
            continue
        indent = len(line) - len(text)
        complete = indent < depth or (indent == depth and (size >= _SHORTEST or nested))
        if size and (complete or size + len(line) > _LONGEST):
            yield first, after
            size = 0
        if not size:
            first, depth = n, indent
        nested = indent > depth
        after, size = n + 1, size + (len(line) if len(line) > _LONGEST else len(text))
    if size:
        yield first, after


def _parts(line: str) -> Iterator[tuple[int, str]]:
    """About equal parts, which end between words."""
    width = len(line) // (len(line) // _LONGEST + 1)
    at = 0
    while at < len(line):
        end = line.find(" ", at + width, at + width + _SHORTEST) + 1 or at + width + _SHORTEST
        yield at, line[at:end]
        at = end
