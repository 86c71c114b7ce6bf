"""JSON and JSON Lines: the shape, the records that stand out, one sample and a query to go on."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from ...storage import tokens
from ...storage.text import split_lines
from ..query import notation, reading, shape
from ..query.notation import Json, Path
from ..query.wording import TooDeepError
from . import excerpt, outliers, records, room, sample, wording
from .outliers import Outlier, Severity
from .records import Records

_JSON_LINE = re.compile(r'\s*(?:[{}\]"]|\[(?:$|[{"\[])|-?[\d.]+,?$)')
_JSON_SHARE = 0.5
# With more lines that are not JSON than both of these allow, it is a log that holds some JSON.
_STRAY_LINES, _STRAY_SHARE = 20, 0.1
_SHAPE_SHARE, _SHAPE_SHARE_BESIDE_FAILURES = 0.45, 0.25
_SAMPLE_TOKENS = 70  # kept from the outliers
_RARE_SHOWN, _COUNTED_COLUMNS = 3, 2
_WHOLE_RECORD, _MESSAGE_WIDTH = 150, 140  # characters
_QUERY_ITEMS = 5
# What is shown of a long record that stands out: what names it, what marks it and what it says.
_FIELDS = 5
_NAMING_KEYS = ("id", "name", "title", "nodeid", "filename", "path", "test")
# How many characters of a string, items of an array, keys of an object and levels a sample shows.
_ABRIDGEMENTS = ((120, 3, 40, 6), (60, 2, 24, 4), (40, 1, 14, 3), (24, 1, 8, 2), (16, 1, 4, 1))

Found = tuple[Records, Outlier]


def preview(text: str, name: str, budget: int) -> str | None:
    try:
        data = reading.embedded(text) if may_be_json(text) else None
        if not data or _is_log(data):
            return None
        payload = None if data.record_lines else reading.payload(data.value, len(text))
    except TooDeepError:
        return None
    if not payload:
        title = wording.JSON_LINES if data.record_lines else wording.JSON
        strays = _strays(text, data.skipped_lines)
        body = _described(title, data.value, (), data.record_lines, room.left(budget, strays))
        return room.joined(body, strays)
    return _wrapped(data.value, payload, budget)


def may_be_json(text: str) -> bool:
    sampled = sample.lines(text)
    if _JSON_LINE.match(sample.start(text)) or sample.share(_JSON_LINE, sampled) >= _JSON_SHARE:
        return True
    start, end = sample.middle_line(text)
    return end - start > len(text) * _JSON_SHARE


def _is_log(data: reading.Data) -> bool:
    return len(data.skipped_lines) > max(_STRAY_LINES, len(data.record_lines) * _STRAY_SHARE)


def _strays(text: str, numbers: Sequence[int]) -> str:
    if not numbers:
        return ""
    lines = split_lines(text)
    shown = sorted({*numbers[:2], numbers[-1]})
    rows = (f"{number}: {excerpt.shown(lines[number - 1], 80)}" for number in shown)
    return room.joined(wording.not_json(len(numbers)), *rows)


def _wrapped(envelope: Json, payload: reading.Payload, budget: int) -> str:
    outer = wording.envelope(shape.describe(envelope, budget // 5)) if payload.path else ""
    where = notation.expression(payload.path)
    if payload.data:
        inner = payload.data.value
        # A query that names one of the envelope's keys is run on the envelope.
        shadowed = (
            isinstance(inner, dict) and isinstance(envelope, dict) and inner.keys() & envelope
        )
        base = payload.path if shadowed else ()
        title = wording.json_inside(where)
        return room.joined(outer, _described(title, inner, base, (), room.left(budget, outer)))
    from . import preview as any_preview  # that package's table of kinds imports this module

    title, query = wording.text_inside(where), wording.query(f"{where}[0:2000]")
    inside = any_preview(payload.text, "", room.left(budget, outer, title, query))
    # The string's own line numbers are not the file's.
    return room.joined(outer, title, re.sub(r"(?m)^\d+: | \(line \d+\)$", "", inside), query)


def _described(title: str, value: Json, base: Path, lines: Sequence[int], budget: int) -> str:
    sets = records.find(value, base)
    bulk = _bulk(sets)
    found = _outliers(sets, bulk)
    failing = any(outlier.severity > Severity.RARE for _, outlier in found)
    share = _SHAPE_SHARE_BESIDE_FAILURES if failing else _SHAPE_SHARE
    head = f"{title}: {shape.describe(value, int(budget * share))}"
    query = wording.query(_query(bulk, found))
    counts = room.joined(
        *room.fitting(_counts(found[0][0] if failing else bulk, found), budget // 6)
    )
    spare = room.left(budget, head, counts, query, wording.STAND_OUT)
    rows = (_row(among, outlier, lines) for among, outlier in found)
    listed = room.listed(rows, len(found), spare - min(_SAMPLE_TOKENS, spare // 3))
    example = _sample(bulk, found, min(room.left(spare, listed), budget // 3))
    return room.joined(head, counts, listed and wording.STAND_OUT, listed, example, query)


def _bulk(sets: Sequence[Records]) -> Records:
    """Of the arrays that hold most of the text, the longest: the tests rather than the suites."""
    heaviest = max((among.weight for among in sets[1:]), default=0)
    heavy = (among for among in sets[1:] if among.weight * 2 > heaviest)
    return max(heavy, key=lambda among: len(among.items), default=sets[0])


def _outliers(sets: Sequence[Records], bulk: Records) -> list[Found]:
    found = [(among, outlier) for among in sets for outlier in outliers.find(among.columns)]
    # A suite fails because a test in it did, and the test says more.
    found.sort(key=lambda f: (-min(f[1].severity, Severity.ERROR), -f[0].query.count("[]")))
    severe = [item for item in found if item[1].severity > Severity.RARE]
    return severe + [item for item in found[len(severe) :] if item[0] is bulk][:_RARE_SHOWN]


def _counts(among: Records, found: Sequence[Found]) -> Iterator[str]:
    own = [outlier for owner, outlier in found if owner is among]
    for column in outliers.categories(among.columns, own)[:_COUNTED_COLUMNS]:
        yield wording.counts(notation.expression(column.path), column.counts)


def _query(bulk: Records, found: Sequence[Found]) -> str:
    for among, outlier in found:
        if among.query and outlier.severity > Severity.RARE:
            return f"{_before_brackets(among)}[?{_condition(outlier)}] | [:{_QUERY_ITEMS}]"
    if not bulk.query:
        return f"keys({notation.expression(bulk.path_of(0))})" if bulk.columns[0].path else "@"
    return f"{_before_brackets(bulk)}[:{_QUERY_ITEMS}]"


def _before_brackets(among: Records) -> str:
    """After a projection, brackets would apply to each item and not to the array."""
    return "" if among.query == "@" else among.query + " | " * among.query.endswith("[]")


def _condition(outlier: Outlier) -> str:
    field, value = notation.expression(outlier.column.path), outlier.value
    if outliers.names_error(outlier.column):
        return f"{field}>`0`" if type(value) in (int, float) else field
    level = outliers.level_in(value) if isinstance(value, str) else None
    if level and not outlier.column.is_category:
        return f"contains(to_string({field}), '{level}')"
    return f"{field}=={notation.literal(value)}"


def _row(among: Records, outlier: Outlier, lines: Sequence[int]) -> str:
    index, record = outlier.index, among.items[outlier.index]
    if notation.size(record, _WHOLE_RECORD) <= _WHOLE_RECORD or not outlier.column.path:
        shown = _abridged(record, *_ABRIDGEMENTS[0])
    else:
        naming = [column for column in among.columns if column.key in _NAMING_KEYS]
        naming = naming[:2] or [column for column in among.columns if column.counts][:1]
        telling = [*naming, outlier.column, *outliers.explaining(among.columns)]
        fields = {
            c.path: c.values[index] for c in telling if c is outlier.column or c.values[index]
        }
        members = [
            f"{notation.expression(path)}: {_abridged(value, _MESSAGE_WIDTH, 1, 3, 2)}"
            for path, value in fields.items()
            if path[:-1] not in fields
        ]
        shown = "{" + ", ".join([*members[:_FIELDS], excerpt.GAP]) + "}"
    path = among.path_of(index)
    line = lines[path[0]] if lines and path and isinstance(path[0], int) else None
    return wording.record(notation.expression(path), line, outlier.count, shown)


def _sample(bulk: Records, found: Sequence[Found], budget: int) -> str:
    shown = {outlier.index for among, outlier in found if among is bulk}
    index = next((n for n in range(len(bulk.items)) if n not in shown), 0)
    where = notation.expression(bulk.path_of(index))
    forms = (wording.sample(where, _abridged(bulk.items[index], *cut)) for cut in _ABRIDGEMENTS)
    return next((form for form in forms if tokens.fits(form, budget - 1)), "")


def _abridged(value: Json, width: int, items: int, keys: int, depth: int) -> str:
    if not isinstance(value, dict | list):
        return notation.brief(value, width)
    if isinstance(value, list):
        kept = value[: items if depth > 0 else 0]
        parts = [_abridged(item, width, items, keys, depth - 1) for item in kept]
    else:
        parts = [
            f"{notation.brief(key, 2 * width)}:{_abridged(member, width, items, keys, depth - 1)}"
            for key, member in islice(value.items(), keys if depth > 0 else 0)
        ]
    inside = ",".join(parts + [excerpt.GAP] * (len(parts) < len(value)))
    return f"[{inside}]" if isinstance(value, list) else f"{{{inside}}}"
