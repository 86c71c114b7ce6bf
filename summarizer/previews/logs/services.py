"""The preview of a service's log: each distinct severe event once, with its count."""

import functools
import itertools
from collections import Counter
from collections.abc import Iterator

from ....storage import tokens
from ..excerpt import GAP
from . import levels, wording
from .context import Context
from .levels import Level
from .lines import Lines
from .roles import Role, pattern_for, role_of
from .rows import Row, fitting, rendered, row
from .severe import Event, events_in

_SAMPLE = 40  # lines
_MOST = 0.5
_CLOSING = 20  # lines at the end, among which a run gives its verdict
_SHOWN = 40  # more events than a preview can hold
_BRIEF = 180  # characters
_TRACES = 5  # events whose stack traces are looked into
_TRACE_REACH = 60  # lines


def preview(lines: Lines, budget: int) -> str | None:
    """None for the output of a build or test run."""
    sample = _records(lines)
    has_times = sum(bool(levels.TIME.search(line)) for line in sample) > _MOST * len(sample)
    has_levels = sum(bool(levels.level_of(line)) for line in sample) > _MOST * len(sample)
    if not (has_times or has_levels) or _is_run(lines):
        return None
    events, complete = events_in(lines, has_levels=has_levels)
    heading = functools.partial(_heading, events, has_levels=has_levels, complete=complete)
    room = budget - tokens.count(heading(shown=0)) - 1
    best = _ranked(events)[:_SHOWN]
    rows = fitting(_wanted(lines, best, brief=False), lines.total, room)
    # Times and hosts are the first thing to give up when there are more events than room.
    if any(event.number not in rows for event in best):
        rows = fitting(_wanted(lines, best, brief=True), lines.total, room)
    return rendered(rows, lines.total, budget, heading(shown=sum(e.number in rows for e in best)))


def _records(lines: Lines) -> list[str]:
    """Lines from both ends and between, without those that only continue a record."""
    spread = range(1, lines.total + 1, max(1, lines.total // _SAMPLE))
    return [line for line in map(lines.__getitem__, spread) if line[:1].strip()]


def _is_run(lines: Lines) -> bool:
    for number in range(max(1, lines.total - _CLOSING), lines.total + 1):
        line = lines[number]
        if role_of(line) in (Role.FAILED, Role.PASSED):
            # A service may report "3 failed" of its own jobs, in a record like any other.
            is_record = levels.TIME.search(line) and levels.level_of(line)
            if not is_record or "BUILD " in line:
                return True
    return lines.occurs_near_an_end(pattern_for(Role.STEP, Role.EXIT))


def _heading(events: list[Event], *, shown: int, has_levels: bool, complete: bool) -> str:
    if not events:
        return wording.NO_SEVERE_LINES if has_levels else ""
    counts = Counter[Level]()
    for event in events:
        if has_levels and levels.level_of(event.text):
            counts[event.level] += event.count
    return wording.severe_lines(counts, len(events), shown, complete=complete)


def _ranked(events: list[Event]) -> list[Event]:
    """The gravest and commonest first, but the latest grave one too: it may be why the log ends."""
    ranked = sorted(events, key=lambda event: (-event.level, -event.count))
    grave = [event for event in events if event.level >= Level.ERROR]
    if grave and (latest := max(grave, key=lambda event: event.last)) in ranked[2:]:
        ranked.remove(latest)
        ranked.insert(2, latest)
    return ranked


def _wanted(lines: Lines, events: list[Event], *, brief: bool) -> Iterator[Row]:
    context = Context(lines)
    grave = [event for event in events if event.level >= Level.ERROR]
    yield from (_row(event, brief=brief) for event in grave)
    for event in grave[:_TRACES]:
        for number in _own_frame(context, event.number, lines.total):
            yield number, row(context.text(number))
    yield from (_row(event, brief=brief) for event in events if event.level < Level.ERROR)
    ends = (lines.total, 1) if events else (lines.total, 1, lines.total - 1, 2, lines.total - 2, 3)
    yield from ((n, row(lines[n])) for n in ends if 1 <= n <= lines.total)


def _row(event: Event, *, brief: bool) -> Row:
    if not brief:
        return event.number, row(event.text, event.count)
    message = GAP * bool(event.column) + event.text[event.column :]
    return event.number, row(message, event.count, _BRIEF)


def _own_frame(context: Context, number: int, total: int) -> Iterator[int]:
    """The innermost frame of the user's code: Python lists it before the error, others after."""
    below = range(number + 1, min(total, number + _TRACE_REACH) + 1)
    above = range(number - 1, max(0, number - _TRACE_REACH), -1)
    for numbers, is_python in ((below, False), (above, True)):
        trace = itertools.takewhile(lambda n: context.text(n)[:1].isspace(), numbers)
        own = (n for n in trace if role_of(context.text(n)) is Role.FRAME)
        framed = (n for n in own if context.text(n).startswith('  File "') == is_python)
        yield from itertools.islice(framed, 1)
