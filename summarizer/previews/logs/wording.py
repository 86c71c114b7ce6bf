"""What the previews of logs say in their own words."""

from collections.abc import Mapping

from .levels import Level

NO_SEVERE_LINES = "No line has the level of a warning or worse."


def repeats(count: int) -> str:
    return f" (×{count:,})"


def severe_lines(counts: Mapping[Level, int], kinds: int, shown: int, *, complete: bool) -> str:
    """`counts` is empty if the lines state no level, and were judged by their words."""
    least = "" if complete else "at least "
    by_level = (f"{counts[level]:,} {level.name.lower()}" for level in sorted(counts, reverse=True))
    found = f"Severe lines: {least}{', '.join(by_level)}" if counts else "Lines that read as faults"
    which = "each kind" if shown == kinds and complete else f"{shown} of {least}{kinds:,} kinds"
    return f"{found}. The first line of {which}, with its count:"
