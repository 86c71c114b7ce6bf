"""What the agent meant to do: its to-do list, and the purpose of each change."""

import bisect
from collections.abc import Sequence
from dataclasses import dataclass

from ..formats.values import items, parsed, record, string
from . import english, information, prose
from .layout import shortened
from .steps import Step

_TEXTS = ("content", "step", "description", "title")
_PURPOSE_TOKENS = 40
_LONGEST_LIST = 100  # tasks that are looked through for the one in progress
_REACH = 2000  # characters; a longer message is a report, not a lead-in


@dataclass(frozen=True)
class Task:
    text: str
    status: str
    line: int


@dataclass(frozen=True)
class Agenda:
    tasks: Sequence[Task]
    """The latest list."""
    in_progress: Sequence[tuple[int, str]]
    """From which line each task was being worked on."""

    def purpose(self, step: Step) -> str:
        """What the call or the words just before it give, or else the task in progress."""
        said = prose.sentences(step.lead_in, _REACH) if step.lead_in else []
        intents = [s.text for s in said if english.NARRATING.within(s.text)]
        intent = prose.without("".join(intents[-1:]), english.FILLER, english.INTENDING)
        text = step.argument("instruction", "explanation") or intent.rstrip(":.")
        at = bisect.bisect(self.in_progress, (step.call.line, ""))
        text = text if information.substance(text[:_REACH]) > 1 else self.in_progress[at - 1][1]
        return shortened(text, _PURPOSE_TOKENS)


def agenda(steps: Sequence[Step]) -> Agenda:
    tasks: list[Task] = []
    in_progress = [(-1, "")]
    for step in steps:
        arguments, line = step.call.entry.arguments, step.call.line
        given = arguments.get("todos", arguments.get("plan"))
        given = parsed(given) if isinstance(given, str) else given
        number = str(arguments.get("taskId", ""))[:9]
        if step.failed:
            continue
        if given == [] or items(given):
            tasks = [task for each in items(given) if (task := _task(each, line)).text]
        elif step.tool == "TaskCreate":
            text = ": ".join(filter(None, map(step.argument, ("subject", "description"))))
            tasks.append(Task(text, "pending", line))
        elif step.tool == "TaskUpdate" and number.isdecimal() and 0 < int(number) <= len(tasks):
            old = tasks[int(number) - 1]
            tasks[int(number) - 1] = Task(old.text, step.argument("status") or old.status, line)
        else:
            continue
        current = (task.text for task in tasks[-_LONGEST_LIST:] if task.status == "in_progress")
        in_progress.append((line, next(current, "")))
    return Agenda(tasks, in_progress)


def _task(given: object, line: int) -> Task:
    fields = record(given)
    text = next(filter(None, map(fields.get, _TEXTS)), given)
    return Task(string(text), string(fields.get("status")), line)
