"""The preview of a run that passed, or reports no fault: its verdict, warnings, start and end."""

import itertools
from collections.abc import Iterable, Iterator

from .context import Context
from .lines import Lines
from .roles import Role, pattern_for, role_of
from .rows import Row, output_row
from .runs import Run
from .tally import Kind, Tally, likeness

_VERDICTS = 3
_ENDS = 3  # lines from each end
_WARNINGS = 4
_ERRORS = 2  # a pass outweighs them, but they may come from an earlier command that did fail
_REACH = 60  # lines from an end that are searched for one with something to say


def wanted(lines: Lines, run: Run) -> Iterator[Row]:
    """Leaves most of the budget unspent: there is nothing to explain."""
    context = Context(lines)
    numbers = range(1, lines.total + 1)
    ends = (*_telling(context, numbers[::-1]), *_telling(context, numbers))
    errors = [sign for sign in run.signs if sign.label is not Role.FINDING]
    kinds = {kind.number: kind for kind in (*errors[-_ERRORS:], *_commonest(_warnings(lines)))}
    for number in (*run.passed_verdicts[::-1][:_VERDICTS], *ends, *kinds):
        kind = kinds.get(number)
        yield (
            number,
            output_row(kind.text, kind.count) if kind else output_row(context.text(number)),
        )


def _telling(context: Context, numbers: range) -> Iterator[int]:
    telling = (n for n in numbers[:_REACH] if context.role(n) is not Role.NOISE)
    return itertools.islice(telling, _ENDS)


def _warnings(lines: Lines) -> Tally[None]:
    warnings = Tally[None]()
    for number, text in lines.matching(pattern_for(Role.WARNING)):
        key = likeness(text)
        if not warnings.recount(key, number) and role_of(text) is Role.WARNING:
            warnings.add(key, None, number, text)
    return warnings


def _commonest(kinds: Iterable[Kind[None]]) -> list[Kind[None]]:
    return sorted(kinds, key=lambda kind: -kind.count)[:_WARNINGS]
