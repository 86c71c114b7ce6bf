"""The preview of a run that failed: what failed and why, and the closing verdict.

Each sign of a fault has a worth, by its role and its place, and lends some of it to the lines
around it. So do the last words of a failed command. The lines that are worth most are shown.
"""

from collections import Counter
from collections.abc import Iterator

from .context import Context
from .lines import Lines
from .roles import Role
from .rows import Row, output_row
from .runs import Run, Step
from .tally import Kind, likeness

_WORTH = {
    Role.REPORT: 1.1,
    Role.ERROR: 1.0,
    Role.TEST: 0.85,
    Role.FINDING: 0.6,
    Role.TROUBLE: 0.5,
    Role.LOGGED: 0.5,
    Role.FALLOUT: 0.35,
}
_HINTS = (Role.TROUBLE, Role.LOGGED, Role.FALLOUT)
_HINT_REACH = 80  # lines before a failed exit; further away, such words mean nothing
_SIGNS = 20  # more than a preview can show
_ROWS = 120
_MANY = 5  # lines of one kind, from which on a count says more than the lines

# By place. A command that succeeded did not break the build, and later failures tend to follow
# from the first. Within a command, a sign near the end is likelier to be what stopped it.
_OUTSIDE = 0.25
_LATER_STEP = 0.8
_FAR = 0.6
_HALFWAY = 60  # lines
_UNREPORTED = 0.7  # where tests failed, an error outside their reports is mostly their logging
_REPORT_REACH = 40  # lines

_NEXT_SIGN = 0.88  # one failure with its reason is worth more than many without
_NEXT_TEST = 0.9  # names are cheap, so they are ranked apart
_AFTER = 0.9  # per line; a reason usually follows its heading
_BEFORE = 0.55
_ASIDE = 0.4  # per line, around a sign that is complete in itself
_LAST_WORDS = 0.8
_OVERLAP = 0.25
_REPEAT = 0.5
_VERDICT = 10.0
_EARLIER_VERDICT = 0.6
_COMMAND = 0.5


def wanted(lines: Lines, run: Run) -> Iterator[Row]:
    context = Context(lines)
    steps = run.failed_steps or (Step(0, lines.total + 1),)
    signs = _ranked([*run.signs, *_hints(context, steps)], steps)
    worth: dict[int, float] = {}
    for number, lent in (*_explained(context, signs), *_endings(context, run, steps, signs)):
        held = worth.get(number, 0)
        worth[number] = max(held, lent) + _OVERLAP * min(held, lent)
    kinds = {sign.number: sign for _, sign in signs}
    counted = {likeness(sign.text) for sign in kinds.values() if sign.count >= _MANY}
    for number in _varied(context, worth):
        if sign := kinds.get(number):
            yield number, output_row(sign.text, sign.count if sign.count >= _MANY else 1)
        elif likeness(context.text(number)) not in counted or worth[number] >= _VERDICT:
            yield number, output_row(context.text(number))


def _hints(context: Context, steps: tuple[Step, ...]) -> Iterator[Kind[Role]]:
    for step in steps:
        for number in range(max(step.start + 1, step.end - _HINT_REACH), step.end):
            if (role := context.role(number)) in _HINTS:
                yield Kind(role, number, context.text(number), last=number)


def _ranked(signs: list[Kind[Role]], steps: tuple[Step, ...]) -> list[tuple[float, Kind[Role]]]:
    """The best signs with their worth. The first strong one leads: the rest often follow from it."""
    reports = [s.number for s in signs if s.label is Role.REPORT and _in_any(s.number, steps)]
    reported = {n for start in reports for n in range(start, start + _REPORT_REACH)}
    scored: list[tuple[float, Kind[Role]]] = []
    for sign in signs:
        worth = _WORTH[sign.label] * _by_place(sign, steps)
        if reports and sign.label is Role.ERROR and not {sign.number, sign.last} & reported:
            worth *= _UNREPORTED
        if reports and sign.label is Role.TEST and sign.last < reports[0]:
            worth *= _UNREPORTED
        scored.append((worth, sign))
    if not scored:
        return []
    top, best = max(scored, key=lambda pair: pair[0])
    peers = (s for worth, s in scored if worth >= top * _FAR and s.label is best.label)
    first = min(peers, key=lambda sign: sign.number)
    rest = sorted((pair for pair in scored if pair[1] is not first), key=lambda pair: -pair[0])
    ranked = [(top, first), *rest]
    tests = [pair for pair in ranked if pair[1].label is Role.TEST]
    others = [pair for pair in ranked if pair[1].label is not Role.TEST]
    faded = (
        (worth * fade**rank, sign)
        for pairs, fade in ((tests, _NEXT_TEST), (others, _NEXT_SIGN))
        for rank, (worth, sign) in enumerate(pairs[:_SIGNS])
    )
    return sorted(faded, key=lambda pair: -pair[0])


def _in_any(number: int, steps: tuple[Step, ...]) -> bool:
    return any(step.start <= number <= step.end for step in steps)


def _by_place(sign: Kind[Role], steps: tuple[Step, ...]) -> float:
    for step in steps:
        if step.start <= sign.number <= step.end:
            nearness = _HALFWAY / (_HALFWAY + max(0, step.end - sign.last))
            return (_FAR + (1 - _FAR) * nearness) * (1 if step is steps[0] else _LATER_STEP)
    return _OUTSIDE if sign.number < steps[-1].end else _OUTSIDE**2


def _explained(
    context: Context, signs: list[tuple[float, Kind[Role]]]
) -> Iterator[tuple[int, float]]:
    for worth, sign in signs:
        yield sign.number, worth
        after = _ASIDE if sign.label in (Role.TEST, *_HINTS) else _AFTER
        before = _ASIDE if sign.label in (Role.TEST, Role.REPORT) else _BEFORE
        yield from context.around(sign.number, worth, 1, after)
        yield from context.around(sign.number, worth, -1, before)


def _endings(
    context: Context, run: Run, steps: tuple[Step, ...], signs: list[tuple[float, Kind[Role]]]
) -> Iterator[tuple[int, float]]:
    """The verdicts, and the last words of each failed command: all there is if no sign is strong."""
    verdicts = [number for number in run.failed_verdicts if _in_any(number, steps)]
    yield from zip(reversed(verdicts), (_VERDICT, _EARLIER_VERDICT), strict=False)
    for step in run.failed_steps[:1]:
        yield step.end, 2 * _VERDICT
    doubt = max(0.35, 1 - signs[0][0] ** 2) if signs else 1
    for rank, step in enumerate(steps):
        yield from context.around(step.end, _LAST_WORDS * doubt * _FAR**rank, -1, _AFTER)
        if step.start and context.text(step.start).startswith("##"):
            yield step.start, _COMMAND


def _varied(context: Context, worth: dict[int, float]) -> list[int]:
    """The best lines first, with each further line of one kind moved back."""
    seen = Counter[bytes]()
    reduced: dict[int, float] = {}
    for number in sorted(worth, key=lambda n: (-worth[n], n))[:_ROWS]:
        kind = likeness(context.text(number).strip())
        reduced[number] = worth[number] * _REPEAT ** seen[kind]
        seen[kind] += 1
    return sorted(reduced, key=lambda n: -reduced[n])
