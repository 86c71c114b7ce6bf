"""The standing rules that the user set, word for word. Nobody else's text is read here."""

import re
from collections.abc import Iterator, Sequence

from ..messages import Cited
from . import english, prose, wording
from .layout import Item, shortened
from .steps import Step

_RULE_TOKENS = 120
_REASON_CHARACTERS = 200  # a longer reply to a declined call is a request of its own
_COMMAND, _OBLIGATION = 0, 1  # what the user orders comes before what they say must hold

_UNSPACED = re.compile(english.UNSPACED_RULE)
_CLAUSE_START = re.compile(r"[,;:] | [—–-] |—")


def rules(entries: Sequence[Cited], steps: Sequence[Step]) -> list[Item]:
    """The surest first; among equals the oldest and the newest in turn, and the middle last."""
    declined = {step.result.line: step for step in steps if step.result and step.declined}
    found: dict[str, tuple[int, Item]] = {}
    read: set[str] = set()
    for at, cited in enumerate(entries):
        text = cited.entry.text
        if cited.entry.kind != "user" or text in read:
            continue
        read.add(text)
        step = declined.get(entries[at - 1].line)
        if step and 0 < len(text) <= _REASON_CHARACTERS:
            reason = text.strip() + wording.DECLINED.format(call=step.label)
            found[text.lower()] = (_COMMAND, Item(reason, cited.line + 1))
        elif _may_rule(text):
            for rank, item in _stated(cited):
                found.setdefault(item.text.lower(), (rank, item))
    ranked = list(found.values())
    order = sorted(range(len(ranked)), key=lambda n: (ranked[n][0], min(n, len(ranked) - n)))
    return [ranked[n][1] for n in order]


def _may_rule(text: str) -> bool:
    return english.RULE_WORD.within(text) or (not text.isascii() and bool(_UNSPACED.search(text)))


def _stated(cited: Cited) -> Iterator[tuple[int, Item]]:
    for line in prose.lines(cited):
        if line.listed and english.RULES_HEADING.within(line.heading):
            yield _COMMAND, Item(shortened(line.text, _RULE_TOKENS), line.line)
            continue
        announced = False
        for sentence in prose.split(line):
            text = sentence.text
            if announced:
                yield _COMMAND, Item(shortened(text, _RULE_TOKENS), line.line)
            elif _may_rule(text) and (rule := _rule(sentence)):
                yield rule[0], Item(shortened(rule[1], _RULE_TOKENS), line.line)
            announced = _announces(text)


def _announces(text: str) -> bool:
    """As "One more rule." does."""
    return text.endswith((" rule.", " rule!")) and text.count(" ") < 5


def _rule(sentence: prose.Sentence) -> tuple[int, str] | None:
    text = sentence.text
    if text.endswith(":") or (sentence.asks and " you " not in text) or _announces(text):
        return None
    bare = prose.without(text, english.FILLER)
    starts = [0, *(mark.end() for mark in _CLAUSE_START.finditer(bare))]
    if any(english.COMMAND.opening(prose.without(bare[at:], english.FILLER)) for at in starts):
        return _COMMAND, text
    if english.OBLIGATION.within(bare) or (not text.isascii() and _UNSPACED.search(text)):
        return _OBLIGATION, text
    return None
