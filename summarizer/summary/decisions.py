"""Decisions with their owners, numbers and reasons: the clauses that tell most for their length."""

import math
from collections.abc import Iterator, Sequence

from ...storage import tokens
from ..messages import Cited
from . import acts, english, information, prose, wording
from .corrections import corrected
from .layout import Item, shortened
from .threads import Piece, Thread, threads
from .turns import turns

_READ_PER_TOKEN = 12  # characters read for each token of the budget: thrice what could fit
_LEAST_READ = 18_000  # characters: an hour's discussion is read whole, whatever the budget
_CLAUSE_TOKENS = 70

# What a clause is worth. A rare word is worth 1.
_DECISION = 3.0
_OWNER = 4.0
_FACT = 3.0  # a name or a number in a decision
_PASSING_FACT = 1.5  # one elsewhere
_FACTS = 3  # more of either in one clause are an enumeration
_BECAUSE = 1.5  # it says that it is a reason
_ADJACENT = 1.0  # what stands next to a decision is mostly its reason
_TROUBLE = 1.5
_LENGTH = 10  # tokens added to each clause's cost, so that a scrap does not outrank a sentence

# Factors for a clause.
_REPEATED = 0.5  # a word that an earlier clause has
_BEST_REASON = 1.6  # one reason for every decision comes before a second for any
_AFTER_DECISIONS = 0.7  # with little room, more decisions serve better: a reason can be looked up
_CHATTER = 0.6  # talk about the speakers themselves
_UNDECIDED = 0.4

# Factors for a thread.
_STANDING = {"decided": 1.0, "stated": 0.5, "said": 0.4}
_COMPLETE = 0.15  # added for each of an owner, a number and a name: the marks of a real decision
_AMENDED = 1.2
_AGE = 0.2  # later decisions build on early ones, while later findings supersede early ones

# The worth per token below which a clause is left out even if there is room.
_WORTHLESS = 0.04
_IDLE = 0.1  # in a thread without a name or a number


def decisions(
    entries: Sequence[Cited], shown: Sequence[Item], budget: int
) -> tuple[list[Item], int]:
    """The pieces, the best first, and the number of turns not read. `shown` is not repeated."""
    read, unread = turns(entries, max(_LEAST_READ, budget * _READ_PER_TOKEN))
    known = "\n".join(item.text for item in shown)
    found = corrected(threads(read))
    for thread in found:
        thread.pieces = thread.pieces if thread.amended else _unshown(thread.pieces, known)
    found = [
        t for t in found if t.pieces and (t.standing == "decided" or acts.has_substance(t.text))
    ]
    seen: set[bytes] = set()
    ranked: list[tuple[float, Item]] = []
    for row, thread in sorted(enumerate(found), key=lambda pair: pair[1].standing == "said"):
        weight = _weight(thread, thread.turn / (read[-1].number + 1))
        least = _WORTHLESS if acts.is_concrete(thread.text) else _IDLE
        rated = ((rate * weight, item) for rate, item in _ranked(thread, row, seen))
        ranked += [(rate, item) for rate, item in rated if rate >= least]
    ranked.sort(key=lambda pair: -pair[0])
    return [item for _, item in ranked], unread


def _unshown(pieces: Sequence[Piece], known: str) -> list[Piece]:
    kept: list[Piece] = []
    is_shown = False
    for piece in pieces:
        said = piece.text.rpartition(": ")[2]
        is_shown = is_shown if piece.joint else " " in said and said in known
        kept += [] if is_shown else [piece]
    return kept


def _ranked(thread: Thread, row: int, seen: set[bytes]) -> Iterator[tuple[float, Item]]:
    """The thread's pieces, each after those that it cannot stand without and worth no more."""
    pieces = thread.pieces
    texts = [_trimmed(piece, thread) for piece in pieces]
    rates = _rates(thread, texts, seen)
    core = _core(thread)
    best = max(rates)
    for n, piece in enumerate(pieces):
        rate = best if _names_owner(piece) else min(rates[n], best * _AFTER_DECISIONS)
        rates[n] = best if n in core else min(rate, rates[n - 1] if piece.joint else best)
    # The newest of the core goes first: an old value must never be shown without the new.
    for n in sorted(range(len(pieces)), key=lambda n: -pieces[n].line if n in core else 0):
        text = texts[n]
        if thread.standing == "said" and not n:
            text = wording.BY_ASSISTANT.format(text=text)
        joint = pieces[n].joint or ". "
        yield rates[n], Item(text, pieces[n].line, row, (pieces[0].line, row, n), joint)


