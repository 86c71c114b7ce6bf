"""A Python traceback names its exception last, far from the record that it belongs to."""

import itertools
from collections.abc import Sequence

from ...storage.text import undecorated

_LONGEST_TRACE = 200  # lines


def cause_of(lines: Sequence[str], index: int) -> int | None:
    """If a Python traceback starts at or right after this line: its last line, the exception."""
    start = next(
        (n for n in range(index, min(index + 2, len(lines))) if "Traceback (most" in lines[n]), None
    )
    if start is None:
        return None
    frames = itertools.takewhile(
        lambda line: undecorated(line)[:1].isspace(), lines[start + 1 : start + _LONGEST_TRACE]
    )
    end = start + 1 + sum(1 for _ in frames)
    return end if end < len(lines) else None
