"""The reply to an exact or regex search: the true count, then the lines in file order."""

import itertools
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from ...storage import tokens
from ...storage.search import escapes
from ...storage.search.grep import Match
from ...storage.search.runs import Run
from ...storage.store import File, Store
from ...storage.text import one_line
from ..loglines.events import event_kind
from . import layout, wording
from .layout import Result
from .places import Places

_LINE_TOKENS = 120
_STRETCH_TOKENS = 60  # of a line that is longer than that
_KIND_WIDTH = 200
_KINDS_SHARE = 0.75  # of the budget
_MOST_LINES_SORTED_BY_KIND = 100_000
_FEWEST_ROW_TOKENS = 3
_LONGEST_DECORATION = 100_000  # characters of colour codes before a match


@dataclass
class Tally:
    matches: int = 0
    files: Counter[File] = field(default_factory=Counter[File])
    """The matching lines of each."""

    def count(self, matches: Iterable[Match]) -> Iterator[tuple[Match, bool]]:
        """Passes each match on, with whether it is the first of its line."""
        for file, in_file in itertools.groupby(matches, lambda match: match.file):
            lines = number = 0
            for match in in_file:
                self.matches += 1
                lines += match.number != number
                yield match, match.number != number
                number = match.number
            self.files[file] = lines

    @property
    def only_file(self) -> File | None:
        return next(iter(self.files)) if len(self.files) == 1 else None

    def heading(self, scope: str) -> str:
        where = self.only_file.address if self.only_file else scope
        return wording.count_heading(where, self.files.total(), self.matches, len(self.files))


def reply(
    store: Store, scope: str, matches: Iterable[Match], offset: int, budget: int
) -> str | None:
    """None if nothing matches."""
    tally = Tally()
    window: deque[Match] = deque(maxlen=-offset if offset < 0 else None)
    sample: list[tuple[int, bytes]] = []
    for n, (match, first_of_line) in enumerate(tally.count(matches)):
        if offset < 0 or offset <= n <= offset + budget // _FEWEST_ROW_TOKENS:
            window.append(match)
        if first_of_line and not offset and n < _MOST_LINES_SORTED_BY_KIND:
            sample.append((match.number, match.line[: _KIND_WIDTH * 3]))
    if not tally.matches:
        return None
    if not window:
        raise wording.PastTheEndError("offset", offset, "the matches", tally.matches - 1)
    offset = offset if offset >= 0 else tally.matches - len(window)

    rows = [tally.heading(scope)]
    room = budget - tokens.count(f"{rows[0]}\n{wording.next_search(tally.matches)}\n")
    places = Places(store)
    results, more = layout.fit(_results(window, places, room), room)
    if places.add_json_paths(results):
        noted, lost = layout.fit(results, room)
        results, more = noted or results[:1], more or lost
    if more and sample and (overview := _overview(tally, sample, int(room * _KINDS_SHARE))):
        rows += overview
        results = layout.fit(results, room - tokens.count("\n".join(overview)))[0]
    rows[0] += wording.HIDDEN if layout.hides(results) and budget > 2 * _LINE_TOKENS else ""
    while results or len(rows) > 1:
        left = offset + len(results) < tally.matches
        hint = [wording.next_search(offset + len(results))] if left else []
        text = "\n".join(rows + layout.render(results, tally.only_file) + hint)
        if tokens.fits(text, budget):
            return text
        (results or rows).pop()
    raise wording.NoRoomError


def _results(matches: Iterable[Match], places: Places, room: int) -> Iterator[Result]:
    for _, in_page in itertools.groupby(matches, lambda m: (m.file.id, m.page.first_line)):
        run = None
        for match in in_page:
            run = run or Run(match.file, match.page.first_line, match.page.text)
            index = match.number - run.first_line
            line = run.lines[index]
            context = places.of(run, index).rows if room > 2 * _LINE_TOKENS else ()
            place = _place_in(line, match)
            row = layout.if_it_fits(match.number, line, min(_LINE_TOKENS, room // 2))
            row = row or layout.around(match.number, line, place, min(_STRETCH_TOKENS, room // 3))
            yield Result(run.file, row, context, place)


def _place_in(line: str, match: Match) -> int:
    """Where the match starts in the stored line, in which decoration may come before it."""
    before = len(match.line[: match.start].decode(errors="ignore"))
    matched = match.line[match.start : match.end].decode(errors="ignore")
    if not line.startswith(matched, before):
        before = escapes.place_in(line, before)
    return max(before, line.find(matched, before, before + _LONGEST_DECORATION + len(matched)))


def _overview(tally: Tally, sample: Sequence[tuple[int, bytes]], room: int) -> list[str]:
    """Counts by kind where lines repeat, else by file where there are several."""
    kinds: Counter[str] = Counter()
    first_lines: dict[str, int] = {}
    for number, line in sample:
        kinds[kind := event_kind(line.decode(errors="ignore"))] += 1
        first_lines.setdefault(kind, number)
    if len(kinds) * 2 <= len(sample):
        title, total = wording.KINDS, len(kinds)
        located = first_lines if tally.only_file else {}
        counted = ((n, one_line(k, _KIND_WIDTH), located.get(k)) for k, n in kinds.most_common())
    elif len(tally.files) > 1:
        title, total, room = wording.FILES, 0, room // 3
        counted = ((n, file.address, None) for file, n in tally.files.most_common())
    else:
        return []
    rows, left = [title], tally.files.total()
    room -= tokens.count(f"{title}\n{wording.uncounted(total, left)}\n{wording.IN_ORDER}\n")
    for count, what, line in counted:
        if (room := room - tokens.count((row := wording.counted(count, what, line)) + "\n")) < 0:
            break
        rows.append(row)
        left -= count
    if len(rows) == 1:
        return []
    complete = total and len(sample) == tally.files.total()
    rest = [wording.uncounted(total - len(rows) + 1 if complete else 0, left)] if left else []
    return [*rows, *rest, wording.IN_ORDER]
