"""How a history that was just sent relates to the turns of a stored transcript."""

from collections.abc import Sequence
from dataclasses import dataclass

# A harness that compacts puts a summary, and perhaps a reply to it, where it dropped turns.
_MOST_SUMMARY_TURNS = 2


@dataclass(frozen=True)
class Alignment:
    numbers: list[int | None]
    """For each sent turn that is not new, its number in the transcript. None marks a summary."""
    end: int
    """How many stored turns the history builds on."""


def align(sent: Sequence[str], stored: Sequence[str], start: int = 0) -> Alignment:
    """Both are keys. `start` is the number of the first sent turn, where ctxfs cut the history."""
    pairs = zip(sent, stored[start:], strict=False)
    shared = next((n for n, (a, b) in enumerate(pairs) if a != b), None)
    if shared is None:
        shared = min(len(sent), len(stored) - start)
    elif resumed := _after_gap(sent[shared:], stored[start + shared :]):
        summary, overlap = resumed
        head, tail = range(start, start + shared), range(len(stored) - overlap, len(stored))
        # One turn such as "Done." may be in any two histories.
        if overlap > 1 or not (shared or summary):
            return Alignment([*head, *[None] * summary, *tail], len(stored))
    return Alignment([*range(start, start + shared)], start + shared)


def _after_gap(sent: Sequence[str], stored: Sequence[str]) -> tuple[int, int] | None:
    """If `sent` is a summary and then the end of `stored`: the number of turns in each."""
    for summary in range(min(_MOST_SUMMARY_TURNS + 1, len(sent))):
        # A compaction drops more turns than it adds. An edit, which is a fork, does not.
        for at in range(max(summary + 1, len(stored) - len(sent) + summary), len(stored)):
            overlap = len(stored) - at
            if stored[at] == sent[summary] and stored[at:] == sent[summary : summary + overlap]:
                return summary, overlap
    return None
