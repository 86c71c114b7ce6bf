"""The reply to a ranked search: the best lines, each with what it needs to be used."""

import itertools
from collections.abc import Iterator

from ...storage import tokens
from ...storage.search import stretches
from ...storage.search.ranked import Hit, Ranking
from ...storage.store import Store
from . import layout, wording
from .layout import Result
from .places import Place, Places
from .selection import Selection

# The best line may take this share of the budget. It falls with a power of the rank, to the least.
_BEST_LINE_SHARE = 0.45
_FALL = 1.25
_LEAST_LINE_TOKENS = 70
# Of later long lines the start is shown, if it has a match: it says who speaks, and of what.
_SHOWN_AT_THEIR_BEST = 2
_STRETCHES_OF_A_HUGE_LINE = 8
_HUGE_LINE_STRETCH_TOKENS = 90
_HEADING_TOKENS = 14  # with a short path; a longer one pushes out the last result


def choose(
    store: Store, ranking: Ranking, offset: int, room: int
) -> tuple[list[Result], int | None]:
    """The results that fill the room, and the offset of the next, if there is one."""
    selection = Selection(ranking, places := Places(store))
    hits, repeats = iter(selection), selection.repeats
    if offset < 0:
        hits = iter(every := list(hits))
        offset = max(0, len(every) + offset)
    if (skipped := sum(1 for _ in itertools.islice(hits, offset))) and skipped < offset:
        raise wording.PastTheEndError("offset", offset, "the results", skipped - 1)
    results, more = layout.fit(_results(hits, ranking, room), room)
    if repeats.any:
        selection.count_repeats({result.file.id for result in results})
        for result in results:
            if others := repeats.of(result.file.id, result.row.number):
                result.notes.append(wording.repeats(others, ranking.complete))
    if places.add_json_paths(results) or repeats.any:
        noted, lost = layout.fit(results, room)
        results, more = (noted, more or lost) if noted else ([_bare(r) for r in results], more)
    taken = len({(result.file.id, result.row.number) for result in results})
    return results, offset + taken if more else None


def _bare(result: Result) -> Result:
    return Result(result.file, result.row, result.context)


def _results(hits: Iterator[tuple[Hit, Place]], ranking: Ranking, room: int) -> Iterator[Result]:
    for rank, (hit, place) in enumerate(hits, 1):
        run = hit.run
        number, line = run.first_line + hit.at, run.lines[hit.at]
        around = (*place.rows, *place.after) if room > 2 * _LEAST_LINE_TOKENS else ()
        context = [row for row in around if row.number != number]
        allowed = max(
            int(room * _BEST_LINE_SHARE / rank**_FALL), min(_LEAST_LINE_TOKENS, room // 3)
        )
        if row := layout.if_it_fits(number, line, allowed):
            yield Result(run.file, row, context, matches=hit.matches)
            continue
        huge = not tokens.fits(line, 2 * room)
        allowed = min(allowed, _HUGE_LINE_STRETCH_TOKENS) if huge else allowed
        width, most = len(tokens.clip(line, allowed)), _STRETCHES_OF_A_HUGE_LINE if huge else 1
        if hit.related_at is not None or not hit.matches:
            columns = [hit.related_at or 0]
        elif (
            rank > _SHOWN_AT_THEIR_BEST
            and not huge
            and stretches.holds_a_match(line[:width], ranking.sought)
        ):
            columns = [0]
        else:
            columns = stretches.best(line, ranking.sought, width, most)
        for column in columns:
            yield Result(run.file, layout.around(number, line, column, allowed), context, column)


def reply(store: Store, ranking: Ranking, offset: int, budget: int) -> str | None:
    """None if nothing matches."""
    remarks = wording.corrections(ranking.corrected) + wording.absent(ranking.absent)
    remarks += wording.meaning_covers(ranking.meaning_share)
    if not tokens.fits(remarks, budget // 5):
        remarks = ""
    room = budget - tokens.count(remarks + wording.next_search(offset + budget)) - _HEADING_TOKENS
    results, following = choose(store, ranking, offset, room)
    if not results and following is None:
        return None
    while results:
        best = results[0]
        heading = wording.best_heading(best.file.address, best.row.number) + remarks
        rows = [heading + (wording.HIDDEN if layout.hides(results) else "")]
        rows += layout.render(results, best.file)
        if following is not None:
            rows.append(wording.next_search(following))
        if tokens.fits(text := "\n".join(rows), budget):
            return text
        results.pop()
        following = offset + len({(result.file.id, result.row.number) for result in results})
    raise wording.NoRoomError
