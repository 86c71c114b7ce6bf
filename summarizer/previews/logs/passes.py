"""The preview of a run that passed, or reports no fault: its verdict, warnings, start and end."""

import itertools
from collections.abc import Iterator

from .context import Context
from .lines import Lines
from .roles import Role
from .rows import Row, output_row
from .runs import Run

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
    warnings = sorted(run.warnings, key=lambda kind: -kind.count)
    kinds = {kind.number: kind for kind in (*errors[-_ERRORS:], *warnings[:_WARNINGS])}
    for number in (*run.passed_verdicts[::-1][:_VERDICTS], *ends, *kinds):
        kind = kinds.get(number)
        yield (
            number,
            output_row(kind.text, kind.count) if kind else output_row(context.text(number)),
        )


def _telling(context: Context, numbers: range) -> Iterator[int]:
    telling = (n for n in numbers[:_REACH] if context.role(n) is not Role.NOISE)
    return itertools.islice(telling, _ENDS)
