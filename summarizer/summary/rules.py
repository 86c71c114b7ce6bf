"""The standing rules that the user set, word for word. Nobody else's text is read here."""

import itertools
import re
from collections.abc import Iterator, Sequence

from ..messages import Cited
from . import english, information, prose, wording
from .layout import Item, shortened
from .steps import Step

_RULE_TOKENS = 120
_REASON_CHARACTERS = 200  # a longer reply to a declined call is a request of its own
_COMPARED = 100  # rules, and later words that may lift them: this keeps the time linear
_COMMAND, _OBLIGATION = 0, 1  # what the user orders comes before what they say must hold

_UNSPACED = re.compile(english.UNSPACED_RULE)
_CLAUSE_START = re.compile(r"[,;:] | [—–-] |—")


def rules(entries: Sequence[Cited], steps: Sequence[Step]) -> list[Item]:
    """The surest first; among equals the oldest and the newest in turn, and the middle last."""
    found = {item.text.lower(): (_COMMAND, item) for item in _reasons(entries, steps)}
    answered = {item.line - 1 for _, item in found.values()}
    spoken = {c.entry.text: c for c in reversed(entries) if c.entry.kind == "user"}
    said = [cited for cited in reversed(spoken.values()) if cited.line not in answered]
    likely = english.holding(english.MAY_RULE, [cited.entry.text for cited in said])
    for rank, item in _stated([said[n] for n in likely]):
        found.setdefault(item.text.lower(), (rank, item))
    ranked = sorted(found.values(), key=lambda pair: pair[1].line)
    order = sorted(range(len(ranked)), key=lambda n: (ranked[n][0], min(n, len(ranked) - n)))
    return [ranked[n][1] for n in order]


def in_force(ruled: Sequence[Item], entries: Sequence[Cited]) -> list[Item]:
    """Without those that the user lifted later. A doubtful one stays, with the later words."""
    spoken = [cited for cited in entries if cited.entry.kind == "user"] if ruled else []
    pattern = f"(?m){english.RETRACTING}|{english.PERMITTING}"
    likely = english.holding(pattern, [cited.entry.text for cited in spoken])[-_COMPARED:]
    said = [s for n in likely for s in prose.sentences(spoken[n]) if not s.asks]
    lifting = [said[n] for n in english.holding(pattern, [s.text for s in said])][-_COMPARED:]
    kept = [_after(rule, lifting, spoken) for rule in ruled[:_COMPARED]]
    return [*filter(None, kept), *ruled[_COMPARED:]]


def _after(rule: Item, lifting: Sequence[prose.Sentence], spoken: Sequence[Cited]) -> Item | None:
    said = rule.text.partition(wording.DECLINED_MARK)[0]
    act = english.lowered(prose.without(said, english.ORDERING)).rstrip(".!")
    subject = information.topics(act).keys()
    for later in reversed(lifting):
        shared = subject & information.topics(later.text).keys()
        if later.line <= rule.line or len(shared) * 2 < max(len(subject), 1):
            continue
        if any(cited.line > later.line and said in cited.entry.text for cited in spoken):
            break  # it was set again
        words = english.lowered(later.text)
        is_allowed = act in words and not english.EXCEPTING.within(words.replace(act, ""))
        if is_allowed or (_retracts(words) and len(shared) * 2 > len(subject)):
            return None
        text = wording.LATER.format(text=shortened(later.text, _RULE_TOKENS))
        return Item(f"{rule.text} {text}", rule.line)
    return rule


def _retracts(text: str) -> bool:
    return bool(re.search(english.RETRACTING, english.lowered(text)))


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
            announced = bool(english.ANNOUNCING.opening(sentence.text))
    said = list(candidates.values())
    for n in english.holding(english.MAY_RULE, list(candidates)):
        if rule := _rule(said[n]):
            yield rule[0], _item(rule[1], said[n])


def _item(text: str, sentence: prose.Sentence) -> Item:
    return Item(shortened(text, _RULE_TOKENS), sentence.line)


def _rule(sentence: prose.Sentence) -> tuple[int, str] | None:
    text = sentence.text
    if (
        text.endswith(":")
        or (sentence.asks and " you " not in text)
        or english.ANNOUNCING.opening(text)
    ):
        return None
    bare = prose.without(text, english.FILLER)
    starts = [0, *(mark.end() for mark in _CLAUSE_START.finditer(bare))]
    if any(english.COMMAND.opening(prose.without(bare[at:], english.FILLER)) for at in starts):
        return _COMMAND, bare
    if english.OBLIGATION.within(bare) or (not text.isascii() and _UNSPACED.search(text)):
        return None if _retracts(text) else (_OBLIGATION, bare)
    return None
