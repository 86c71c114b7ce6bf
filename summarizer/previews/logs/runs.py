"""One pass over the output of a build or test run, for its failures and verdicts."""

from collections import deque
from collections.abc import Hashable
from dataclasses import dataclass

from .lines import Lines
from .roles import Role, pattern_for, role_of
from .tally import Kind, Tally, likeness

_TESTS = (Role.REPORT, Role.TEST)
_SIGNS = (*_TESTS, Role.ERROR, Role.FINDING)
_STEPS = 4  # a preview has no room for more failed commands
_VERDICTS = 50  # enough to reach back past the commands that ran after a failed one
_EXPLANATION = "E   "  # pytest marks every line of one error so
_ANNOTATION = "##[error]"  # all that GitHub prints when an action, and not a command, fails


@dataclass(frozen=True)
class Step:
    """The output of one command, between the lines that announce its start and its end."""

    start: int
    end: int

    def __contains__(self, number: int) -> bool:
        return self.start <= number <= self.end


@dataclass(frozen=True)
class Run:
    signs: tuple[Kind[Role], ...]
    """Lines that point to a fault."""
    warnings: tuple[Kind[Role], ...]
    failed_steps: tuple[Step, ...]
    failed_verdicts: tuple[int, ...]
    passed_verdicts: tuple[int, ...]
    last_step: int
    """Where the last command started; 0 if no CI runner announces them."""
    total: int

    @property
    def suspect_steps(self) -> tuple[Step, ...]:
        """Where to look for the cause: everywhere, unless a runner says which commands failed."""
        return self.failed_steps or (Step(0, self.total + 1),)

    @property
    def failed(self) -> bool:
        """An error is outweighed if a pass follows it, or if its runner went on without a word."""
        if self.failed_steps or self.failed_verdicts:
            return True
        settled = max((self.last_step, *self.passed_verdicts))
        return any(sign.last > settled for sign in self.signs)


def kind_of(line: str, role: Role) -> Hashable:
    """Equal for repeats of one message. Tests stay apart even if only a number differs."""
    return line if role in _TESTS else likeness(line)


def scan(lines: Lines) -> Run:
    signs, warnings = Tally[Role](), Tally[Role]()
    verdicts = {role: deque[int](maxlen=_VERDICTS) for role in (Role.FAILED, Role.PASSED)}
    exited: list[Step] = []
    annotated: list[Step] = []
    start = explained = 0
    pattern = pattern_for(Role.STEP, Role.EXIT, Role.WARNING, *verdicts, *_SIGNS)
    for number, text in lines.matching(pattern):
        role = role_of(text)
        if text.startswith(_EXPLANATION):
            role = Role.OTHER if number == explained + 1 > 1 else role
            explained = number
        if role is Role.STEP:
            start = number
        elif role is Role.EXIT and len(exited) < _STEPS:
            exited.append(Step(start, number))
        elif role in verdicts:
            verdicts[role].append(number)
        elif role in _SIGNS:
            # What a harmless step said must not hide a repeat in the step that failed.
            signs.add((start, kind_of(text, role)), role, number, text)
        elif role is Role.WARNING:
            warnings.add(likeness(text), role, number, text)
        if text.startswith(_ANNOTATION):
            annotated = [Step(start, number)]
    failed, passed = map(tuple, verdicts.values())
    return Run(
        tuple(signs),
        tuple(warnings),
        tuple(exited or annotated),
        failed,
        passed,
        start,
        lines.total,
    )
