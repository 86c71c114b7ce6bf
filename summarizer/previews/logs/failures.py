"""The preview of a run that failed: what failed and why, and the closing verdict.

Each sign of a fault has a worth, by its role and its place, and lends some of it to the lines
around it. So do the last words of a failed command. The lines that are worth most are shown.
"""

import bisect
import itertools
from collections import Counter
from collections.abc import Hashable, Iterator

from .context import Context
from .lines import Lines
from .roles import Role
from .rows import Row, output_row
from .runs import Run, Step, kind_of
from .tally import Kind, likeness

Ranking = list[tuple[float, Kind[Role]]]
"""Signs with their worth, the best first."""
Share = tuple[int, float]
"""A line's number, and some worth that it is given."""

_WORTH = {
    Role.REPORT: 1.1,
    Role.ERROR: 1.0,
    Role.TEST: 0.85,
    Role.FINDING: 0.6,
    Role.TROUBLE: 0.5,
    Role.LOGGED: 0.5,
    Role.WARNING: 0.4,
    Role.FALLOUT: 0.35,
}
_HINTS = (Role.TROUBLE, Role.LOGGED, Role.FALLOUT)
_HINT_REACH = 80  # lines before a failed exit; further away, such words mean nothing
_SIGNS = 20  # more than a preview can show
_ROWS = 120  # likewise
_MANY = 5  # lines of one kind, from which on a count says more than the lines

# By place. A command that succeeded did not break the build, and later failures tend to follow
# from the first. Within a command, a sign near the end is likelier to be what stopped it.
_OUTSIDE = 0.25
_LATER_STEP = 0.8
_FAR = 0.6
_HALFWAY = 60  # lines
_UNREPORTED = 0.7  # where tests failed, an error outside their reports is mostly their logging
_COMMON_CAUSE = 1.5  # one error in the reports of many tests
_REPORT_REACH = 40  # lines

_NEXT_SIGN = 0.88  # one failure with its reason is worth more than many without
_SAME_LIST = 0.75  # of the best name's worth
_NEXT_TEST = 0.9  # names are cheap, so they are ranked apart
_AFTER = 0.9  # per line; a reason usually follows its heading
_BEFORE = 0.55
_ASIDE = 0.4  # per line, around a sign that is complete in itself
_LAST_WORDS = 0.8  # what a command printed just before it failed
_NEXT_STEP = 0.6
_LEAST_DOUBT = 0.35  # that the signs tell the whole story
_OVERLAP = 0.25  # of the lesser share, where two reasons speak for one line
_REPEAT = 0.5  # for each line of the same kind that is shown already
_PADDING = 0.03  # a line worth less is not shown, even if there is room
_VERDICT = 10.0  # always shown
_EARLIER_VERDICT = 0.6
_COMMAND = 0.5  # the line that names a failed command


def wanted(lines: Lines, run: Run) -> Iterator[Row]:
    context = Context(lines)
    signs = _ranked([*run.signs, *_hints(context, run)], run.suspect_steps)
    worth: dict[int, float] = {}
    shares = (_explained(context, signs), _headings(run, signs), _endings(context, run, signs))
    for number, lent in itertools.chain(*shares):
        held = worth.get(number, 0)
        worth[number] = max(held, lent) + _OVERLAP * min(held, lent)
    kinds = {sign.number: sign for _, sign in signs}
    counted = {likeness(sign.text) for sign in kinds.values() if sign.count >= _MANY}
    for number in _varied(context, worth):
        if sign := kinds.get(number):
            yield number, output_row(sign.text, sign.count if sign.count >= _MANY else 1)
        elif likeness(context.text(number)) not in counted or worth[number] >= _VERDICT:
            yield number, output_row(context.text(number))


def _hints(context: Context, run: Run) -> Iterator[Kind[Role]]:
    """Weak signs near a failed exit. Warnings are suspects only if nothing worse was said."""
    for step in run.suspect_steps:
        is_explained = any(sign.number in step for sign in run.signs)
        roles = _HINTS if is_explained else (*_HINTS, Role.WARNING)
        for number in range(max(step.start + 1, step.end - _HINT_REACH), step.end):
            if (role := context.role(number)) in roles:
                yield Kind(role, number, context.text(number), last=number)


