"""The records that stand out among many: failures first, then what is merely rare."""

import enum
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from ..query.notation import Json, Path


class Severity(enum.IntEnum):
    NONE = 0
    RARE = 1
    WARNING = 2
    ERROR = 3
    FATAL = 4


_WORDS = {
    Severity.FATAL: "fatal|critical|crit|panic|emergency|emerg|alert",
    Severity.ERROR: "err|error|errored|severe|exception|fail|failed|failure|failing|crashed|broken"
    "|timeout|timed.?out|unhealthy",
    Severity.WARNING: "warn|warning|denied|rejected|declined|refused|aborted|cancell?ed|degraded",
}
_STATE = re.compile("|".join(f"(?P<{s.name}>{words})" for s, words in _WORDS.items()), re.I)
# In free text only capitals are a level: "no error" is none.
_LEVEL_IN_TEXT = re.compile(
    r"(?P<FATAL>FATAL|CRITICAL|panic:)|(?P<ERROR>ERROR|SEVERE)|(?P<WARNING>WARN)"
)
_ERROR_KEY = re.compile(
    r"(?:is|has|last)?(?:err|error|exception|failure|failed)s?(?:message|msg|code|count)?"
)
_SUCCESS_KEY = re.compile(r"(?:is)?(?:ok|success|successful|succeeded|passed|healthy)")
_STATUS_KEY = re.compile(r"(?:http|response)?(?:status|code|statuscode)")
_EXIT_KEY = re.compile(r"(?:exit|return)(?:code|status)")
_MESSAGE_KEYS = ("message", "msg", "log", "textpayload", "content", "event", "reason", "output")
_NOTHING = frozenset({"", "0", "0.0", "false", "no", "none", "null", "nil", "na", "n/a", "-", "ok"})
_NUMBERED_LEVELS = {"40": Severity.WARNING, "50": Severity.ERROR, "60": Severity.FATAL}  # pino's

_CATEGORIES = 12  # a column with no more values than this sorts the records into kinds
_STATES = 50  # with more values than this a column holds names, and "error" is only one of them
_CATEGORY_WIDTH = 40
_RARE_SHARE = 0.01
_USUAL_VALUES = 2  # beside more than this, a rare value is only the tail of a distribution
_EXTREME_FACTOR = 10  # times the 99th percentile
_EVENT_WIDTH = 100


