"""Joins a change of mind to the decision that it changes, so that no old value stands alone.

Where the user names the old value as given up, the row reads "new (was old)". Where the link is
only likely, both stay, and the newer is marked.
"""

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass

from . import acts, english, information, prose, wording
from .threads import Piece, Thread

_SHARED_TOPICS = 0.4  # the rarity that a change must share with a decision to be about it
_SHARED_AROUND = 1.2  # or with its reasons
_RECALLED = 100  # threads that a change is compared with, which keeps the time linear
_LONGEST_ROW = 20  # pieces
_DATE = "date"  # the unit of any day of any month
_FIGURE_ALONE = 9  # telling words that it takes to name a subject and its old and new figures


@dataclass(frozen=True)
class _Figure:
    """A quantity, and where it stands."""

    thread: Thread
    piece: Piece
    match: re.Match[str]

    @property
    def unit(self) -> str:
        unit = (self.match["sign"] or self.match["unit"] or "").strip(" -").lower()
        if unit in english.MONTHS.split("|"):
            return _DATE
        return unit if english.MEASURE.opening(unit) else unit.removesuffix("s")

    def is_rival(self, other: "_Figure") -> bool:
        return self.unit == other.unit != "" and self.match[0].lower() != other.match[0].lower()

    def equals(self, other: "_Figure") -> bool:
        is_comparable = self.unit == other.unit or not (self.unit and other.unit)
        return is_comparable and information.number(self.match) == information.number(other.match)


def corrected(threads: Sequence[Thread]) -> list[Thread]:
    kept: list[Thread] = []
    outdated: list[tuple[str, bool]] = []
    for thread in threads:
        text = thread.text
        if thread.standing == "said" and english.CORRECTING.within(text):
            _restate(thread, kept)
        recalled = kept[-_RECALLED:] if thread.changes or _compares(thread) else []
        earlier = [t for t in recalled if t.standing != "said" and len(t.pieces) < _LONGEST_ROW]
        if earlier and (old := _amend_figure(thread, earlier) or _amend_choice(thread, earlier)):
            outdated.append((old, _is_given_up(old, text)))
        else:
            kept.append(thread)
    return [thread for thread in kept if not any(_dwells_on(thread, *old) for old in outdated)]


def _restate(finding: Thread, kept: list[Thread]) -> None:
    """The assistant corrects a figure of its own: the later finding takes the earlier's place."""
    earlier = (t for t in reversed(kept[-_RECALLED:]) if t.standing == "said")
    same = (old for t in earlier if _shared(finding, t) > _SHARED_TOPICS for old in _figures(t))
    for old, new in itertools.product(same, _figures(finding)[:1]):
        if old.is_rival(new) and len(_figures(old.thread)) == 1:
            amended = wording.CORRECTED.format(new=new.match[0], old=old.match[0])
            new.piece.text = new.piece.text.replace(new.match[0], amended, 1)
            kept.remove(old.thread)
            return


def _compares(thread: Thread) -> bool:
    """Two figures for one thing may be the old and the new, whatever words are around them."""
    figures = [figure for figure in _figures(thread) if figure.piece.by_user]
    return any(one.is_rival(other) for one, other in itertools.pairwise(figures))


def _dwells_on(thread: Thread, old: str, is_sure: bool) -> bool:
    """Whether it is passing talk of what no longer holds."""
    is_passing = thread.standing == "said" or (is_sure and thread.standing == "stated")
    return is_passing and _spelled_alike(old) in _spelled_alike(thread.text)


def _spelled_alike(text: str) -> str:
    return " ".join(english.NUMBERS.get(word, word) for word in ["", *text.lower().split()])


def _figures(thread: Thread) -> list[_Figure]:
    return [_Figure(thread, p, q) for p in thread.pieces for q in information.quantities(p.text)]


def _amend_figure(change: Thread, earlier: Sequence[Thread]) -> str:
    """Gives the old figure, if the change is of one."""
    given = _figures(change)
    olds = [figure for thread in reversed(earlier) for figure in _figures(thread)] if given else []
    dropped = [f for f in given if _is_given_up(f.match[0], change.text)]
    news = [figure for figure in given if figure not in dropped]
    named = [old for old in olds if any(map(old.equals, dropped))]
    alike = [old for old in olds if any(old.is_rival(new) for new in news)]
    alike += [old for old in olds if news[1:] and old.unit and any(map(old.equals, news))]
    if not news or not (named or alike):
        return ""
    old = max(named or alike, key=lambda figure: _shared(change, figure.thread))
    new = max(news, key=lambda figure: (old.is_rival(figure), not figure.equals(old)))
    measure = old.match[0] if _measures(old) else ""  # "days" is no subject, but "seats" is
    if named and (new.unit in (old.unit, "") or (_measures(old) and _measures(new))):
        _replace_figure(old, new)
    elif named or english.CORRECTING.within(change.text) or _shared(change, old.thread, measure):
        _append(old.thread, change, new.piece)
    else:
        return ""
    return old.match[0]


