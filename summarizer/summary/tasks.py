"""The agent's to-do list, from the tools that hosts keep it with."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..formats.values import items, parsed, record, string
from .steps import Step

_TEXTS = ("content", "step", "description", "title")


@dataclass(frozen=True)
class Task:
    text: str
    status: str
    line: int


def lists(steps: Sequence[Step]) -> Iterator[tuple[int, Sequence[Task]]]:
    """The line of each call that changed the list, and the list until the next."""
    tasks: list[Task] = []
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
        yield line, tasks


def _task(given: object, line: int) -> Task:
    fields = record(given)
    text = next(filter(None, map(fields.get, _TEXTS)), given)
    return Task(string(text), string(fields.get("status")), line)
