"""Repeats of one log event, which a ranked search shows once, with their count."""

from collections import Counter

from ...storage.search.ranked import Hit, Run
from ..loglines.events import event_kind
from ..loglines.recognition import is_log

_JUDGED_LINES = 4  # on each side of a repeat: a file, such as a transcript, may be a log in parts


class Repeats:
    def __init__(self) -> None:
        self._counts: Counter[tuple[int, str]] = Counter()
        self._kinds: dict[tuple[int, int], str] = {}
        self._in_log: dict[tuple[Run, str], bool] = {}
        self.any = False

    def absorb(self, hit: Hit) -> bool:
        """Counts the hit, and returns whether an earlier one already stands for it."""
        run, index = hit.run, hit.index
        key = (run.file.id, kind := event_kind(run.lines[index]))
        if self._counts[key] and (run, kind) not in self._in_log:
            near = run.lines[max(0, index - _JUDGED_LINES) : index + _JUDGED_LINES + 1]
            self._in_log[run, kind] = is_log("\n".join(near), run.file.path)
        if self._in_log.get((run, kind)):
            self._counts[key] += hit.matches
            self.any = True
            return True
        self._counts[key] = self._counts[key] or 1
        self._kinds[run.file.id, run.first_line + index] = kind
        return False

    def times(self, file_id: int, number: int) -> int:
        return self._counts[file_id, self._kinds.get((file_id, number), "")]
