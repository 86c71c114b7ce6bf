"""Sorts a conversation into threads: one subject each, with its decision, owner and reasons.

A decision is made in one of two ways. The user states it, and what follows is its reason. Or the
user tells of a problem, the assistant proposes something, and the user's next words accept it.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from ..messages import Cited
from . import english, information, prose
from .layout import Item

Role = Literal["decision", "answer", "background", "sequel"]
Standing = Literal["decided", "stated", "said"]

_USER_REACH, _ASSISTANT_REACH = 3000, 1800  # characters of one message that are read
_GLANCE = 500  # characters of a message that show whether it is worth reading
_REPLY_SENTENCES = 3  # an assent and its owner come within these
_SHORT = 8  # words; an assent or an owner takes no more

_FACT = re.compile(r" ([A-Z]\w+|\W?\d+ ?\w*)")


@dataclass
class Piece:
    """A clause, and its part in a thread."""

    text: str
    joint: str
    line: int
    role: Role
    opens: bool
    """It is the first of its sentence."""


@dataclass(eq=False)
class Thread:
    standing: Standing
    """Decided, only stated by the user, or only said by the assistant."""
    turn: int
    by_user: bool = True
    pieces: list[Piece] = field(default_factory=list[Piece])
    changes: bool = False
    """It is worded as a change of mind."""

    @property
    def text(self) -> str:
        return ". ".join(piece.text for piece in self.pieces)

    @property
    def lead(self) -> Piece:
        return next((p for p in self.pieces if p.role == "decision"), self.pieces[0])

    def add(self, sentence: prose.Sentence, role: Role) -> None:
        for n, clause in enumerate(prose.clauses(sentence.text)):
            self.pieces.append(Piece(clause.text, clause.joint, sentence.line, role, not n))


def threads(
    entries: Sequence[Cited], shown: Sequence[Item], reach: int
) -> tuple[list[Thread], int]:
    """The threads in about `reach` characters, and how many of the user's turns were not read."""
    turns = [c for c in entries if c.entry.kind in ("user", "assistant") and c.entry.text.strip()]
    chosen = _worth_reading(turns, reach)
    known = "\n".join(item.text for item in shown)
    said = {n: _unsaid(turns[n], known) for n in chosen}
    found: list[Thread] = []
    proposal: Thread | None = None
    for n in chosen:
        if turns[n].entry.kind == "user":
            found += _of_user(said[n], n, proposal)
            proposal = None
        elif n + 1 in said and turns[n + 1].entry.kind == "user" and _accepts(said[n], said[n + 1]):
            proposal = _proposed(said[n], n, found)
            found.append(proposal)
        else:
            found += _of_assistant(said[n], n)
    unread = sum(turn.entry.kind == "user" for n, turn in enumerate(turns) if n not in said)
    return [thread for thread in found if thread.pieces], unread


def _worth_reading(turns: Sequence[Cited], reach: int) -> list[int]:
    """All, or else the turns that bring most new names and numbers, with those around them."""
    sizes = [min(len(turn.entry.text), _reach(turn)) for turn in turns]
    if sum(sizes) <= reach:
        return list(range(len(turns)))
    seen: set[str] = set()
    worth: list[float] = []
    for turn in turns:
        start = turn.entry.text[:_GLANCE]
        facts = set(_FACT.findall(start)) - seen
        seen |= facts
        cued = facts and turn.entry.kind == "user" and english.SETTLING.within(start)
        worth.append(min(len(facts), _REPLY_SENTENCES) + (_SHORT if cued else 0))
    chosen: set[int] = set()
    for n in sorted(range(len(turns)), key=lambda n: (-worth[n], min(n, len(turns) - n))):
        around = set(range(max(0, n - 1), min(n + 2, len(turns)))) - chosen
        chosen |= around
        if (reach := reach - sum(sizes[m] for m in around)) < 0:
            break
    return sorted(chosen)


def _reach(turn: Cited) -> int:
    return _USER_REACH if turn.entry.kind == "user" else _ASSISTANT_REACH


def _unsaid(turn: Cited, known: str) -> list[prose.Sentence]:
    """Its whole sentences, but for those that the summary already holds."""
    said = prose.sentences(turn, _reach(turn))
    whole = said[:-1] if len(turn.entry.text) > _reach(turn) else said
    return [s for s in whole if s.text.count(" ") < 3 or s.text not in known]


