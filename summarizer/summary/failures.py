"""What failed, and what put it right."""

import bisect
import re
from collections.abc import Sequence
from dataclasses import dataclass

from ...storage.text import undecorated
from . import wording
from .changes import Change
from .layout import Item
from .steps import Step, quoted

_QUOTE_CHARACTERS = 140
_EDGE = 1500  # characters at each end of an output, where tools say what went wrong
_FIXES = 3  # files named as a fix
_OPEN = 3  # failures that are the state of the work
_RECENT_STEPS = 20  # a failure that was left alone for longer has been passed by
_DRAFTED = 15  # more than any summary has room for

# From the line that names a cause to the one that only hints at it.
_CAUSES = (
    re.compile(r"\w(?:Error|Exception): \S"),
    re.compile(r"(?i)\b(?:error|fatal|panic)(?:\[\w+\]| \w+)?: \S|^FAIL"),
    re.compile(r"(?i)\b(?:failed|cannot|not found|no such|denied|invalid|not allowed)\b"),
    re.compile(r"(?i)^(?!exit code|\[).*\w \w+ \w"),
)
_FOLDERS = re.compile(r"^/\S*/")
_TAG = re.compile(r"</?\w*error>")
_SHELL_NOISE = re.compile(r" 2>&1| \| .*| -[-\w=]+")


@dataclass(frozen=True)
class _Failure:
    step: Step
    """The last of the attempts that failed."""
    attempts: int
    success: Step | None


def failures(
    steps: Sequence[Step], changes: Sequence[Change]
) -> tuple[list[Item], list[Item], int]:
    """The open ones and the past ones, the newest first, and how many older ones there are."""
    found = [failure for failure in _traced(steps) if _matters(failure, steps[-1])]
    open_ = [failure for failure in found if _is_open(failure, steps)][:_OPEN]
    past = [failure for failure in found if not any(failure is other for other in open_)]
    drafted = [_item(failure, changes) for failure in past[:_DRAFTED]]
    return [_item(failure, changes) for failure in open_], drafted, len(past[_DRAFTED:])


def _matters(failure: _Failure, last: Step) -> bool:
    """A look that the agent went on from, or an edit that it got right later, left no trace."""
    step = failure.step
    if step.is_passive or (step.command and not step.runs and not step.command.startswith("git ")):
        return step is last
    return not (step.path and failure.success)


def _is_open(failure: _Failure, steps: Sequence[Step]) -> bool:
    step = failure.step
    patience = _RECENT_STEPS if step.command or step.path else _OPEN
    return not failure.success and step.call.line >= steps[-patience:][0].call.line


def _traced(steps: Sequence[Step]) -> list[_Failure]:
    """The newest first. Attempts at the same command, or on the same file, are one failure."""
    open_: dict[tuple[str, str], _Failure] = {}
    closed: list[_Failure] = []
    for step in steps:
        failed = step.went_wrong
        if not step.result or step.declined or not (failed or open_):
            continue
        attempt = _attempt(step)
        before = open_.pop(attempt, None)
        if failed:
            open_[attempt] = _Failure(step, before.attempts + 1 if before else 1, None)
        elif before:
            closed.append(_Failure(before.step, before.attempts, step))
    return sorted([*open_.values(), *closed], key=lambda failure: -failure.step.call.line)


def _attempt(step: Step) -> tuple[str, str]:
    if command := step.command:
        return "", _SHELL_NOISE.sub("", command[:_EDGE]).replace("python3", "python")
    # Reading a file does not mend a failed edit of it.
    return step.verb.removeprefix("multi "), step.path


def _item(failure: _Failure, changes: Sequence[Change]) -> Item:
    step, success = failure.step, failure.success
    times = wording.TIMES.format(count=failure.attempts) if failure.attempts > 1 else ""
    cause = quoted(_cause(step.output), _QUOTE_CHARACTERS)
    text = wording.FAILED.format(call=step.label, times=times, output=cause)
    start, end = (
        bisect.bisect(changes, line, key=lambda change: change.step.call.line)
        for line in (step.call.line, success.call.line if success else float("inf"))
    )
    edited = dict.fromkeys(change.name for change in changes[start:end] if change.is_made)
    files = ", ".join(list(edited)[-_FIXES:]) if step.command else ""
    if not success:
        outcome = wording.NOT_RERUN.format(files=files) if files else wording.UNRESOLVED
    elif files:
        outcome = wording.FIXED_BY_EDITS.format(files=files)
    elif success.label != step.label:
        outcome = wording.FIXED_BY_CALL.format(call=success.label)
    else:
        outcome = wording.FIXED_BY_RETRY
    return Item(f"{text}; {outcome}", (step.result or step.call).line)


def _cause(output: str) -> str:
    ends = output if len(output) <= 2 * _EDGE else f"{output[:_EDGE]}\n{output[-_EDGE:]}"
    lines = [line.strip()[:300] for line in _TAG.sub("", undecorated(ends)).split("\n")]
    for rank, cause in enumerate(_CAUSES):
        if found := [line for line in lines if cause.search(line)]:
            return _FOLDERS.sub("", found[0 if rank else -1])  # a traceback ends with its cause
    return " ".join(lines)
