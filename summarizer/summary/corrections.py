"""Joins a change of mind to the decision that it changes, so that no old value stands alone."""

import re
from collections.abc import Sequence

from . import english, information, prose, wording
from .threads import Piece, Thread

_SHARED_TOPICS = 1.2  # the rarity that two threads must share to be about one thing


def corrected(threads: Sequence[Thread]) -> list[Thread]:
    standing: list[Thread] = []
    for thread in threads:
        earlier = [t for t in standing if t.standing != "said" and t.turn < thread.turn]
        if not (thread.by_user and thread.changes):
            standing.append(thread)
        elif _amend_quantity(thread, earlier, standing):
            continue
        elif not _amend_choice(thread, earlier, standing):
            standing.append(thread)
    return [thread for thread in standing if thread.pieces]


def _amend_quantity(change: Thread, earlier: Sequence[Thread], standing: list[Thread]) -> bool:
    given = [(p, q) for p in change.pieces for q in information.quantities(p.text)]
    about = information.topics(change.text) if given else {}
    pairs: list[tuple[bool, float, int, Thread, Piece, re.Match[str]]] = []
    for thread in earlier if given else ():
        for piece in thread.pieces:
            for old in information.quantities(piece.text):
                named = any(_same(old, q) for _, q in given)
                alike = any(
                    _unit(old) and _unit(old) == _unit(q) and not _same(old, q) for _, q in given
                )
                if (named and len(given) > 1) or alike:
                    shared = _shared(about, thread, old[0])
                    pairs.append((named, shared, thread.turn, thread, piece, old))
    if not pairs:
        return False
    named, shared, _, thread, piece, old = max(pairs, key=lambda pair: pair[:3])
    news = [(p, q) for p, q in given if not _same(old, q)]
    if not news or not (named or shared or len(pairs) == 1):
        return False
    source, new = max(news, key=lambda pair: _unit(pair[1]) == _unit(old))
    is_sure = named and (len(news) == 1 or _unit(new) == _unit(old))
    if is_sure and (_unit(new) == _unit(old) or not _unit(new) or _is_measure(old)):
        value = new[0] if _unit(new) else (old["sign"] or "") + new[0] + (old["unit"] or "")
        amended = wording.CORRECTED.format(new=value, old=old[0])
        piece.text = piece.text[: old.start()] + amended + piece.text[old.end() :]
        piece.role = "decision"
        reasons = change.pieces[change.pieces.index(source) + 1 :]
        thread.pieces += [
            Piece(p.text, p.joint if n else "", p.line, "sequel", p.opens or not n)
            for n, p in enumerate(reasons)
        ]
    else:
        _append(thread, change, source)
    thread.standing, thread.changes = "decided", True
    _forget(old[0], thread, [t for t in standing if t.standing == "said"])
    return True


def _is_measure(quantity: re.Match[str]) -> bool:
    return bool(english.MEASURE.opening(_unit(quantity)))


def _same(one: re.Match[str], other: re.Match[str]) -> bool:
    units = {_unit(one), _unit(other)} - {""}
    return one["number"].lower() == other["number"].lower() and len(units) < 2


def _unit(quantity: re.Match[str]) -> str:
    return quantity["sign"] or (quantity["unit"] or "").strip(" -").lower().removesuffix("s")


def _shared(about: dict[bytes, float], thread: Thread, besides: str = "") -> float:
    theirs = information.topics(thread.text).keys() - information.topics(besides).keys()
    return sum(rarity for topic, rarity in about.items() if topic in theirs)


def _amend_choice(change: Thread, earlier: Sequence[Thread], standing: list[Thread]) -> bool:
    names = {information.stem(name): name for name in information.names(f". {change.text}")}
    about = information.topics(change.text)
    known = {topic for thread in earlier for topic in information.topics(thread.text)}
    news = [
        p
        for p in change.pieces
        if any(information.stem(n) not in known for n in information.names(p.text))
    ]
    if not earlier or not change.pieces:
        return False
    for thread in reversed(earlier):
        olds = [n for n in information.names(thread.lead.text) if information.stem(n) in names]
        olds = [name for name in olds if _is_given_up(name, change.text)]
        if olds:
            was = prose.without(thread.lead.text, english.RESOLVING, english.PROPOSING)
            lead = news[0] if news else change.lead
            for piece in change.pieces:
                piece.role = "decision" if piece is lead else "sequel"
            lead.text = wording.REPLACED.format(new=lead.text, old=was)
            thread.pieces = change.pieces
            thread.standing, thread.changes = "decided", True
            _forget(olds[0], thread, [t for t in standing if t.standing != "decided"])
            return True
    thread = max(reversed(earlier), key=lambda t: _shared(about, t))
    if not news or _shared(about, thread) < _SHARED_TOPICS:
        return False
    _append(thread, change, news[0])
    thread.standing, thread.changes = "decided", True
    return True


def _is_given_up(name: str, text: str) -> bool:
    marked = english.lowered(text).replace(english.lowered(name), "it_")
    return bool(english.GIVING_UP.pattern.search(marked))


def _append(thread: Thread, change: Thread, newer: Piece) -> None:
    """Keeps both, and marks the newer."""
    start = max(
        n
        for n, p in enumerate(change.pieces[: change.pieces.index(newer) + 1])
        if not n or not p.joint
    )
    for piece in change.pieces:
        piece.role = "decision" if piece is newer else "sequel"
    opening = change.pieces[start]
    opening.text = wording.LATER.format(text=opening.text)
    opening.opens = True
    thread.pieces += change.pieces[start:] + change.pieces[:start]


def _forget(old: str, kept: Thread, threads: Sequence[Thread]) -> None:
    """Drops passing talk of a value that no longer holds."""
    for thread in threads:
        if thread is not kept and old.lower() in thread.text.lower():
            thread.pieces = []
