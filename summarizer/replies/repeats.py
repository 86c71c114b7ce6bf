"""Repeats of one log event, which a ranked search shows once, with their count."""

import re
from collections.abc import Hashable, Sequence

from ...storage.search.ranked import Hit
from ...storage.search.runs import Run
from ..loglines.events import event_kind
from ..loglines.recognition import is_log
from ..loglines.traces import cause_of

_JUDGED_LINES = 4  # on each side of a repeat: a file, such as a transcript, may be a log in parts


class Repeats:
    def __init__(self, sought: Sequence[str]) -> None:
        # A number that was asked for is no mere detail: lines with and without it differ.
        self._numbers = {text for text in sought if any(map(str.isdigit, text))}
        self._lines: dict[Hashable, list[int]] = {}
        self._keys: dict[tuple[int, int], Hashable] = {}
        self._in_log: dict[tuple[Run, Hashable], bool] = {}
        self.any = False

    def absorb(self, hit: Hit) -> bool:
        """Notes the hit, and returns whether an earlier one already stands for it."""
        run, index = hit.run, hit.at
        key, number = self._key(hit), run.first_line + index
        if key in self._lines and (run, key) not in self._in_log:
            near = run.lines[max(0, index - _JUDGED_LINES) : index + _JUDGED_LINES + 1]
            self._in_log[run, key] = is_log("\n".join(near), run.file.path)
        if self._in_log.get((run, key)):
            self._lines[key].append(number)
            self.any = True
            return True
        self._lines.setdefault(key, [])
        if hit.matches:
            self._keys[run.file.id, number] = key
        return False

    def of(self, file_id: int, number: int) -> list[int]:
        """The other matching lines that this one stands for."""
        return sorted(self._lines.get(self._keys.get((file_id, number)), []))

    def _key(self, hit: Hit) -> Hashable:
        lines, line = hit.run.lines, hit.run.lines[hit.at]
        cause = cause_of(lines, hit.at)
        numbers = frozenset(
            n for n in self._numbers if re.search(rf"(?i)(?<!\d){re.escape(n)}(?!\d)", line)
        )
        return (
            hit.run.file.id,
            hit.matches,
            event_kind(line),
            cause and event_kind(lines[cause]),
            numbers,
        )
