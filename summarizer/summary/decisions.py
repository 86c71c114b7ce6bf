"""Decisions with their owners, numbers and reasons: the clauses that tell most for their length."""

from collections.abc import Iterator, Sequence

from ...storage import tokens
from ..messages import Cited
from . import english, information, prose, wording
from .corrections import corrected
from .layout import Item, shortened
from .threads import Piece, Thread, threads

_READ_PER_TOKEN = 16  # characters read for each token of the budget: four times what could fit
_LEAST_READ = 24_000  # characters: an hour's discussion is read whole, whatever the budget
_CLAUSE_TOKENS = 70

# What a clause is worth. A rare word is worth 1.
_NAME = 3.0
_QUANTITY = 3.0
_FACTS = 3  # more names or numbers in one clause are an enumeration
_DECISION = 3.0
_REASON = 2.0  # it says that it is one
_FIRST_SEQUEL = 1.5  # what follows a decision is mostly its reason
_TROUBLE = 1.0
_CHATTER = 0.6  # factor for talk about the speakers themselves
_UNDECIDED = 0.4  # factor for what is only mused on
_LENGTH = 6  # tokens added to each clause's cost, so that a scrap does not outrank a sentence

# Factors for a whole thread.
_STANDING = {"decided": 1.0, "stated": 0.6, "said": 0.35}
_COMPLETE = 0.15  # for each of an owner, a number and a name: the marks of a real decision
_CORRECTED = 1.3
_LATEST = 0.8  # later decisions build on the early ones, and are the likelier to be still in view
_WORTHLESS = 0.1  # worth per token below which a clause is left out even if there is room


def decisions(
    entries: Sequence[Cited], shown: Sequence[Item], budget: int
) -> tuple[list[Item], int]:
    """The pieces, the best first, and the number of turns not read. `shown` is not repeated."""
    found, unread = threads(entries, shown, max(_LEAST_READ, budget * _READ_PER_TOKEN))
    found = corrected(found)
    seen: set[bytes] = set()
    ranked: list[tuple[float, Item]] = []
    last_turn = max((thread.turn for thread in found), default=0) + 1
    for row, thread in sorted(enumerate(found), key=lambda pair: pair[1].standing == "said"):
        age = 1 - (1 - _LATEST) * thread.turn / last_turn
        ranked += [(worth * age, item) for worth, item in _ranked(thread, row, seen)]
    ranked.sort(key=lambda pair: -pair[0])
    return [item for worth, item in ranked if worth >= _WORTHLESS], unread


def _ranked(thread: Thread, row: int, seen: set[bytes]) -> Iterator[tuple[float, Item]]:
    """The thread's pieces, each worth no more than those that it cannot stand without."""
    pieces = thread.pieces
    texts = [_trimmed(piece, thread) for piece in pieces]
    rates = [
        _worth(thread, n, text, seen) / (tokens.count(text) + _LENGTH)
        for n, text in enumerate(texts)
    ]
    for n in range(len(pieces) - 1, 0, -1):
        if pieces[n].joint and rates[n] > rates[n - 1]:
            rates[n] = rates[n - 1] = (rates[n] + rates[n - 1]) / 2
    leads = [n for n, piece in enumerate(pieces) if piece.role == "decision" and not piece.joint]
    best = max(rates)
    essential = leads if thread.changes else leads[:1]
    if thread.standing == "said" or not leads:
        essential = [next(n for n, rate in enumerate(rates) if rate >= best / 2)]
    for n, piece in enumerate(pieces):
        if n in essential or (thread.changes and piece.role == "decision"):
            rates[n] = best
        elif piece.joint:
            rates[n] = min(rates[n], rates[n - 1])
    weight = _weight(thread)
    for n in sorted(range(len(pieces)), key=lambda n: n not in essential):
        piece, text = pieces[n], texts[n]
        if thread.standing == "said" and n < essential[0]:
            continue
        if thread.standing == "said" and n == essential[0]:
            text = wording.BY_ASSISTANT.format(text=text)
        joint = piece.joint or "; "
        yield rates[n] * weight, Item(text, piece.line, row, (pieces[0].line, row, n), joint)


def _trimmed(piece: Piece, thread: Thread) -> str:
    text = piece.text
    if not piece.joint and thread.standing == "decided":
        openings = [english.FILLER, english.RESOLVING]
        if not thread.by_user and piece.role in ("decision", "sequel"):
            openings += [english.PROPOSING, english.OFFERING]
        text = (
            prose.without(text, *openings).removesuffix("?" if not thread.by_user else "") or text
        )
    return shortened(text, _CLAUSE_TOKENS)


def _worth(thread: Thread, n: int, text: str, seen: set[bytes]) -> float:
    piece = thread.pieces[n]
    topics = information.topics(text)
    names = {information.stem(name) for name in information.names(piece.text)}
    owns = piece.role == "answer" or english.OWNING.within(text)
    facts = len(names if owns else names - seen)
    worth = _NAME * min(facts, _FACTS) + _QUANTITY * min(len(information.quantities(text)), _FACTS)
    words = sum(rarity * (0.5 if topic in seen else 1) for topic, rarity in topics.items())
    seen |= topics.keys() | names
    if piece.role == "answer" and not worth:
        return words / 2
    worth += words
    if piece.role == "decision" and not piece.joint:
        worth += _DECISION
    elif len(topics) > 1 and not owns or english.BECAUSE.within(text):
        worth += _REASON * english.BECAUSE.within(text) + _TROUBLE * english.TROUBLE.within(text)
        worth += _FIRST_SEQUEL * (piece.opens and _follows_decision(thread, n))
    if piece.role != "decision" and english.CHATTER.within(text):
        worth *= _CHATTER
    return worth * (_UNDECIDED if english.UNDECIDED.within(text) else 1)


def _follows_decision(thread: Thread, n: int) -> bool:
    return n > 0 and thread.pieces[n].role == "sequel" and thread.pieces[n - 1].role == "decision"


def _weight(thread: Thread) -> float:
    text = thread.text
    marks = (
        any(english.ASSIGNING.within(p.text) and information.names(p.text) for p in thread.pieces),
        information.quantities(text),
        information.names(thread.lead.text),
    )
    weight = _STANDING[thread.standing] * (1 + _COMPLETE * sum(map(bool, marks)))
    return weight * (_CORRECTED if thread.changes and thread.standing == "decided" else 1)
