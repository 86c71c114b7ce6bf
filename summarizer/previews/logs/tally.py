"""Counts of the kinds of line in a log, in bounded memory."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import Generic, TypeVar

from ...loglines.events import codes_in

_ROOM = 1000  # new kinds, after which some are forgotten
_KEPT = 50  # a preview has room for a few dozen
_VARYING = b"0123456789abcdef \t"

Label = TypeVar("Label", bound=Hashable)


@dataclass(slots=True, eq=False)
class Kind(Generic[Label]):
    """The first line of a kind, and how often and how late the kind recurs."""

    label: Label
    number: int
    text: str
    last: int
    count: int = 1


class Tally(Generic[Label]):
    """Of too many kinds it keeps, for each label, the first, the last and the commonest."""

    def __init__(self) -> None:
        self._kinds: dict[Hashable, Kind[Label]] = {}
        self._limit = _ROOM
        self.complete = True

    def __iter__(self) -> Iterator[Kind[Label]]:
        return iter(self._kinds.values())

    def recount(self, key: Hashable, number: int) -> bool:
        """Counts one more line of the kind, if it is known."""
        if kind := self._kinds.get(key):
            kind.count += number > kind.last
            kind.last = number
        return kind is not None

    def add(self, key: Hashable, label: Label, number: int, text: str) -> None:
        if self.recount(key, number):
            return
        if len(self._kinds) == self._limit:
            self._forget()
        self._kinds[key] = Kind(label, number, text, last=number)

    def _forget(self) -> None:
        kept: set[Kind[Label]] = set()
        for label in {kind.label for kind in self}:
            kinds = [kind for kind in self if kind.label == label]
            commonest = sorted(kinds, key=lambda kind: -kind.count)
            kept.update(kinds[:_KEPT], kinds[-_KEPT:], commonest[:_KEPT])
        self._kinds = {key: kind for key, kind in self._kinds.items() if kind in kept}
        self._limit = len(kept) + _ROOM
        self.complete = False


def likeness(line: str) -> Hashable:
    """Equal for lines that differ in numbers, ids and spacing. Far quicker than `event_kind`."""
    return line.encode(errors="replace").translate(None, _VARYING), codes_in(line)
