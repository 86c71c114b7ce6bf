"""Shares a budget among sections, and writes them out as Markdown."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field

from ...storage import tokens
from ...storage.text import encodable, printable
from . import wording

_ROW_TOKENS = 5  # the bullet and the citation
_NEARBY_LINES = 12  # one citation serves for what a reader would see on the same screen
_MISSES = 8  # after this many items that did not fit, the room is as good as full


@dataclass(frozen=True)
class Item:
    """A row of a section, or a piece of one."""

    text: str
    line: int
    row: Hashable = None
    """Items that share this are written as one row. One that is left out takes the later along."""
    place: tuple[int, ...] = ()
    """Where it stands among the items, if not by its line."""
    joint: str = "; "
    """What joins it to the piece before it."""


@dataclass(frozen=True)
class Section:
    title: str
    items: Sequence[Item]
    """Most wanted first."""
    share: float
    """Of the budget, before the sections after it get theirs."""
    limit: float = 1.0
    """Of the budget, when there is room to spare."""
    unread: int = 0
    """Rows that were never drafted because they could not have fitted."""


@dataclass
class _Filling:
    section: Section
    taken: dict[int, Item] = field(default_factory=dict[int, Item])
    spent: int = 0


def shortened(text: str, budget: int) -> str:
    """The text on one line, cut after a word if it is over the budget."""
    flat = printable(encodable(" ".join(text[: max(budget, 1) * 20].split())))
    if len(text) <= budget * 20 and tokens.fits(flat, budget):
        return flat
    start = tokens.clip(flat, budget - 1)
    words = start.rpartition(" ")[0]
    return (words if len(words) * 2 > len(start) else start) + wording.CUT


def fit(sections: Iterable[Section], budget: int, notice: str = "") -> str:
    """Each section gets its share in turn, and then what is left, in the same order."""
    fillings = [_Filling(section) for section in sections if section.items]
    room = budget - tokens.count(notice)
    order: list[tuple[_Filling, int]] = []
    for spare in (False, True):
        for filling in fillings:
            part = filling.section.limit if spare else filling.section.share
            free = room - sum(each.spent for each in fillings)
            allowed = min(int(budget * part), filling.spent + free)
            order += [(filling, index) for index in _take(filling, allowed)]
    while not tokens.fits(text := _render(fillings, notice), budget) and order:
        filling, index = order.pop()
        del filling.taken[index]
    return tokens.clip(text, budget)


def _take(filling: _Filling, allowed: int) -> list[int]:
    """Takes items until the section has spent what it is allowed, and gives their indexes."""
    opened = {_row(index, item) for index, item in filling.taken.items()}
    closed: set[Hashable] = set()
    added: list[int] = []
    for index, item in enumerate(filling.section.items):
        row = _row(index, item)
        if index in filling.taken or row in closed:
            continue
        cost = tokens.count((item.joint if row in opened else " ") + item.text)
        cost += 0 if row in opened else _ROW_TOKENS
        if not filling.taken:
            cost += tokens.count(wording.HEADING.format(title=filling.section.title)) + 1
        if filling.spent + cost <= allowed:
            filling.taken[index] = item
            filling.spent += cost
            opened.add(row)
            added.append(index)
        elif len(closed := closed | {row}) == _MISSES:
            break
    return added


def _row(index: int, item: Item) -> Hashable:
    return (None, index) if item.row is None else item.row


def _render(fillings: Sequence[_Filling], notice: str) -> str:
    out = [notice] if notice else []
    absent: list[str] = []
    for filling in fillings:
        section = filling.section
        rows: dict[Hashable, list[Item]] = {}
        for index, item in sorted(filling.taken.items(), key=lambda p: p[1].place or (p[1].line,)):
            rows.setdefault(_row(index, item), []).append(item)
        drafted = {_row(index, item) for index, item in enumerate(section.items)}
        rest = len(drafted) + section.unread - len(rows)
        if rows:
            heading = wording.HEADING_WITH_REST if rest else wording.HEADING
            out += [heading.format(title=section.title, count=rest), *map(_bullet, rows.values())]
        elif section.share:  # one that only fills spare room is not missed
            absent.append(f"{section.title} {rest}")
    if absent:
        out.append(wording.SECTIONS_LEFT_OUT.format(sections=", ".join(absent)))
    return "\n".join(out) or wording.NOTHING


def _bullet(pieces: Sequence[Item]) -> str:
    text = pieces[0].text
    for piece in pieces[1:]:
        text += (" " if text.endswith(("?", "!", "？")) else piece.joint) + piece.text
    cited: list[int] = []
    for line in sorted(piece.line for piece in pieces):
        if not cited or line > cited[-1] + _NEARBY_LINES:
            cited.append(line)
    lines = ", ".join(wording.LINE.format(number=line) for line in cited)
    # One line whatever the text holds, so that nothing stored can pose as a section or a row.
    return wording.ROW.format(text=printable(encodable(" ".join(text.split()))), lines=lines)
