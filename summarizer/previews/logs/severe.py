"""The distinct severe events in a service's log, with their counts."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, replace

from ...loglines.events import VARIES, codes_in, event_kind
from . import levels, roles
from .levels import Level
from .lines import Lines
from .patterns import chooser
from .roles import Role
from .tally import Tally, likeness

_LEVELS = (Level.FATAL, Level.ERROR, Level.WARNING)
_VARIANTS = 3  # different words in one place of a message make it a variable, such as a user name
_FIXED_WORDS = 5  # in shorter messages, one word is the meaning
_WORDS = 30  # that are compared
_INCIDENTAL = re.compile(
    r"(?<=[A-Z] ) *\[[^\[\]]*\](?= )"  # a thread's name, after the level
    r"|(?:/[\w.#~-]+){3,}"  # a file's path
    r'| "[^"]*" "[^"]*"$'  # an access log's referrer and browser
)


@dataclass(frozen=True)
class Event:
    """The first line of a kind. Its message opens at `column`, after the time and the host."""

    level: Level
    number: int
    text: str
    column: int
    count: int
    last: int


def events_in(lines: Lines, *, has_levels: bool) -> tuple[list[Event], bool]:
    """The events in file order, and whether they are all. A line's stated level is believed."""
    unstated = (Role.ERROR,) if has_levels else (Role.ERROR, Role.TROUBLE)
    patterns = (*map(levels.pattern_for, _LEVELS), roles.pattern_for(*unstated))
    # The label keeps one fatal line from being forgotten among thousands of different errors.
    gravest_mention = chooser(patterns[:-1])
    tally = Tally[int | None]()
    for number, text in lines.matching("|".join(patterns)):
        if not tally.recount(key := likeness(text), number):
            tally.add(key, gravest_mention(text), number, text)
    events: list[Event] = []
    for kind in tally:
        level, column = _judged(kind.text, has_levels=has_levels)
        if level in _LEVELS:
            events.append(Event(level, kind.number, kind.text, column, kind.count, kind.last))
    return _merged(events), tally.complete


def _judged(text: str, *, has_levels: bool) -> tuple[Level, int]:
    stated = levels.level_of(text)
    if stated and has_levels:
        return stated
    time = levels.TIME.search(text)
    column = time.end() if time else 0
    if stated:
        return stated[0], column
    role = roles.role_of(text)
    if role is Role.ERROR and not text.startswith(("Traceback ", " ", "\t")):
        return Level.ERROR, column
    return Level.WARNING if role is Role.TROUBLE and time else Level.ROUTINE, column


def _merged(events: list[Event]) -> list[Event]:
    words = {
        e.number: tuple(_INCIDENTAL.sub(VARIES, event_kind(e.text[e.column :])).split()[:_WORDS])
        for e in events
    }
    codes = {event.number: codes_in(event.text) for event in events}
    events = _joined(events, lambda e: (words[e.number], codes[e.number]), least=2)
    for place in range(max(map(len, words.values()), default=0)):

        def others(event: Event, place: int = place) -> Hashable:
            message = words[event.number]
            if len(message) < _FIXED_WORDS or place >= len(message):
                return event.number
            return message[:place], message[place + 1 :], codes[event.number]

        events = _joined(events, others, least=_VARIANTS)
    return sorted(events, key=lambda event: event.number)


def _joined(events: Iterable[Event], key: Callable[[Event], Hashable], least: int) -> list[Event]:
    """Makes one event of each `least` or more that have the same level and key."""
    groups: dict[Hashable, list[Event]] = defaultdict(list)
    for event in events:
        groups[event.level, key(event)].append(event)
    joined: list[Event] = []
    for group in groups.values():
        if len(group) < least:
            joined += group
        else:
            first = min(group, key=lambda event: event.number)
            count, last = sum(e.count for e in group), max(e.last for e in group)
            joined.append(replace(first, count=count, last=last))
    return joined
