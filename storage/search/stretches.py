"""The best parts of a line that is too long to show whole."""

import bisect
from collections.abc import Sequence

import numpy as np

from . import terms, weights
from .haystack import Haystack
from .lines import Sought, Tally

_SHORTEST_STEP = 24  # characters; a shorter one would cut long words in every window


def best(line: str, sought: Sequence[Sought], width: int, most: int) -> list[int]:
    """Where the rarest match is in each of the best stretches of about `width` characters."""
    step = max(_SHORTEST_STEP, width // 4)
    # Windows overlap, so that a word cut by one is whole in the next. Each is the middle half of
    # its stretch, which leaves room to read on both sides of a match.
    windows = [line[at : at + 2 * step] for at in range(0, len(line), step)]
    tally = Tally(terms.fold("\n".join(windows) + "\n"), sought)
    held = np.minimum(tally.counts.T, 1)
    padded = np.pad(held, ((1, 1), (0, 0)))
    scores = (held + np.maximum(held, np.maximum(padded[:-2], padded[2:]))) @ tally.worth
    floor, places = scores.max() * weights.GOOD_STRETCH, list[int]()
    while len(places) < most and scores[n := int(scores.argmax())] > floor:
        rarest = sought[int((tally.worth * held[n]).argmax())]
        places.append(n * step + _place(windows[n], rarest))
        scores[max(0, n - 3) : n + 4] = 0
    return places or [0]


def holds_a_match(text: str, sought: Sequence[Sought]) -> bool:
    haystack = Haystack(terms.fold(text))
    return any(len(item.offsets(haystack)) for item in sought)


def _place(window: str, sought: Sought) -> int:
    """In characters of the window, where the match was found in bytes of its folded form."""
    offset = next(iter(sought.offsets(Haystack(terms.fold(window)))), 0)
    return bisect.bisect(
        range(len(window) - 1), offset, key=lambda n: len(terms.fold(window[: n + 1]))
    )
