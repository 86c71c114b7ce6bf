"""Sharing a budget among the parts of a preview."""

from collections.abc import Iterable

from ...storage import tokens
from . import wording

_MORE_TOKENS = 8


def joined(*parts: str) -> str:
    return "\n".join(part for part in parts if part)


def left(budget: int, *parts: str) -> int:
    return budget - sum(tokens.count(part) + 1 for part in parts if part)


def fitting(rows: Iterable[str], budget: int) -> list[str]:
    """The rows up to the first that has no room."""
    kept: list[str] = []
    for row in rows:
        budget -= tokens.count(row + "\n")
        if budget < 0:
            break
        kept.append(row)
    return kept


def listed(rows: Iterable[str], total: int, budget: int) -> str:
    """As many of the `total` rows as fit, and the count of the rest."""
    kept = fitting(rows, budget - _MORE_TOKENS)
    return joined(*kept, wording.more(total - len(kept)) if kept and total > len(kept) else "")
