"""How severe a line of a service's log is, in the ways that logging libraries write it."""

import enum
import functools
import re

from .patterns import chooser


class Level(enum.IntEnum):
    ROUTINE = 0
    WARNING = 1
    ERROR = 2
    FATAL = 3


# Each level's words, its letters (logcat, glog, Ruby) and its number (pino, bunyan).
_SPELLINGS = {
    Level.ROUTINE: ("TRACE|DEBUG|INFO|NOTICE|FINE|VERBOSE|LOG|INF|DBG", "[VDI]", "[123]0"),
    Level.WARNING: ("WARNING|WARN|WRN", "W", "40"),
    Level.ERROR: ("ERROR|ERRO|ERR|SEVERE", "E", "50"),
    Level.FATAL: ("FATAL|CRITICAL|CRIT|EMERG|ALERT|PANIC|FTL", "F", "60"),
}
_FIELDS = ("level", "lvl", "severity")
_STATUSES = {Level.ROUTINE: "[123]", Level.WARNING: "4", Level.ERROR: "5"}
TIME = re.compile(r"\d\d:\d\d:\d\d\S* ?")
_HEADER = 300  # characters within which a line states its level


def pattern_for(*levels: Level) -> str:
    """For `re` and re2 alike."""
    spellings = zip(*(_SPELLINGS[level] for level in levels), strict=True)
    words, letters, number = map("|".join, spellings)
    statuses = "|".join(_STATUSES[level] for level in levels if level in _STATUSES)
    forms = [
        rf"\b(?:{words})\b",
        rf"[\[<](?:\w+:)?(?i:{words})[\]>]",
        rf"(?:{'|'.join(_FIELDS)})\"?[=:] ?\"?(?:(?i:{words})|{number})\b",
        rf"(?:^|\d[Z,\]]?\s+)(?:{words.lower()}|{words.title()})(?::|\t|  )",
        rf"\d (?:{letters})[ /][\w.-]+ *[:(]|^(?:{letters})(?:/\w|\d{{4}} \d\d:)",
    ]
    if statuses:
        forms.append(rf"\"[A-Z]+ \S+ HTTP/[\d.]+\" (?:{statuses})\d\d\b")
    return "|".join(forms)


def level_of(line: str) -> tuple[Level, int] | None:
    """The first level that the line states, and the column from which its message can be read."""
    any_level, each_level = _patterns()
    found = any_level.search(line, 0, _HEADER)
    if not found:
        return None
    level = Level(chooser(each_level)(found[0]) or Level.ROUTINE)
    if found[0].startswith(_FIELDS):  # fields come in any order: the message may be before it
        return level, 0
    if found[0][0].isdigit():  # the end of the time
        return level, found.end() - len(found[0].split(None, 1)[1])
    return level, line.rfind(" ", 0, found.start()) + 1


@functools.cache
def _patterns() -> tuple[re.Pattern[str], tuple[str, ...]]:
    return re.compile(pattern_for(*Level), re.ASCII), tuple(map(pattern_for, Level))
