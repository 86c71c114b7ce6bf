"""The standing rules that the user set, word for word. Nobody else's text is read here."""

import itertools
import re
from collections.abc import Iterator, Sequence

from ..messages import Cited
from . import english, prose, wording
from .layout import Item, shortened
from .sieve import holding
from .steps import Step

_RULE_TOKENS = 120
_REASON_CHARACTERS = 200  # a longer reply to a declined call is a request of its own
_ANNOUNCEMENT_WORDS = 5
_COMMAND, _OBLIGATION = 0, 1  # what the user orders comes before what they say must hold

_UNSPACED = re.compile(english.UNSPACED_RULE)
_CLAUSE_START = re.compile(r"[,;:] | [—–-] |—")


def rules(entries: Sequence[Cited], steps: Sequence[Step]) -> list[Item]:
    """The surest first; among equals the oldest and the newest in turn, and the middle last."""
    found = {item.text.lower(): (_COMMAND, item) for item in _reasons(entries, steps)}
    answered = {item.line - 1 for _, item in found.values()}
    spoken = {c.entry.text: c for c in reversed(entries) if c.entry.kind == "user"}
    said = [cited for cited in reversed(spoken.values()) if cited.line not in answered]
    likely = holding(english.MAY_RULE, [cited.entry.text for cited in said])
    for rank, item in _stated([said[n] for n in likely]):
        found.setdefault(item.text.lower(), (rank, item))
    ranked = sorted(found.values(), key=lambda pair: pair[1].line)
    order = sorted(range(len(ranked)), key=lambda n: (ranked[n][0], min(n, len(ranked) - n)))
    return [ranked[n][1] for n in order]


def _reasons(entries: Sequence[Cited], steps: Sequence[Step]) -> Iterator[Item]:
    """What the user said on declining a call: "use pnpm" is meant for the next time too."""
    declined = {step.result.line: step for step in steps if step.result and step.declined}
    for before, cited in itertools.pairwise(entries if declined else ()):
        step, text = declined.get(before.line), cited.entry.text.strip()
        if step and cited.entry.kind == "user" and 0 < len(text) <= _REASON_CHARACTERS:
            yield Item(text + wording.DECLINED.format(call=step.label), cited.line + 1)


def _stated(messages: Sequence[Cited]) -> Iterator[tuple[int, Item]]:
    candidates: dict[str, prose.Sentence] = {}
    for line in (line for cited in messages for line in prose.lines(cited)):
        if line.listed and english.RULES_HEADING.within(line.heading):
            yield _COMMAND, _item(line.text, line)
            continue
        announced = False
        for sentence in prose.split(line):
            if announced:
                yield _COMMAND, _item(sentence.text, line)
            else:
                candidates.setdefault(sentence.text, sentence)
            announced = _announces(sentence.text)
    said = list(candidates.values())
    for n in holding(english.MAY_RULE, list(candidates)):
        if rule := _rule(said[n]):
            yield rule[0], _item(rule[1], said[n])


def _item(text: str, sentence: prose.Sentence) -> Item:
    return Item(shortened(text, _RULE_TOKENS), sentence.line)


def _announces(text: str) -> bool:
    """As "One more rule." does."""
    return text.endswith((" rule.", " rule!")) and text.count(" ") < _ANNOUNCEMENT_WORDS


def _rule(sentence: prose.Sentence) -> tuple[int, str] | None:
    text = sentence.text
    if text.endswith(":") or (sentence.asks and " you " not in text) or _announces(text):
        return None
    bare = prose.without(text, english.FILLER)
    starts = [0, *(mark.end() for mark in _CLAUSE_START.finditer(bare))]
    if any(english.COMMAND.opening(prose.without(bare[at:], english.FILLER)) for at in starts):
        return _COMMAND, bare
    if english.OBLIGATION.within(bare) or (not text.isascii() and _UNSPACED.search(text)):
        return _OBLIGATION, bare
    return None