def _ranked(signs: list[Kind[Role]], steps: tuple[Step, ...]) -> Ranking:
    """The first strong sign leads: the rest often follow from it."""
    reports = [s.number for s in signs if s.label is Role.REPORT and _in_any(s.number, steps)]
    scored = [(_WORTH[s.label] * _by_place(s, steps) * _by_reports(s, reports), s) for s in signs]
    if not scored:
        return []
    top, best = max(scored, key=lambda pair: pair[0])
    peers = (s for worth, s in scored if worth >= top * _FAR and s.label is best.label)
    first = min(peers, key=lambda sign: sign.number)
    rest = sorted((pair for pair in scored if pair[1] is not first), key=lambda pair: -pair[0])
    ranked = [(top, first), *rest]
    # A list of failed tests is read from its start.
    best_tests = [pair for pair in ranked if pair[1].label is Role.TEST]
    tests = sorted(
        best_tests, key=lambda pair: (pair[0] < best_tests[0][0] * _SAME_LIST, pair[1].number)
    )
    others = [pair for pair in ranked if pair[1].label is not Role.TEST]
    faded = (
        (worth * fade**rank, sign)
        for pairs, fade in ((tests, _NEXT_TEST), (others, _NEXT_SIGN))
        for rank, (worth, sign) in enumerate(pairs[:_SIGNS])
    )
    return sorted(faded, key=lambda pair: -pair[0])


def _by_reports(sign: Kind[Role], reports: list[int]) -> float:
    if not reports or sign.label not in (Role.TEST, Role.ERROR):
        return 1
    if sign.label is Role.TEST:
        return _UNREPORTED if sign.last < reports[0] else 1
    if not (_report_of(sign.number, reports) or _report_of(sign.last, reports)):
        return _UNREPORTED
    return _COMMON_CAUSE if min(sign.count, len(reports)) >= _MANY else 1


def _report_of(number: int, reports: list[int]) -> int | None:
    """The heading of the failed test whose report the line is part of."""
    above = bisect.bisect(reports, number)
    return reports[above - 1] if above and number - reports[above - 1] < _REPORT_REACH else None


def _in_any(number: int, steps: tuple[Step, ...]) -> bool:
    return any(number in step for step in steps)


def _by_place(sign: Kind[Role], steps: tuple[Step, ...]) -> float:
    for step in steps:
        if sign.number in step:
            nearness = _HALFWAY / (_HALFWAY + max(0, step.end - sign.last))
            return (_FAR + (1 - _FAR) * nearness) * (1 if step is steps[0] else _LATER_STEP)
    return _OUTSIDE if sign.number < steps[-1].end else _OUTSIDE**2


def _explained(context: Context, signs: Ranking) -> Iterator[Share]:
    for worth, sign in signs:
        yield sign.number, worth
        after = _ASIDE if sign.label in (Role.TEST, Role.WARNING, *_HINTS) else _AFTER
        before = _ASIDE if sign.label in (Role.TEST, Role.REPORT) else _BEFORE
        yield from context.around(sign.number, worth, 1, after)
        yield from context.around(sign.number, worth, -1, before)


def _headings(run: Run, signs: Ranking) -> Iterator[Share]:
    """Without its own heading, an error would seem to belong to the test shown before it."""
    reports = [sign.number for sign in run.signs if sign.label is Role.REPORT]
    for worth, sign in signs:
        if sign.label is Role.ERROR and (heading := _report_of(sign.number, reports)):
            yield heading, worth


def _endings(context: Context, run: Run, signs: Ranking) -> Iterator[Share]:
    """The verdicts, and a failed command's last words, which count most if no sign is strong."""
    steps = run.suspect_steps
    verdicts = [number for number in run.failed_verdicts if _in_any(number, steps)]
    yield from zip(reversed(verdicts), (_VERDICT, _EARLIER_VERDICT), strict=False)
    for step in run.failed_steps[:1]:
        yield step.end, 2 * _VERDICT
    doubt = max(_LEAST_DOUBT, 1 - signs[0][0] ** 2) if signs else 1
    for rank, step in enumerate(steps):
        yield from context.around(step.end, _LAST_WORDS * doubt * _NEXT_STEP**rank, -1, _AFTER)
        if step.start and context.text(step.start).startswith("##"):
            yield step.start, _COMMAND


def _varied(context: Context, worth: dict[int, float]) -> list[int]:
    """The best lines first, with each further line of one kind moved back."""
    seen = Counter[Hashable]()
    reduced: dict[int, float] = {}
    for number in sorted(worth, key=lambda n: (-worth[n], n))[:_ROWS]:
        kind = kind_of(context.text(number), context.role(number))
        reduced[number] = worth[number] * _REPEAT ** seen[kind]
        seen[kind] += 1
    return sorted((n for n in reduced if reduced[n] >= _PADDING), key=lambda n: -reduced[n])
