"""Token counts in o200k, from the table that ships with the package, so no network is needed."""

from __future__ import annotations

import binascii
import functools
import gzip
import threading
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import tiktoken

_UPPER = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]"
_LOWER = r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]"
_LEAD = r"[^\r\n\p{L}\p{N}]?"
_CONTRACTION = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)?"
# How o200k cuts text into pieces. It is part of the encoding, but not of the table's file.
# The outer group changes no piece. It lets tiktoken try all that needs no lookahead in one step.
_PIECES = (
    rf"(?:{_LEAD}{_UPPER}*{_LOWER}+{_CONTRACTION}|{_LEAD}{_UPPER}+{_LOWER}*{_CONTRACTION}"
    r"|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n/]*|\s*[\r\n]+)|\s+(?!\S)|\s+"
)

_SLICE = 200_000  # tiktoken panics on a run of about a million spaces
LONGEST_TOKEN = 128  # characters
_SAMPLES, _SAMPLE = 16, 1000

_loading = threading.Lock()


def encoding() -> tiktoken.Encoding:
    """Loaded on first use, which takes a third of a second; threads share that one load."""
    with _loading:
        return _load()


@functools.cache
def _load() -> tiktoken.Encoding:
    import tiktoken

    table = gzip.decompress(Path(__file__).with_name("o200k_base.tiktoken.gz").read_bytes())
    tokens = table.split()[::2]  # each row is a token in base64 and its rank, in rank order
    ranks = dict(zip(map(binascii.a2b_base64, tokens), range(len(tokens)), strict=True))
    o200k = tiktoken.Encoding(
        "o200k_base", pat_str=_PIECES, mergeable_ranks=ranks, special_tokens={}
    )
    ranks.clear()  # 30 MB that tiktoken has copied, and keeps only in order to be pickled
    return o200k


def count(text: str) -> int:
    if len(text) <= _SLICE:
        return _count_slice(text)
    return sum(_count_slice(text[at : at + _SLICE]) for at in range(0, len(text), _SLICE))


@functools.lru_cache(maxsize=1)  # a reply is counted against its budget, then for the statistics
def _count_slice(text: str) -> int:
    return len(encoding().encode_ordinary(text))


def fits(text: str, budget: int) -> bool:
    """Whether the text has at most `budget` tokens, in time that depends on the budget alone."""
    if len(text) * (1 if text.isascii() else 4) <= max(budget, 0):
        return True
    return _start_past(text, budget)[1] <= budget


def clip(text: str, budget: int) -> str:
    """The start of the text that holds at most `budget` tokens, cut between characters."""
    if budget <= 0:
        return ""
    start, used = _start_past(text, budget)
    while used > budget:
        start = start[: len(start) * budget // used]
        used = count(start)
    return start


def _start_past(text: str, budget: int) -> tuple[str, int]:
    """A start of the text that passes the budget, or else all of it, with its count."""
    reach = max(budget * 6, 1)
    while (used := count(text[:reach])) <= budget and reach < len(text):
        reach = min(reach * 3, budget * LONGEST_TOKEN + 1)
    return text[:reach], used


def estimate(text: str | bytes) -> int:
    """The count of a short text; of a long one, the count of evenly spread samples, scaled."""
    step = len(text) // _SAMPLES
    spread = [text[n * step : n * step + _SAMPLE] for n in range(_SAMPLES)]
    samples = spread if step > _SAMPLE else [text]
    sampled = sum(count(s.decode(errors="ignore") if isinstance(s, bytes) else s) for s in samples)
    return sampled * len(text) // max(1, sum(map(len, samples)))