def _core(thread: Thread) -> set[int]:
    """The pieces without which the others would mislead."""
    pieces = thread.pieces
    decided = [n for n, piece in enumerate(pieces) if piece.role == "decision"]
    core = set(decided if thread.amended else decided[:1]) or {0}
    for n in range(len(pieces) - 1, 0, -1):
        if n in core and pieces[n].joint:
            core.add(n - 1)
    return core


def _rates(thread: Thread, texts: Sequence[str], seen: set[bytes]) -> list[float]:
    """The worth of each piece per token."""
    pieces = thread.pieces
    costs = [tokens.count(text) + _LENGTH for text in texts]
    worths = [_worth(thread, n, text, seen) for n, text in enumerate(texts)]
    reasons = [n for n, piece in enumerate(pieces) if _may_explain(piece)]
    of_change = [n for n in reasons if thread.amended and pieces[n].line == pieces[-1].line]
    for rivals in (of_change, [n for n in reasons if n not in of_change]):
        if rivals and thread.standing == "decided":
            worths[max(rivals, key=lambda n: worths[n] / math.sqrt(costs[n]))] *= _BEST_REASON
    rates = [worth / cost for worth, cost in zip(worths, costs, strict=True)]
    for n in range(len(pieces) - 1, 0, -1):
        if pieces[n].joint and rates[n] > rates[n - 1]:
            rates[n] = rates[n - 1] = (rates[n] + rates[n - 1]) / 2
    return rates


def _names_owner(piece: Piece) -> bool:
    is_named = piece.role == "answer" and bool(information.names(piece.text))
    return is_named or acts.assigns(piece.text)


def _may_explain(piece: Piece) -> bool:
    if english.BECAUSE.within(piece.text):
        return True
    return piece.role in ("background", "sequel") and not acts.assigns(piece.text)


def _worth(thread: Thread, n: int, text: str, seen: set[bytes]) -> float:
    piece = thread.pieces[n]
    topics = information.topics(text)
    names = {information.stem(name) for name in information.names(piece.text)}
    facts = min(len(names - seen), _FACTS) + min(len(information.quantities(text)), _FACTS)
    worth = sum(rarity * (_REPEATED if topic in seen else 1) for topic, rarity in topics.items())
    seen |= topics.keys() | names
    if _names_owner(piece):
        return _OWNER + worth + _FACT * max(0, facts - 1)
    if piece.role == "answer" and not facts:
        return worth * _UNDECIDED
    worth += facts * (_FACT if piece.role in ("decision", "answer") else _PASSING_FACT)
    if piece is thread.lead and piece.role == "decision":
        return worth + _DECISION
    if _may_explain(piece) and len(topics) > 1:
        around = thread.pieces[max(0, n - 1) : n + 2]
        worth += _BECAUSE * english.BECAUSE.within(text) + _TROUBLE * english.TROUBLE.within(text)
        worth += _ADJACENT * any(other.role == "decision" for other in around)
    worth *= _CHATTER if english.CHATTER.within(text) else 1
    return worth * (_UNDECIDED if english.UNDECIDED.within(text) else 1)


def _weight(thread: Thread, position: float) -> float:
    marks = (
        any(map(_names_owner, thread.pieces)),
        information.quantities(thread.text),
        information.names(thread.lead.text),
    )
    weight = _STANDING[thread.standing] * (1 + _COMPLETE * sum(map(bool, marks)))
    weight *= 1 - _AGE * (1 - position if thread.standing == "said" else position)
    return weight * (_AMENDED if thread.amended else 1)


def _trimmed(piece: Piece, thread: Thread) -> str:
    """Under the heading, a decision needs no "we shall", nor an accepted one "I propose"."""
    text = piece.text
    if piece.joint:
        return shortened(text, _CLAUSE_TOKENS)
    if thread.standing == "decided" and piece.role != "background":
        proposing = () if piece.by_user else (english.PROPOSING, english.OFFERING)
        text = prose.without(text, english.FILLER, english.RESOLVING, *proposing) or text
        text = text if piece.by_user else text.removesuffix("?")
    first = text.partition(" ")[0]
    if first.replace("'", "").isalpha() and first.islower() and not _is_spelled_so(first, piece):
        text = text[0].upper() + text[1:]
    return shortened(text, _CLAUSE_TOKENS)


def _is_spelled_so(word: str, piece: Piece) -> bool:
    """A name such as `pnpm` keeps its small letter."""
    return bool(information.names(word)) and (piece.text.startswith(word) or piece.text.islower())
