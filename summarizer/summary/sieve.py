"""Finds the few texts, among thousands, that deserve a closer look."""

import bisect
import itertools
from collections.abc import Sequence

from . import english


def holding(pattern: str, texts: Sequence[str]) -> list[int]:
    """The indexes of the texts that match in lower case. One pass of RE2 reads them all."""
    import re2

    encoded = [english.lowered(text).encode(errors="replace") for text in texts]
    ends = list(itertools.accumulate(len(text) + 1 for text in encoded))
    joined = b"\n".join(encoded)
    search = re2.compile(pattern.encode()).search
    found: list[int] = []
    at = 0
    while at < len(joined) and (match := search(joined, at)):
        found.append(bisect.bisect(ends, match.span()[1] - 1))
        at = ends[found[-1]]
    return found