def _measures(figure: _Figure) -> bool:
    return figure.unit == _DATE or bool(english.MEASURE.opening(figure.unit))


def _replace_figure(old: _Figure, new: _Figure) -> None:
    was, text = old.match, old.piece.text
    value = new.match[0] if new.unit else (was["sign"] or "") + new.match[0] + (was["unit"] or "")
    amended = wording.CORRECTED.format(new=value, old=was[0])
    old.piece.text = text[: was.start()] + amended + text[was.end() :]
    old.piece.role = "decision"
    at = new.thread.pieces.index(new.piece)
    before = [p for p in new.thread.pieces[:at] if _explains(p) and was["number"] not in p.text]
    after = new.thread.pieces[at + 1 :]
    # A clause that says more than the new figure holds its reason.
    if information.substance(new.piece.text) > _FIGURE_ALONE:
        after.insert(0, new.piece)
    for piece in before + after:
        piece.role = "sequel"
    for piece in after[:1]:
        piece.joint = ""  # the clause that it hung on is gone
    old.thread.pieces += before + after
    old.thread.standing, old.thread.amended = "decided", True


def _explains(piece: Piece) -> bool:
    text = piece.text
    return not piece.joint and english.TROUBLE.within(text) and not english.CORRECTING.within(text)


def _amend_choice(change: Thread, earlier: Sequence[Thread]) -> str:
    """Gives the old choice, if the change is of one."""
    known = {topic for thread in earlier for topic in information.topics(thread.text)}
    new = max(change.pieces, key=lambda piece: _newness(piece, known))
    mentioned = {information.stem(word) for word in information.words(change.text)}
    olds = [
        (thread, name)
        for thread in reversed(earlier)
        for name in information.names(thread.lead.text)
        if information.stem(name) in mentioned and not _owns(name, thread)
    ]
    is_plain = english.REPLACING.within(change.text) or english.CORRECTING.within(change.text)
    if not is_plain and not (olds and any(_newness(new, known))):
        return ""
    for thread, name in olds:
        if _is_given_up(name, change.text):
            _replace_choice(thread, change, new)
            return name
    thread = olds[0][0] if olds else max(reversed(earlier), key=lambda t: _shared(change, t))
    if not olds and not _is_about(change, thread):
        return ""
    _append(thread, change, new)
    return olds[0][1] if olds else thread.lead.text


def _is_about(change: Thread, thread: Thread) -> bool:
    """Whether it takes up a word of the decision, or several of what was said around it."""
    of_lead = _shared(change, Thread("stated", 0, [thread.lead]))
    return of_lead > _SHARED_TOPICS or _shared(change, thread) > _SHARED_AROUND


def _newness(piece: Piece, known: set[bytes]) -> tuple[bool, bool, bool]:
    text = piece.text
    is_new = any(information.stem(name) not in known for name in information.names(text))
    is_choice = is_new and not acts.assigns(text)
    return is_choice, english.REPLACING.within(text), piece.role == "decision"


def _owns(name: str, thread: Thread) -> bool:
    text = english.lowered(thread.text).replace(english.lowered(name), english.PLACEHOLDER)
    return english.OWNER.within(text)


def _replace_choice(thread: Thread, change: Thread, new: Piece) -> None:
    """The old choice's reasons go with it. Its owner stays, unless another is named."""
    was = [prose.without(thread.lead.text, english.RESOLVING, english.PROPOSING)]
    if not any(acts.assigns(piece.text) for piece in change.pieces):
        was += [p.text for p in thread.pieces if p is not thread.lead and acts.assigns(p.text)]
    _lead_with(change, new)
    new.text = wording.REPLACED.format(new=new.text, old="; ".join(was))
    thread.pieces = change.pieces
    thread.standing, thread.amended = "decided", True


def _append(thread: Thread, change: Thread, new: Piece) -> None:
    start = _lead_with(change, new)
    change.pieces[start].text = wording.LATER.format(text=change.pieces[start].text)
    thread.lead.role = "decision"
    thread.pieces += change.pieces[start:] + change.pieces[:start]
    thread.standing, thread.amended = "decided", True


def _lead_with(change: Thread, new: Piece) -> int:
    """Makes the decision of `new` and the clauses that it depends on, and gives the first."""
    end = change.pieces.index(new)
    start = max(n for n, piece in enumerate(change.pieces[: end + 1]) if not (n and piece.joint))
    for n, piece in enumerate(change.pieces):
        piece.role = "background" if n < start else "decision" if n <= end else "sequel"
    return start


def _is_given_up(value: str, text: str) -> bool:
    marked = english.lowered(text).replace(english.lowered(value), english.PLACEHOLDER)
    return english.GIVING_UP.within(marked)


def _shared(one: Thread, other: Thread, besides: str = "") -> float:
    theirs = information.topics(other.text).keys() - information.topics(besides).keys()
    return sum(rarity for topic, rarity in information.topics(one.text).items() if topic in theirs)