@dataclass(frozen=True)
class Column:
    path: Path
    values: Sequence[Json]
    """One for each record, None where it has none."""

    @cached_property
    def key(self) -> str:
        """Its name in one spelling: `exit_code`, `exitCode` and `Exit code` are `exitcode`."""
        return re.sub(r"[\W_]", "", str(self.path[-1])).lower() if self.path else ""

    @cached_property
    def types(self) -> set[type]:
        return set(map(type, self.values))

    @cached_property
    def counts(self) -> Counter[Json]:
        """Of its values. Empty where they are objects or arrays."""
        try:
            return Counter(self.values)
        except TypeError:
            return Counter()

    @property
    def is_category(self) -> bool:
        few = 1 < len(self.counts) <= min(_CATEGORIES, len(self.values) // 4)
        return few and all(len(str(value)) <= _CATEGORY_WIDTH for value in self.counts)


@dataclass(frozen=True)
class Outlier:
    """One kind of event, by its first record."""

    index: int
    count: int
    severity: Severity
    column: Column

    @property
    def value(self) -> Json:
        return self.column.values[self.index]


def find(columns: Sequence[Column]) -> list[Outlier]:
    """Each distinct event once, in the order in which they deserve room."""
    worst: dict[int, tuple[Severity, int]] = {}
    # A level or state explains a record better than its error text does, so it wins a tie.
    columns = sorted(columns, key=lambda column: not column.is_category or names_error(column))
    for place, column in enumerate(columns):
        for index, severity in _marked(column):
            if index not in worst or severity > worst[index][0]:
                worst[index] = severity, place
    telling = explaining(columns)
    events: dict[tuple[Severity, int, str], dict[str, list[int]]] = defaultdict(dict)
    for index, (severity, place) in sorted(worst.items()):
        column, told = columns[place], telling if severity > Severity.RARE else ()
        state = str(column.values[index]) if column.is_category else ""
        event = " ".join(_template(other.values[index]) for other in told)
        events[severity, place, state].setdefault(event, []).append(index)
    ranked = [
        (turn, Outlier(indexes[0], len(indexes), severity, columns[place]))
        for (severity, place, _), kinds in events.items()
        for turn, indexes in enumerate(_commonest_and_rarest(kinds))
    ]
    ranked.sort(
        key=lambda r: (-min(r[1].severity, Severity.ERROR), r[0], -r[1].severity, r[1].count)
    )
    return [outlier for _, outlier in ranked]


def explaining(columns: Sequence[Column]) -> list[Column]:
    """Those that say what happened: messages and errors."""
    return [column for column in columns if column.key in _MESSAGE_KEYS or names_error(column)]


def categories(columns: Sequence[Column], found: Sequence[Outlier]) -> list[Column]:
    """The columns worth counting by, those that mark a failure first, then lopsided ones."""
    failing = {outlier.column.path for outlier in found if outlier.severity > Severity.RARE}
    filled = (column for column in columns if column.counts[None] * 2 < len(column.values))
    counted = [column for column in filled if column.is_category and not names_error(column)]

    def order(column: Column) -> tuple[bool, bool, float]:
        evenness = min(column.counts.values()) / max(column.counts.values())
        return column.path not in failing, not isinstance(column.values[0], str), round(evenness, 1)

    return sorted(counted, key=order)


def names_error(column: Column) -> bool:
    return _ERROR_KEY.fullmatch(column.key) is not None


def level_in(text: str) -> str | None:
    """The word by which a message states its own severity."""
    level = _LEVEL_IN_TEXT.search(text, 0, _EVENT_WIDTH)
    return level[0] if level else None


def _commonest_and_rarest(kinds: Mapping[str, list[int]]) -> list[list[int]]:
    """By turns: the main troubles, and the odd ones that those would drown."""
    ordered = sorted(kinds.values(), key=len, reverse=True)
    return [ordered[-(n + 1) // 2 if n % 2 else n // 2] for n in range(len(ordered))]


def _template(value: Json) -> str:
    words = str(value)[:_EVENT_WIDTH].split()[:12]
    return " ".join(word for word in words if not any(map(str.isdigit, word)) and "/" not in word)


def _marked(column: Column) -> Iterator[tuple[int, Severity]]:
    if names_error(column):
        failed = (value and str(value).strip().lower() not in _NOTHING for value in column.values)
        return ((index, Severity.ERROR) for index, flag in enumerate(failed) if flag)
    judged = len(column.counts) <= _STATES or column.key in _MESSAGE_KEYS
    marks = dict.fromkeys(_rare(column), Severity.RARE)
    marks |= {v: s for v in (column.counts if judged else ()) if (s := _severity(column.key, v))}
    return ((i, marks[v]) for i, v in enumerate(column.values if marks else ()) if v in marks)


def _severity(key: str, value: Json) -> Severity:
    text = str(value).strip()
    word = _STATE.fullmatch(text)
    if key in _MESSAGE_KEYS:
        word = word or _LEVEL_IN_TEXT.search(text, 0, _EVENT_WIDTH)
    if word and word.lastgroup:
        return Severity[word.lastgroup]
    if _STATUS_KEY.fullmatch(key) and re.fullmatch(r"[45]\d\d", text):
        return Severity.ERROR if text.startswith("5") else Severity.WARNING
    unsuccessful = _SUCCESS_KEY.fullmatch(key) and text.lower() == "false"
    if unsuccessful or (_EXIT_KEY.fullmatch(key) and text.lower() not in _NOTHING):
        return Severity.ERROR
    return _NUMBERED_LEVELS.get(text, Severity.NONE) if key == "level" else Severity.NONE


def _rare(column: Column) -> Sequence[Json]:
    """Exceptions to what nearly all records have, or a number far above the others."""
    total, counts = len(column.values), column.counts
    if not counts or total * _RARE_SHARE < 1:
        return []
    if len(counts) <= _CATEGORIES:
        rare = [value for value, count in counts.items() if count <= total * _RARE_SHARE]
        return rare if len(counts) - len(rare) <= _USUAL_VALUES else []
    try:
        numbers = {v: float(v) for v in counts if v and isinstance(v, str | int | float)}
    except (ValueError, OverflowError):
        return []
    ordered = sorted(numbers, key=numbers.__getitem__)
    usual = numbers[ordered[int(len(ordered) * (1 - _RARE_SHARE)) - 1]]
    return ordered[-1:] if numbers[ordered[-1]] > usual * _EXTREME_FACTOR > 0 else []
