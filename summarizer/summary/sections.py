"""The sections of a summary, in the order in which they are given room."""

from collections.abc import Sequence

from ..messages import Cited
from . import state, wording
from .changes import changes
from .decisions import decisions
from .failures import failures
from .files import trail
from .layout import Item, Section
from .purposes import agenda
from .requests import goal
from .rules import rules
from .source import Subjects
from .steps import steps

# What each section may take of the budget before those after it have had their turn.
_GOAL, _RULES, _STATE, _FILES, _DECISIONS, _ERRORS, _READ = 0.25, 0.3, 0.2, 0.25, 0.15, 0.08, 0.3
_LEAST_GOAL = 40  # tokens; a quarter of a tiny budget would not hold a sentence


def sections(entries: Sequence[Cited], budget: int, by_model: list[Item] | None) -> list[Section]:
    done = steps(entries)
    changed = changes(done)
    planned = agenda(done)
    ruled = rules(entries, done)
    goal_room = min(budget, max(_LEAST_GOAL, int(budget * _GOAL)))
    asked, unasked = goal(entries, goal_room, ruled)
    files = trail(done, changed, Subjects(entries), planned)
    failed = failures(done, changed)
    open_tasks, done_tasks = state.to_do(planned.tasks)
    noted_steps, noted = state.notes(entries)
    standing = [*noted_steps, *failed.open, *open_tasks, *state.latest(entries, done), *done_tasks]
    if by_model:
        decided = Section(wording.WRITTEN, noted + by_model, _DECISIONS)
    else:
        found, unread = decisions(entries, [*asked, *ruled, *standing, *files.changed], budget)
        decided = Section(wording.DECISIONS, noted + found, _DECISIONS, unread=unread)
    where = wording.IN_FOLDER.format(root=files.root) if files.root else ""
    return [
        Section(wording.GOAL, asked, goal_room / budget, goal_room / budget, unasked),
        Section(wording.RULES, ruled, _RULES),
        Section(wording.STATE, standing, _STATE),
        Section(wording.FILES + where, files.changed, _FILES),
        decided,
        Section(wording.ERRORS, failed.past, _ERRORS, unread=failed.undrafted),
        Section(wording.READ + ("" if changed else where), files.read, _READ),
    ]
