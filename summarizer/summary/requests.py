"""The goal: what the user asked for, in their own words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ...storage import tokens
from ..messages import Cited
from . import english, information, prose, wording
from .layout import Item, shortened

_LONG_ANSWER = 800  # characters; an answer this long was a piece of work, not a turn in a talk
_VERBATIM = 400  # characters of a request that stay even if they are pasted code
_REACH = 8000  # characters of a request that are read
_TOPICS = 3  # a sentence with fewer telling words is a greeting
_OPENING_TURNS = 3  # people say what they want within these
_OPENING_SENTENCES = 3
_SHORT_REPLY = 12  # words; an assent this short means nothing without its question
_QUESTION_TOKENS = 40
_LATER_TOKENS = 45  # what a later request keeps while others wait for room
_OVERHEAD = 7  # tokens of a row's bullet and citation, and a margin


@dataclass(frozen=True)
class Goal:
    items: list[Item]
    unread: int


def goal(entries: Sequence[Cited], room: int, ruled: Sequence[Item]) -> Goal:
    """The opening request, then later ones from the newest. `ruled` is shown elsewhere."""
    asked = list(_asked(entries))
    opening = _opening(entries, asked)
    if not opening:
        return Goal([], 0)
    repeats = {rule.text.partition(wording.DECLINED_MARK)[0] for rule in ruled}
    distinct = {entries[at].entry.text.strip(): at for at, is_task in asked if is_task}
    later = [
        at
        for text, at in distinct.items()
        if entries[at].line > opening[-1].line and text not in repeats
    ]
    shown = sorted(later, reverse=True)[: room // _OVERHEAD]
    wanted = [*opening, *(_request(entries, at) for at in shown)]
    wanted = [item for item in wanted if item.text]
    return Goal(_sized(wanted, room), len(later) - len(shown))


def _asked(entries: Sequence[Cited]) -> Iterator[tuple[int, bool]]:
    """Where the user spoke, and whether it set a task: work followed, or nothing has yet."""
    waiting: list[int] = []
    answered = worked = False
    for at, cited in enumerate(entries):
        entry = cited.entry
        if entry.kind == "user" and entry.text.strip():
            if answered:
                yield from ((n, worked or _restates(entries[n])) for n in waiting)
                waiting, answered, worked = [], False, False
            waiting.append(at)
        elif entry.kind in ("assistant", "call") and waiting:
            answered = True
            worked = worked or entry.kind == "call" or len(entry.text) > _LONG_ANSWER
    for n in waiting:
        is_open = not answered and len(information.topics(entries[n].entry.text[:_VERBATIM])) > 1
        yield n, worked or is_open or _restates(entries[n])


def _restates(cited: Cited) -> bool:
    start = cited.entry.text[:_VERBATIM].lower()
    return any(w in start for w in ("goal", "aim", "objective", "task")) and (
        english.NEW_AIM.within(start)
    )


def _opening(entries: Sequence[Cited], asked: Sequence[tuple[int, bool]]) -> list[Item]:
    found: list[Item] = []
    for at, is_task in asked[:_OPENING_TURNS]:
        cited = entries[at]
        if is_task and (len(cited.entry.text) > _REACH or _works(entries, at)):
            return [*found, _request(entries, at)]
        aims = _aims(prose.sentences(cited, _REACH))
        text = " ".join(sentence.text for sentence in aims)
        if is_task and not english.NEW_AIM.within(text):
            return [*found, _request(entries, at)]
        if aims and (not found or english.AIM.within(text)):
            found.append(Item(text, aims[0].line))
        if english.AIM.within(text):
            break
    return found or [_request(entries, at) for at, _ in asked[:1]]


def _works(entries: Sequence[Cited], at: int) -> bool:
    return any(cited.entry.kind == "call" for cited in entries[at : at + _OPENING_TURNS + 1])


def _aims(said: Sequence[prose.Sentence]) -> list[prose.Sentence]:
    """Of the message that opens a talk, what states its purpose. The rest is the talk itself."""
    telling = [s for s in said if _substance(s.text) >= _TOPICS and not s.text.endswith(":")]
    first = telling[:_OPENING_SENTENCES]
    aims = [s for s in telling if english.AIM.within(f"{s.heading} {s.text}")][:1]
    fullest = sorted(first, key=lambda s: (english.DECIDING.within(s.text), -_substance(s.text)))
    chosen = {*aims, *fullest[:1], *telling[:1]}
    return [sentence for sentence in telling if sentence in chosen]


def _substance(text: str) -> int:
    bare = prose.without(text, english.FILLER)
    return len(information.topics(bare)) + len(information.quantities(bare))


def _request(entries: Sequence[Cited], at: int) -> Item:
    cited = entries[at]
    text = cited.entry.text[:_REACH].strip()
    cut = text.find("\n", _VERBATIM)
    if cut > 0:
        rest = prose.own_words(text).split("\n")[text.count("\n", 0, cut) + 1 :]
        text = " ".join([text[:cut], *rest])
    if len(text.split()) <= _SHORT_REPLY and english.ASSENT.opening(text):
        text += _question(entries, at)
    return Item(text, cited.line + 1)


def _question(entries: Sequence[Cited], at: int) -> str:
    """What a bare "yes" answers."""
    before = (entries[n] for n in range(at - 1, -1, -1))
    last = next((c for c in before if c.entry.kind in ("assistant", "user")), None)
    said = prose.sentences(last, _REACH) if last and last.entry.kind == "assistant" else []
    if not said:
        return ""
    end = max((n for n, sentence in enumerate(said) if sentence.asks), default=len(said) - 1)
    start = end if _substance(said[end].text) >= _TOPICS - 1 else max(0, end - 1)
    question = " ".join(sentence.text for sentence in said[start : end + 1])
    return wording.ANSWERING.format(question=shortened(question, _QUESTION_TOKENS))


def _sized(wanted: Sequence[Item], room: int) -> list[Item]:
    """The opening request may take half the room, and whatever later ones do not need."""
    first, *later = wanted
    room -= _OVERHEAD
    needed = sum(tokens.count(shortened(item.text, _LATER_TOKENS)) + _OVERHEAD for item in later)
    floor = max(room // 2, min(room, 2 * _LATER_TOKENS))
    text = shortened(first.text, max(floor, room - needed) - _OVERHEAD)
    spare = max(0, room - tokens.count(text) - _OVERHEAD - needed)
    sized = [Item(text, first.line)]
    for item in later:
        text = shortened(item.text, _LATER_TOKENS + spare)
        spare -= max(0, tokens.count(text) - _LATER_TOKENS)
        sized.append(Item(text, item.line))
    return sized
