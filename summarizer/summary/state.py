"""Where the work stands: the to-do list, and the last things that were said and done."""

import json
import re
from collections.abc import Iterator, Sequence

from ...storage import tokens
from ...storage.text import one_line
from ..messages import Cited
from . import acts, english, prose, wording
from .layout import Item, shortened
from .steps import Step, code, quoted
from .tasks import Task

_TASK_TOKENS = 60
_SAID_TOKENS = 70
_NOTE_TOKENS = 150
_REACH = 6000  # characters of a last message or output
_OUTPUT_CHARACTERS = 100
_ARGUMENT_CHARACTERS = 200
_NEXT_STEPS = 6
_REPORT_LINES = 6  # a longer answer was a piece of work, which a handover should mention
_ACTIONS = 6
_RECENT_STEPS = 30
_COMMANDS = 3

_VERDICT = re.compile(r"(?i)\b(?:passed|passing|succe\w+|ok|\d+ (?:errors?|tests?))\b")


def to_do(tasks: Sequence[Task]) -> tuple[list[Item], list[Item]]:
    """The open tasks, and the finished ones."""
    rows: dict[str, list[Item]] = {}
    for task in tasks:
        if label := wording.STATUSES.get(task.status, wording.TO_DO):
            row = rows.setdefault(label, [])
            text = shortened(task.text, _TASK_TOKENS)
            row.append(Item(text if row else f"{label}: {text}", task.line, label))
    done = rows.pop(wording.DONE, [])
    return [item for row in rows.values() for item in row], done


def latest(entries: Sequence[Cited], steps: Sequence[Step]) -> Iterator[Item]:
    """The assistant's last words, and what it last did that the file trail does not show."""
    spoken = (c for c in reversed(entries) if c.entry.kind == "assistant" and c.entry.text.strip())
    if last := next(spoken, None):
        yield from _last_words(last, worked=bool(steps))
    if steps and not steps[-1].result:
        yield Item(wording.UNANSWERED.format(call=steps[-1].label), steps[-1].call.line)
    recent = [step for step in reversed(steps[-_RECENT_STEPS:]) if step.result]
    runs = {step.command: step for step in steps if step.runs and step.result}
    for step in sorted(runs.values(), key=lambda step: -step.call.line)[:_COMMANDS]:
        if not step.went_wrong:
            lines = reversed(step.output[-_REACH:].split("\n"))
            verdicts = [line.strip("= \r") for line in lines if _VERDICT.search(line)]
            told = [quoted(verdict, _OUTPUT_CHARACTERS) for verdict in verdicts[:1]]
            text = wording.RAN.format(command=code(step.command, _ARGUMENT_CHARACTERS))
            yield Item(", ".join([text, *told]), step.call.line)
    for step in [step for step in recent if _acts(step)][:_ACTIONS]:
        arguments = json.dumps(dict(step.call.entry.arguments), ensure_ascii=False, default=str)
        call = code(arguments[1:-1].replace('"', ""), _ARGUMENT_CHARACTERS)
        text = wording.CALLED.format(tool=one_line(step.tool, _OUTPUT_CHARACTERS), arguments=call)
        yield Item(text, step.call.line)


def _acts(step: Step) -> bool:
    """Whether it may have changed the world outside: a booking, a message, a subagent's task."""
    is_other = step.is_passive or step.command or step.path or "patch" in step.verb
    return bool(step.call.entry.arguments) and not (is_other or step.failed)


def _last_words(cited: Cited, worked: bool) -> Iterator[Item]:
    lines = list(prose.lines(cited, _REACH))
    if not lines:
        return
    told = ""
    for line in lines[:_REPORT_LINES] if worked or lines[_REPORT_LINES:] else ():
        longer = f"{told} {line.text}{';' * (line.listed and line.text[-1] not in '.:!?')}"
        if _looks_ahead(line) or (told.count(" ") > 1 and not tokens.fits(longer, _SAID_TOKENS)):
            break
        told = longer
    told = shortened(prose.without(told.strip(" :;"), english.FILLER), _SAID_TOKENS)
    if " " in told:
        yield Item(wording.LAST_SAID.format(text=told), lines[0].line)
    for line in [line for line in lines if _looks_ahead(line)][:_NEXT_STEPS]:
        if line.text not in told:
            yield Item(wording.NEXT.format(text=shortened(line.text, _SAID_TOKENS)), line.line)
    question = prose.split(lines[-1])[-1]
    if question.asks and acts.has_substance(question.text) and question.text not in told:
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
            if line.text not in seen and not line.text.endswith(":"):
                seen.add(line.text)
                said = prose.split(line)
                turn = next((n for n, s in enumerate(said) if _looks_ahead(s)), len(said))
                rest += _noted(said[:turn])
                ahead += _noted(said[turn:])
    return ahead, rest


def _noted(said: Sequence[prose.Sentence]) -> Iterator[Item]:
    """One row, labelled so that it is never taken for the user's words."""
    for sentence in said:
        text = shortened(sentence.text, _NOTE_TOKENS)
        if sentence is said[0]:
            heading = shortened(sentence.heading.rstrip(":"), _TASK_TOKENS)
            text = (wording.NOTED_UNDER if heading else wording.NOTED).format(text, heading)
        yield Item(text, sentence.line, ("note", sentence.line), joint=" ")
