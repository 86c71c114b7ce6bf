"""Which of a ranking's lines are worth the reader's tokens."""

from collections.abc import Container, Iterator

from ...storage.search import weights
from ...storage.search.ranked import Hit, Ranking
from ...storage.search.runs import Run
from .places import Place, Places
from .repeats import Repeats

_FUNCTIONS_IN_FULL = 2  # of the others, only the opening and the best line are shown
_BESIDE = [n for n in range(-weights.BESIDE_LINES, weights.BESIDE_LINES + 1) if n]


class Selection:
    """Leaves out repeats, stray neighbours, and more of a function than it takes to judge it."""

    def __init__(self, ranking: Ranking, places: Places) -> None:
        self._hits, self._places = ranking.hits(), places
        self.repeats = Repeats([item.text.decode() for item in ranking.sought])
        self._with_neighbours: set[tuple[Run, int]] = set()
        self._functions: dict[tuple[int, int], int] = {}

    def __iter__(self) -> Iterator[tuple[Hit, Place]]:
        for hit in self._hits:
            if hit.good and not (hit.matches or self._is_neighbour(hit)):
                continue
            # Once a log is known, most hits are repeats, and finding their place would be wasted.
            in_log = self.repeats.any
            if (in_log and self.repeats.absorb(hit)) or not hit.good:
                continue
            if not hit.matches:
                yield hit, Place()
                continue
            place = self._places.of(hit.run, hit.at)
            is_repeat = not (in_log or place.function) and self.repeats.absorb(hit)
            if not is_repeat and self._admit(hit, place):
                yield hit, place

    def count_repeats(self, files: Container[int]) -> None:
        """Reads the rest of the ranking, only for the repeats in these files."""
        for hit in self._hits:
            if hit.matches and hit.run.file.id in files:
                self.repeats.absorb(hit)

    def _is_neighbour(self, hit: Hit) -> bool:
        return any((hit.run, hit.at + n) in self._with_neighbours for n in _BESIDE)

    def _admit(self, hit: Hit, place: Place) -> bool:
        if place.function:
            key = (hit.run.file.id, place.function)
            is_new = key not in self._functions
            if self._functions.setdefault(key, len(self._functions)) >= _FUNCTIONS_IN_FULL:
                return is_new
        if not place.in_table:
            self._with_neighbours.add((hit.run, hit.at))
        return True
