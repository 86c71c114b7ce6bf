"""The turns that are read for decisions. Of a long conversation, only the promising ones."""

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass

from ..messages import Cited
from . import english, prose

_USER_REACH, _ASSISTANT_REACH = 3000, 1800  # characters of one message that are read
_GLANCE = 400  # characters of a message that show whether it is worth reading
_NEAR = 8  # messages on each side of a call that are about that work
_FACTS = 3  # new names and numbers that count; more are a listing

_FACT = re.compile(r" ([A-Z]\w+|[$£€]?\d+ ?\w*)")


@dataclass(frozen=True)
class Turn:
    number: int
    by_user: bool
    said: list[prose.Sentence]
    at_work: bool
    """Tools were called near it."""


def turns(entries: Sequence[Cited], reach: int) -> tuple[list[Turn], int]:
    """Turns of about `reach` characters in all, and how many of the user's were not read."""
    spoken: list[Cited] = []
    at_work: set[int] = set()
    for cited in entries:
        if cited.entry.kind == "call":
            at_work.update(range(len(spoken) - _NEAR, len(spoken) + _NEAR))
        elif cited.entry.kind in ("user", "assistant") and cited.entry.text:
            spoken.append(cited)
    read = [
        Turn(n, spoken[n].entry.kind == "user", _whole_sentences(spoken[n]), n in at_work)
        for n in _worth_reading(spoken, reach)
    ]
    by_user = sum(cited.entry.kind == "user" for cited in spoken)
    return read, by_user - sum(turn.by_user for turn in read)


def _worth_reading(spoken: Sequence[Cited], reach: int) -> list[int]:
    """All, or else those that settle most new names and numbers, and those around them."""
    sizes = [min(len(cited.entry.text), _reach(cited)) for cited in spoken]
    if sum(sizes) <= reach:
        return list(range(len(spoken)))
    typed = [n for n, cited in enumerate(spoken) if cited.entry.kind == "user"]
    seen: set[str] = set()
    worth: dict[int, int] = {}
    for at in english.holding(english.SETTLING, [spoken[n].entry.text[:_GLANCE] for n in typed]):
        exchange = (c.entry.text[:_GLANCE] for c in spoken[max(0, typed[at] - 1) : typed[at] + 1])
        if facts := set(_FACT.findall("\n".join(exchange))) - seen:
            seen |= facts
            worth[typed[at]] = min(len(facts), _FACTS)
    ranked = sorted(worth, key=lambda n: (-worth[n], min(n, len(spoken) - n)))
    chosen: set[int] = set()
    for n in itertools.chain(ranked, reversed(range(len(spoken)))):
        around = set(range(max(0, n - 1), min(n + 2, len(spoken)))) - chosen
        chosen |= around
        if (reach := reach - sum(sizes[m] for m in around)) < 0:
            break
    return sorted(chosen)


def _reach(cited: Cited) -> int:
    return _USER_REACH if cited.entry.kind == "user" else _ASSISTANT_REACH


def _whole_sentences(cited: Cited) -> list[prose.Sentence]:
    said = prose.sentences(cited, _reach(cited))
    return said[:-1] if len(cited.entry.text) > _reach(cited) else said
