"""Sorts a conversation into threads: one subject each, with its decision, owner and reasons.

A decision is made in one of two ways. The user states it, and what follows is its reason. Or the
user tells of a problem, the assistant proposes something, and the user's next words accept it.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from . import acts, english, prose
from .prose import Sentence
from .turns import Turn

Role = Literal["background", "decision", "sequel", "answer"]
Standing = Literal["decided", "stated", "said"]


@dataclass(eq=False)
class Piece:
    """A clause, and its part in a thread."""

    text: str
    joint: str
    line: int
    role: Role
    by_user: bool


@dataclass(eq=False)
class Thread:
    standing: Standing
    """Decided, only stated by the user, or only said by the assistant."""
    turn: int
    pieces: list[Piece] = field(default_factory=list[Piece])
    changes: bool = False
    """It is worded as a change of mind."""
    amended: bool = False
    """A later change of mind has been joined to it."""

    @property
    def text(self) -> str:
        return ". ".join(piece.text for piece in self.pieces)

    @property
    def lead(self) -> Piece:
        return next((p for p in self.pieces if p.role == "decision"), self.pieces[0])

    def add(self, sentence: Sentence, role: Role, by_user: bool = True) -> None:
        clauses = prose.clauses(sentence.text)
        if role == "answer" and clauses[1:] and not acts.is_concrete(clauses[0].text):
            owner = clauses[1].text.removeprefix("with ")  # "Make it so, with Ana in charge"
            clauses = [prose.Clause(owner), *clauses[2:]] if acts.assigns(owner) else clauses
        for clause in clauses:
            self.pieces.append(Piece(clause.text, clause.joint, sentence.line, role, by_user))


def threads(turns: Sequence[Turn]) -> list[Thread]:
    found: list[Thread] = []
    accepted: Thread | None = None
    for n, turn in enumerate(turns):
        if turn.by_user:
            recent = (t for t in reversed(found) if t.standing == "decided")
            last = next(recent, None)
            last = last if last and last.turn >= turn.number - (1 if turn.at_work else 2) else None
            found += _of_user(turn, last, last is not None and last is accepted)
        elif offers := _accepted(turns, n):
            accepted = _proposed(turn, offers, found)
            found.append(accepted)
        elif turn.at_work or not acts.declines(_reply(turns, n)):
            found += _of_assistant(turn)
    return [thread for thread in found if thread.pieces]


def _reply(turns: Sequence[Turn], n: int) -> list[Sentence]:
    following = turns[n + 1 : n + 2]
    return [s for t in following if t.by_user and t.number == turns[n].number + 1 for s in t.said]


def _accepted(turns: Sequence[Turn], n: int) -> list[Sentence]:
    """What the assistant proposed in turn `n`, if the user went on to accept it."""
    turn = turns[n]
    if not (reply := _reply(turns, n)):
        return []
    offers = acts.proposal(turn.said, turn.at_work)
    if n and any(map(acts.decides, turns[n - 1].said)) and acts.echoes(offers, turns[n - 1].said):
        return []
    return offers if acts.accepts(offers, reply) else []


def _proposed(turn: Turn, offers: Sequence[Sentence], earlier: list[Thread]) -> Thread:
    """An accepted proposal. It takes from `earlier` the problem that it answers."""
    thread = Thread("decided", turn.number)
    while earlier and not thread.pieces and earlier[-1].turn == turn.number - 1:
        if earlier[-1].standing == "decided" or _corrects(earlier[-1]):
            break
        thread.pieces = earlier.pop().pieces
    lead = max(offers, key=acts.firmness)
    at = offers.index(lead)
    for sentence in offers[:at]:
        if english.TROUBLE.within(sentence.text) or english.BECAUSE.within(sentence.text):
            thread.add(sentence, "background", by_user=False)
    thread.add(lead, "decision", by_user=False)
    for sentence in offers[at + 1 :]:
        thread.add(sentence, "sequel", by_user=False)
    thread.changes = english.REPLACING.within(lead.text)
    return thread


def _of_assistant(turn: Turn) -> list[Thread]:
    found: dict[int, Thread] = {}
    for sentence in turn.said:
        if acts.informs(sentence, turn.at_work):
            thread = found.setdefault(sentence.line, Thread("said", turn.number))
            text = prose.without(sentence.text, english.FILLER).rstrip(".:")
            thread.pieces.append(Piece(text, "", sentence.line, "sequel", by_user=False))
    return list(found.values())


def _of_user(turn: Turn, last: Thread | None, is_accepted: bool) -> list[Thread]:
    """`last` is the decision that was made just before, which this turn may add to."""
    answer = acts.answer_length(turn.said, is_accepted) if last else 0
    if last:
        for sentence in turn.said[:answer]:
            last.add(sentence, "answer")
    found: list[Thread] = []
    for sentence in _under_headings(turn.said[answer:]):
        decides = acts.decides(sentence, turn.at_work)
        if not found or _turns_away(sentence, found[-1], decides):
            found.append(Thread("stated", turn.number))
        thread = found[-1]
        thread.changes = thread.changes or english.CHANGING.within(sentence.text)
        if decides and thread.standing != "decided":
            thread.standing = "decided"
            thread.add(sentence, "decision")
        elif not sentence.asks or acts.is_concrete(sentence.text):
            thread.add(sentence, "sequel" if thread.standing == "decided" else "background")
    for thread in () if turn.at_work else found:
        _settle(thread)
    if last and found and found[0].standing == "stated" and not found[0].changes:
        first = turn.said[answer]
        if (answer and not acts.opens_topic(first)) or english.BECAUSE.opening(first.text):
            last.pieces += [replace(piece, role="sequel") for piece in found.pop(0).pieces]
    # At work, what settles nothing is the task, or was pasted for it.
    return [t for t in found if not turn.at_work or t.standing == "decided" or _corrects(t)]


def _corrects(thread: Thread) -> bool:
    return thread.changes and english.CORRECTING.within(thread.text)


def _under_headings(said: Sequence[Sentence]) -> Iterable[Sentence]:
    """A line that ends in a colon is one sentence with the first item under it."""
    heading = ""
    for sentence in said:
        if sentence.text.endswith(":"):
            heading = sentence.text
        elif heading:
            item = prose.without(sentence.text, english.RESOLVING)
            yield Sentence(f"{heading} {item}", sentence.line, heading)
            heading = ""
        else:
            yield sentence


def _turns_away(sentence: Sentence, thread: Thread, decides: bool) -> bool:
    is_decided = thread.standing == "decided"
    if sentence.listed:
        return decides and is_decided and acts.is_whole_decision(sentence)
    if thread.pieces and thread.pieces[-1].line != sentence.line:
        return not english.LABEL.opening(sentence.text) and not acts.assigns(sentence.text)
    if thread.changes and not is_decided:
        return sentence.asks
    if acts.opens_topic(sentence):
        return True
    is_another = decides and english.DECIDING.within(sentence.text)
    return is_decided and is_another and not thread.changes and not acts.assigns(sentence.text)


def _settle(thread: Thread) -> None:
    """What was given an owner was decided, whatever the words."""
    owners = [n for n, piece in enumerate(thread.pieces) if n and acts.assigns(piece.text)]
    if not owners or (thread.standing == "decided" and thread.lead is not thread.pieces[owners[0]]):
        return
    before = [piece for piece in thread.pieces[: owners[0]] if not piece.joint]
    lead = next((piece for piece in before if acts.is_concrete(piece.text)), before[-1])
    for piece in thread.pieces[thread.pieces.index(lead) :]:
        piece.role = "decision" if piece is lead else "sequel"
    thread.standing = "decided"
