"""Where the work stands: the to-do list, and the last things that were said and done."""

from collections.abc import Iterator, Sequence

from ..formats.values import items, parsed, record, string
from ..messages import Cited
from . import english, information, prose, wording
from .layout import Item, shortened
from .steps import Step, quoted

_TASK_TOKENS = 40
_SAID_TOKENS = 70
_NOTE_TOKENS = 150
_REACH = 6000  # characters of the assistant's last message
_VERDICT_CHARACTERS = 100
_TOPICS = 3  # a closing question with fewer telling words is a courtesy
_NEXT_STEPS = 6


def to_do(steps: Sequence[Step]) -> tuple[list[Item], list[Item]]:
    """The open tasks of the latest list, and the finished ones."""
    tasks: dict[str, tuple[str, str]] = {}
    line = 0
    for step in steps:
        arguments = step.call.entry.arguments
        listed = arguments.get("todos", arguments.get("plan"))
        if step.failed:
            continue
        if isinstance(listed := parsed(listed) if isinstance(listed, str) else listed, list):
            tasks = {str(n): _task(task) for n, task in enumerate(items(listed), 1)}
        elif step.tool == "TaskCreate":
            tasks[str(len(tasks) + 1)] = (step.argument("subject"), "pending")
        elif step.tool == "TaskUpdate" and (key := str(arguments.get("taskId"))) in tasks:
            tasks[key] = (tasks[key][0], step.argument("status") or tasks[key][1])
        else:
            continue
        line = step.call.line
    rows: dict[str, list[Item]] = {}
    for text, status in tasks.values():
        if text and (label := wording.STATUSES.get(status, wording.STATUSES["pending"])):
            row = rows.setdefault(label, [])
            text = shortened(text, _TASK_TOKENS)
            row.append(Item(text if row else f"{label}: {text}", line, label))
    done = rows.pop(wording.STATUSES["completed"], [])
    return [item for row in rows.values() for item in row], done


def _task(task: object) -> tuple[str, str]:
    fields = record(task)
    text = next(filter(None, map(fields.get, ("content", "step", "description", "title"))), task)
    return string(text), string(fields.get("status"))


def latest(entries: Sequence[Cited], steps: Sequence[Step]) -> Iterator[Item]:
    """The assistant's last words, and what it last ran."""
    spoken = (c for c in reversed(entries) if c.entry.kind == "assistant" and c.entry.text.strip())
    if last := next(spoken, None):
        yield from _last_words(last, worked=bool(steps))
    if steps and not steps[-1].result:
        yield Item(wording.UNANSWERED.format(call=steps[-1].label), steps[-1].call.line)
    ran = next((step for step in reversed(steps) if step.command and step.output), None)
    if ran and not ran.failed:
        lines = ran.output[-_REACH:].split("\n")
        said = (line for line in reversed(lines) if " " in line.strip() and line[0] != "[")
        output = quoted(next(said, lines[-1]).strip("= \r"), _VERDICT_CHARACTERS)
        yield Item(wording.LAST_RUN.format(call=ran.label, output=output), ran.call.line)


def _last_words(cited: Cited, worked: bool) -> Iterator[Item]:
    lines = list(prose.lines(cited, _REACH))
    if lines and (worked or len(lines) > _NEXT_STEPS):
        text = shortened(" ".join(line.text for line in lines[:2]), _SAID_TOKENS)
        yield Item(wording.LAST_SAID.format(text=text), lines[0].line)
        lines = lines[2:]
    for line in [line for line in lines if _looks_ahead(line)][:_NEXT_STEPS]:
        yield Item(wording.NEXT.format(text=shortened(line.text, _SAID_TOKENS)), line.line)
    question = prose.split(lines[-1])[-1] if lines else None
    if question and question.asks and len(information.topics(question.text)) >= _TOPICS:
        yield Item(wording.ASKED.format(text=shortened(question.text, _SAID_TOKENS)), question.line)


def _looks_ahead(line: prose.Sentence) -> bool:
    if line.text.endswith(":") or line.asks:
        return False
    return english.NEXT_STEP.within(line.heading) or bool(english.NEXT_STEP.opening(line.text))


def notes(entries: Sequence[Cited]) -> tuple[list[Item], list[Item]]:
    """The calling model's own account, the newest first: its next steps, and all the rest."""
    ahead: list[Item] = []
    rest: list[Item] = []
    seen: set[str] = set()
    for cited in reversed(entries):
        for line in prose.lines(cited) if cited.entry.kind == "notes" else ():
            if line.text in seen or line.text.endswith(":"):
                continue
            seen.add(line.text)
            label = wording.NOTED_UNDER if line.heading else wording.NOTED
            label = label.format(heading=shortened(line.heading.rstrip(":"), _TASK_TOKENS))
            started: set[bool] = set()
            is_ahead = False
            for sentence in prose.split(line):
                is_ahead = is_ahead or _looks_ahead(sentence)
                text = shortened(sentence.text, _NOTE_TOKENS)
                text = text if is_ahead in started else label + text
                started.add(is_ahead)
                (ahead if is_ahead else rest).append(
                    Item(text, line.line, ("note", line.line), joint=" ")
                )
    return ahead, rest
