"""Counts of the kinds of line in a log, in bounded memory."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import Generic, TypeVar

_KEPT = 1000  # kinds at each end of the log; a preview has room for a few dozen
_DIGITS = b"0123456789abcdef"

Label = TypeVar("Label")


@dataclass(slots=True)
class Kind(Generic[Label]):
    """The first line of a kind, and how often and how late the kind recurs."""

    label: Label
    number: int
    text: str
    last: int
    count: int = 1


class Tally(Generic[Label]):
    """If there are too many kinds, those that first appear in the middle are forgotten."""

    def __init__(self) -> None:
        self._kinds: dict[Hashable, Kind[Label]] = {}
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
        if len(self._kinds) == 3 * _KEPT:
            kinds = list(self._kinds.items())
            self._kinds = dict(kinds[:_KEPT] + kinds[-_KEPT:])
            self.complete = False
        self._kinds[key] = Kind(label, number, text, last=number)


def likeness(line: str) -> bytes:
    """Equal for lines that differ only in numbers and ids. Far quicker than `event_kind`."""
    return line.encode(errors="replace").translate(None, _DIGITS)
