"""Why a change was made: the task in progress, or what the assistant said just before it."""

import bisect
from collections.abc import Sequence
from dataclasses import dataclass

from . import english, prose
from .layout import shortened
from .steps import Step
from .tasks import Task, lists

_PURPOSE_TOKENS = 28
_LONGEST_LIST = 100  # tasks that are looked through for the one in progress
_REACH = 2000  # characters; a longer message is a report, not a lead-in


@dataclass(frozen=True)
class Agenda:
    tasks: Sequence[Task]
    """The latest list."""
    in_progress: Sequence[tuple[int, str]]
    """From which line each task was being worked on."""

    def purpose(self, step: Step) -> str:
        text = step.argument("instruction", "explanation") or _lead_in(step)
        at = bisect.bisect(self.in_progress, (step.call.line, ""))
        text = text or (self.in_progress[at - 1][1] if at else "")
        return shortened(text, _PURPOSE_TOKENS)


def agenda(steps: Sequence[Step]) -> Agenda:
    tasks: Sequence[Task] = ()
    in_progress: list[tuple[int, str]] = []
    for line, tasks in lists(steps):
        in_progress.append(
            (line, next((t.text for t in tasks[-_LONGEST_LIST:] if t.status == "in_progress"), ""))
        )
    return Agenda(tasks, in_progress)


def _lead_in(step: Step) -> str:
    said = prose.sentences(step.lead_in, _REACH) if step.lead_in else []
    intents = [sentence.text for sentence in said if english.NARRATING.within(sentence.text)]
    if not intents:
        return ""
    return prose.without(intents[-1], english.FILLER, english.INTENDING).rstrip(":.")
