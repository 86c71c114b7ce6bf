"""Decisions with their owners, numbers and reasons: the clauses that tell most for their length."""

from collections.abc import Iterator, Sequence

from ...storage import tokens
from ..messages import Cited
from . import acts, english, information, prose
from .corrections import corrected
from .layout import Item, shortened
from .threads import Piece, Thread, threads
from .turns import turns

_READ_PER_TOKEN = 12  # characters read for each token of the budget: thrice what could fit
_LEAST_READ = 18_000  # characters: an hour's discussion is read whole, whatever the budget
_CLAUSE_TOKENS = 70
_NEWS = 0.3  # the share of a finding's words that must be new

# What a clause is worth. A rare word is worth 1.
_DECISION = 3.0
_OWNER = 4.0
_FACT = 3.0  # a name or a number in a decision; elsewhere it is worth half
_FACTS = 3  # more of either in one clause are an enumeration
_REASON = 1.5  # for saying that it is one, and for telling of trouble
_ADJACENT = 1.0  # what stands next to a decision is mostly its reason
_LENGTH = 10  # tokens added to each clause's cost, so that a scrap does not outrank a sentence

# Factors for a clause.
_REPEATED = 0.5  # a word that an earlier clause has
_BEST_REASON = 1.6  # one reason for every decision comes before a second for any
_AFTER_DECISIONS = 0.7  # with little room, more decisions serve better: a reason can be looked up
_CHATTER = 0.6  # talk about the speakers themselves
_UNDECIDED = 0.4

# Factors for a thread.
_STANDING = {"decided": 1.0, "stated": 0.5}
_COMPLETE = 0.15  # added for each of an owner, a number and a name: the marks of a real decision
_AMENDED = 1.2
_AGE = 0.2  # later decisions build on early ones

# The worth per token below which a clause is left out even if there is room.
_WORTHLESS = 0.04
_IDLE = 0.1  # in a thread without a name or a number


def decisions(
    entries: Sequence[Cited], shown: Sequence[Item], budget: int
) -> tuple[list[Item], list[Item], int]:
    """Decisions and findings, the best first, and the turns not read. `shown` is not repeated."""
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
    for row, thread in enumerate(t for t in found if t.standing != "said"):
        weight = _weight(thread) * (1 - _AGE * thread.turn / (read[-1].number + 1))
        least = _WORTHLESS if acts.is_concrete(thread.text) else _IDLE
        rated = ((rate * weight, item) for rate, item in _ranked(thread, row, seen))
        ranked += [(rate, item) for rate, item in rated if rate >= least]
    ranked.sort(key=lambda pair: -pair[0])
    said = [thread for thread in found if thread.standing == "said"]
    return [item for _, item in ranked], list(_findings(said, seen)), unread


def _findings(said: Sequence[Thread], seen: set[bytes]) -> Iterator[Item]:
    """Causes first, and the newest first. One that mostly repeats what is told is passed over."""
    for thread in sorted(said, key=lambda t: (not english.EXPLAINING.within(t.text), -t.turn)):
        topics = information.topics(thread.text).keys()
        if len(topics - seen) >= len(topics) * _NEWS or information.quantities(thread.text):
            seen |= topics
            for piece in thread.pieces:
                yield Item(_trimmed(piece, thread), piece.line, piece.line, joint=". ")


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
    costs = [tokens.count(text) + _LENGTH for text in texts]
    rates = [_worth(thread, n, text, seen) / costs[n] for n, text in enumerate(texts)]
    # The core is the pieces without which the others would mislead.
    decided = [n for n, piece in enumerate(pieces) if piece.role == "decision"]
    core = set(decided if thread.amended else decided[:1]) or {0}
    if decided and (reasons := [n for n, piece in enumerate(pieces) if _may_explain(piece)]):
        rates[max(reasons, key=lambda n: rates[n] * costs[n] ** 0.5)] *= _BEST_REASON
    for n in range(len(pieces) - 1, 0, -1):
        if pieces[n].joint:  # it lifts the clause that it hangs on
            rates[n - 1] = max(rates[n - 1], (rates[n] + rates[n - 1]) / 2)
            core |= {n - 1} if n in core else set[int]()
    best = max(rates)
    for n, piece in enumerate(pieces):
        rate = best if _names_owner(piece) else min(rates[n], best * _AFTER_DECISIONS)
        rates[n] = best if n in core else min(rate, rates[n - 1] if piece.joint else best)
    # The newest of the core goes first: an old value must never be shown without the new.
    for n in sorted(range(len(pieces)), key=lambda n: -pieces[n].line if n in core else 0):
        joint = pieces[n].joint or ". "
        yield rates[n], Item(texts[n], pieces[n].line, row, (pieces[0].line, row, n), joint)


def _names_owner(piece: Piece) -> bool:
    is_named = piece.role == "answer" and bool(information.names(piece.text))
    return is_named or acts.assigns(piece.text)


def _may_explain(piece: Piece) -> bool:
    is_beside = piece.role in ("background", "sequel") and not acts.assigns(piece.text)
    return is_beside or english.BECAUSE.within(piece.text)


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
    worth += facts * (_FACT if piece.role in ("decision", "answer") else _FACT / 2)
    if piece is thread.lead and piece.role == "decision":
        return worth + _DECISION
    if _may_explain(piece) and len(topics) > 1:
        around = thread.pieces[max(0, n - 1) : n + 2]
        worth += _REASON * (english.BECAUSE.within(text) + english.TROUBLE.within(text))
        worth += _ADJACENT * any(other.role == "decision" for other in around)
    worth *= _CHATTER if english.CHATTER.within(text) else 1
    return worth * (_UNDECIDED if english.UNDECIDED.within(text) else 1)


def _weight(thread: Thread) -> float:
    marks = (
        any(map(_names_owner, thread.pieces)),
        information.quantities(thread.text),
        information.names(thread.lead.text),
    )
    weight = _STANDING[thread.standing] * (1 + _COMPLETE * sum(map(bool, marks)))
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
    # A name such as `pnpm` keeps its small letter.
    is_name = information.names(first) and (piece.text.startswith(first) or piece.text.islower())
    if first.replace("'", "").isalpha() and first.islower() and not is_name:
        text = text[0].upper() + text[1:]
    return shortened(text, _CLAUSE_TOKENS)
