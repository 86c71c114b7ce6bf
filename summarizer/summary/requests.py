"""The goal: what the user asked for, in their own words."""

from collections.abc import Iterator, Sequence

from ...storage import tokens
from ..messages import Cited
from . import acts, english, information, prose, wording
from .layout import Item, shortened

_LONG_ANSWER = 800  # characters; an answer this long was a piece of work, not a turn in a talk
_VERBATIM = 400  # characters of a request that stay even if they are pasted code
_REACH = 8000  # characters of a request that are read
_OPENING_TURNS = 3  # people say what they want within these
_OPENING_SENTENCES = 3
_SHORT_REPLY = 12  # words; an assent this short means nothing without its question
_QUESTION_TOKENS = 40
_LATER_TOKENS = 45  # what a later request keeps while others wait for room
_LEAST_ROW = 12  # tokens; no more requests are drafted than could fit at this size
_OVERHEAD = 7  # tokens of a row's bullet and citation, and a margin


def goal(entries: Sequence[Cited], room: int, ruled: Sequence[Item]) -> tuple[list[Item], int]:
    """The opening request, later ones from the newest, and how many more there were."""
    asked = list(_asked(entries))
    opening = _opening(entries, asked, ruled)
    if not opening:
        return [], 0
    starts = [entries[at].entry.text[:_VERBATIM] for at, _ in asked]
    restated = set(english.holding(english.NEW_AIM, starts))
    asked = [(at, is_task or n in restated) for n, (at, is_task) in enumerate(asked)]
    distinct = {entries[at].entry.text.strip(): at for at, is_task in asked if is_task}
    later = [at for at in distinct.values() if entries[at].line > opening[-1].line]
    shown = sorted(later, reverse=True)[: room // _LEAST_ROW]
    first, *rest = [*opening, *(_request(entries, at) for at in shown)]
    wanted = [_unruled(first, ruled) or first, *(_unruled(item, ruled) for item in rest)]
    return _sized([item for item in wanted if item], room), len(later) - len(shown)


def _unruled(request: Item, ruled: Sequence[Item]) -> Item | None:
    """Without the sentences that stand among the rules, if that leaves anything."""
    text = whole = " ".join(request.text.split())
    for rule in ruled:
        said = rule.text.partition(wording.DECLINED_MARK)[0]
        text = f" {text} ".replace(f" {said} ", f" {wording.CUT} ").strip()
    is_empty = text != whole and not information.substance(prose.without(text, english.FILLER))
    return None if is_empty else Item(text, request.line)


def _asked(entries: Sequence[Cited]) -> Iterator[tuple[int, bool]]:
    """Where the user spoke, and whether it set a task: work followed, or nothing has yet."""
    waiting: list[int] = []
    answered = worked = False
    for at, cited in enumerate(entries):
        entry = cited.entry
        if entry.kind == "user" and entry.text.strip():
            if answered:
                for n in waiting:
                    yield n, worked
                waiting, answered, worked = [], False, False
            waiting.append(at)
        elif entry.kind in ("assistant", "call") and waiting:
            answered = True
            worked = worked or entry.kind == "call" or len(entry.text) > _LONG_ANSWER
    for n in waiting:
        start = entries[n].entry.text[:_VERBATIM]
        is_open = information.substance(start) > 1 and not english.THANKS.opening(start)
        yield n, worked or (is_open and not answered)


def _opening(
    entries: Sequence[Cited], asked: Sequence[tuple[int, bool]], ruled: Sequence[Item]
) -> list[Item]:
    found: list[Item] = []
    for at, is_task in asked[:_OPENING_TURNS]:
        if is_task:
            return [*found, _request(entries, at)]
        aims = _aims(prose.sentences(entries[at], _REACH), ruled)
        text = " ".join(sentence.text for sentence in aims)
        if aims and (not found or english.AIM.within(text)):
            found.append(Item(text, aims[0].line))
        if english.AIM.within(text):
            break
    return found or [_request(entries, at) for at, _ in asked[:1]]


def _aims(said: Sequence[prose.Sentence], ruled: Sequence[Item]) -> list[prose.Sentence]:
    """Of the message that opens a talk, what states its purpose. The rest is the talk itself."""
    telling = [sentence for sentence in said if _tells(sentence.text)]
    unruled = [s for s in telling if not any(s.text.endswith(rule.text) for rule in ruled)]
    first = (unruled or telling)[:_OPENING_SENTENCES]
    aims = [s for s in unruled if english.AIM.within(f"{s.heading} {s.text}")]
    undecided = [s for s in first if not english.DECIDING.within(s.text)]
    fullest = sorted(undecided or first, key=lambda s: -information.substance(s.text))
    to_the_point = [s for s in first[:1] if not english.CHATTER.within(s.text)]
    chosen = {*aims[:1], *fullest[:1], *to_the_point}
    return [sentence for sentence in telling if sentence in chosen]


def _tells(text: str) -> bool:
    is_aim = english.AIM.within(text) and information.substance(text) > 1
    return (is_aim or acts.has_substance(text)) and not text.endswith(":")


def _request(entries: Sequence[Cited], at: int) -> Item:
    cited = entries[at]
    text = prose.uncommented(cited.entry.text.lstrip()[:_REACH]).strip()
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
    start = end if information.substance(said[end].text) > 1 else max(0, end - 1)
    question = " ".join(sentence.text for sentence in said[start : end + 1])
    return wording.ANSWERING.format(question=shortened(question, _QUESTION_TOKENS))


def _sized(wanted: Sequence[Item], room: int) -> list[Item]:
    """The opening request may take half the room, and whatever later ones do not need."""
    first, *later = wanted
    room -= _OVERHEAD
    needed = sum(tokens.count(shortened(item.text, _LATER_TOKENS)) + _OVERHEAD for item in later)
    floor = max(room // 2, min(room, 2 * _LATER_TOKENS))
    text = shortened(first.text, max(floor, room - needed) - _OVERHEAD)
    each = max(_LATER_TOKENS, (room - tokens.count(text)) // max(1, len(later)) - 2 * _OVERHEAD)
    return [Item(text, first.line), *(Item(shortened(i.text, each), i.line) for i in later)]