def _accepts(offer: Sequence[prose.Sentence], reply: Sequence[prose.Sentence]) -> bool:
    statements = [sentence.text for sentence in offer if not sentence.asks]
    if not reply or not any(
        _is_concrete(text) or english.DECIDING.within(text) for text in statements
    ):
        return False
    first = reply[0].text
    start = " ".join(first.split()[:_SHORT])
    if english.DISSENT.within(start) or (reply[0].asks and not english.ASSENT.opening(start)):
        return False
    return english.ASSENT.within(start) or any(_assigns(s) for s in reply[:2])


def _is_concrete(text: str) -> bool:
    return bool(information.names(text) or information.quantities(text))


def _assigns(sentence: prose.Sentence) -> bool:
    """Whether it gives someone what was just spoken of."""
    text = sentence.text
    return not sentence.asks and english.ASSIGNING.within(text) and bool(information.names(text))


def _proposed(said: Sequence[prose.Sentence], turn: int, earlier: list[Thread]) -> Thread:
    thread = Thread("decided", turn, by_user=False)
    while (
        earlier
        and earlier[-1].turn >= turn - 2 + (bool(thread.pieces))
        and earlier[-1].standing != "decided"
    ):
        before = earlier.pop()
        if before.by_user:
            thread.pieces = before.pieces
            break
    for piece in thread.pieces:
        piece.role = "background"
    offers = [s for s in said if not s.asks or english.OFFERING.opening(s.text)]
    offers = [s for s in offers if not s.text.endswith(":")]
    lead = max(offers, key=_firmness, default=None)
    role: Role = "background"
    for sentence in offers:
        thread.add(sentence, "decision" if sentence is lead else role)
        role = "sequel" if sentence is lead else role
    return thread


def _firmness(sentence: prose.Sentence) -> int:
    text = sentence.text
    cued = english.DECIDING.within(text) or english.OFFERING.opening(text)
    return 2 * bool(cued) + bool(information.names(text)) + bool(information.quantities(text))


def _of_assistant(said: Sequence[prose.Sentence], turn: int) -> list[Thread]:
    found: list[Thread] = []
    for sentence in said:
        if not sentence.asks and not sentence.text.endswith(":"):
            if not found or found[-1].pieces[-1:] and found[-1].pieces[-1].line != sentence.line:
                found.append(Thread("said", turn, by_user=False))
            found[-1].add(sentence, "sequel")
    return found


def _of_user(said: Sequence[prose.Sentence], turn: int, proposal: Thread | None) -> list[Thread]:
    answer = _answer(said) if proposal else 0
    if proposal:
        for sentence in said[:answer]:
            proposal.add(sentence, "answer")
    found: list[Thread] = []
    thread: Thread | None = None
    for sentence in said[answer:]:
        text = sentence.text
        decides = _decides(sentence)
        if not thread or _turns_away(sentence, thread, decides):
            thread = Thread("stated", turn)
            found.append(thread)
        thread.changes = thread.changes or english.CHANGING.within(text)
        if decides and thread.standing != "decided":
            thread.standing = "decided"
            thread.add(sentence, "decision")
        elif not sentence.asks or _is_concrete(text):
            thread.add(sentence, "sequel" if thread.standing == "decided" else "background")
    return found


def _answer(said: Sequence[prose.Sentence]) -> int:
    """How many sentences at the start of a reply belong to the proposal that it accepts."""
    length = 0
    for n, sentence in enumerate(said[:_REPLY_SENTENCES]):
        bare = prose.without(sentence.text, english.FILLER)
        if n and (sentence.asks or english.NEW_TOPIC.opening(sentence.text)):
            break
        if _assigns(sentence) or (information.names(bare) and bare.count(" ") < 3):
            return n + 1
        if information.quantities(bare) or information.names(bare):
            break
        if not n or english.ASSENT.within(sentence.text):
            length = n + 1
    return length


def _decides(sentence: prose.Sentence) -> bool:
    text = sentence.text
    if sentence.asks or text.endswith(":") or english.UNDECIDED.within(text):
        return False
    bare = prose.without(text, english.FILLER)
    if english.DECIDING.within(bare):
        return _is_concrete(bare) or len(information.topics(bare)) > 2
    return _is_concrete(bare) and english.OWNING.within(bare) and not english.TROUBLE.within(bare)


def _turns_away(sentence: prose.Sentence, thread: Thread, decides: bool) -> bool:
    text = sentence.text
    if sentence.listed:
        return False
    if sentence.asks or text.endswith(":") or english.NEW_TOPIC.opening(text):
        return not (thread.changes and thread.standing != "decided")
    if thread.pieces and thread.pieces[-1].line != sentence.line:
        return True
    return (
        decides
        and thread.standing == "decided"
        and not _assigns(sentence)
        and not thread.changes
        and bool(english.DECIDING.within(text))
    )
