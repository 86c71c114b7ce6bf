"""The turns that are read for decisions. Of a long conversation, only the promising ones."""

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass

from ..messages import Cited
from . import english, prose
from .sieve import holding

_USER_REACH, _ASSISTANT_REACH = 3000, 1800  # characters of one message that are read
_GLANCE = 400  # characters of a message that show whether it is worth reading
_FACTS = 3  # new names and numbers that count; more are a listing
_SETTLING = 4  # what it counts that a turn with something new also decides or corrects

_FACT = re.compile(r" ([A-Z]\w+|[$£€]?\d+ ?\w*)")


@dataclass(frozen=True)
class Turn:
    number: int
    by_user: bool
    said: list[prose.Sentence]
    at_work: bool
    """Tools were called since the user last spoke, or are about to be."""

    def answers(self, other: "Turn") -> bool:
        return self.by_user and self.number == other.number + 1


def turns(entries: Sequence[Cited], reach: int) -> tuple[list[Turn], int]:
    """Turns of about `reach` characters in all, and how many of the user's were not read."""
    spoken: list[Cited] = []
    at_work: set[int] = set()
    for cited in entries:
        if cited.entry.kind == "call":
            at_work |= {len(spoken) - 1, len(spoken)}
        elif cited.entry.kind in ("user", "assistant") and cited.entry.text:
            spoken.append(cited)
    read = [
        Turn(n, spoken[n].entry.kind == "user", _whole_sentences(spoken[n]), n in at_work)
        for n in _worth_reading(spoken, reach)
    ]
    by_user = sum(cited.entry.kind == "user" for cited in spoken)
    return read, by_user - sum(turn.by_user for turn in read)


def _worth_reading(spoken: Sequence[Cited], reach: int) -> list[int]:
    """All, or else the turns that bring most new names and numbers, with those around them."""
    sizes = [min(len(cited.entry.text), _reach(cited)) for cited in spoken]
    if sum(sizes) <= reach:
        return list(range(len(spoken)))
    seen: set[str] = set()
    worth: dict[int, int] = {}
    for n, cited in enumerate(spoken):
        if facts := set(_FACT.findall(cited.entry.text, 0, _GLANCE)) - seen:
            seen |= facts
            worth[n] = min(len(facts), _FACTS)
    typed = [n for n in worth if spoken[n].entry.kind == "user"]
    for at in holding(english.SETTLING, [spoken[n].entry.text[:_GLANCE] for n in typed]):
        worth[typed[at]] += _SETTLING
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
