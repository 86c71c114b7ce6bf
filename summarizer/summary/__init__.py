"""A transcript as a handover: goal, rules, state, files, decisions and errors, with citations.

All of it is extracted, unless a writer is given: that writes the decisions and next steps only.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from ...storage import tokens
from ..messages import Cited
from . import state, wording
from .changes import changes
from .decisions import decisions
from .failures import failures
from .files import latest_code, trail
from .layout import Item, Section, fit
from .requests import goal
from .rules import in_force, rules
from .steps import steps
from .tasks import agenda
from .writer import ModelError, Prompt, Writer, written

__all__ = ["ModelError", "Prompt", "Summary", "Writer", "summarize"]

_SHRINKAGE = 3  # a summary near its source's size would make compaction loop
_ALWAYS_ALLOWED = 300  # tokens
# What each section may take of the budget before those after it have had their turn.
_GOAL, _RULES, _STATE, _FILES, _DECISIONS, _ERRORS, _READ = 0.25, 0.3, 0.2, 0.25, 0.15, 0.08, 0.15
_FINDINGS = 0.15  # in a run with tools; in a talk they get what the decisions leave
_LEAST_GOAL = 40  # tokens; a quarter of a tiny budget would not hold a sentence


@dataclass(frozen=True)
class Summary:
    text: str
    fell_back: bool = False
    """A model failed, so the summary is extracted. The text says so."""


def summarize(entries: Sequence[Cited], max_tokens: int, writer: Writer | None = None) -> Summary:
    """Markdown of at most `max_tokens`, and of at most a third of the source or 300 tokens."""
    budget = _budget(entries, max_tokens)
    by_model, notice = None, ""
    if writer:
        try:
            by_model = written(entries, max_tokens, writer)
        except ModelError as error:
            notice = wording.FELL_BACK.format(cause=error)
            if not tokens.fits(notice, budget // 2):
                notice = wording.FELL_BACK_BRIEFLY
    text = fit(_sections(entries, budget, by_model), budget, notice) if budget > 0 else ""
    return Summary(text, fell_back=bool(notice))


def _budget(entries: Sequence[Cited], max_tokens: int) -> int:
    source = 0
    for cited in entries:
        if source >= max_tokens * _SHRINKAGE:
            break
        source += tokens.estimate(cited.entry.text)
        source += sum(tokens.estimate(str(value)) for value in cited.entry.arguments.values())
    return min(max_tokens, max(_ALWAYS_ALLOWED, source // _SHRINKAGE))


def _sections(entries: Sequence[Cited], budget: int, by_model: list[Item] | None) -> list[Section]:
    """In the order in which they are given room."""
    done = steps(entries)
    changed = changes(done)
    planned = agenda(done)
    ruled = rules(entries, done)
    goal_room = min(budget, max(_LEAST_GOAL, int(budget * _GOAL)))
    asked, unasked = goal(entries, goal_room, ruled)
    root, edited, read = trail(entries, done, changed, planned)
    unresolved, errors, older = failures(done, changed)
    open_tasks, done_tasks = state.to_do(planned.tasks)
    noted_steps, noted = state.notes(entries)
    standing = [*noted_steps, *unresolved, *open_tasks, *state.latest(entries, done), *done_tasks]
    shown = [*asked, *ruled, *standing, *edited]
    found, findings, unread = (by_model, [], 0) if by_model else decisions(entries, shown, budget)
    opening = asked[0].text if asked else ""
    # A request that is nothing but a rule stays the goal.
    ruled = [rule for rule in in_force(ruled, entries) if rule.text not in opening]
    title = wording.WRITTEN if by_model else wording.DECISIONS
    where = wording.IN_FOLDER.format(root=root) if root else ""
    return [
        Section(wording.GOAL, asked, goal_room / budget, goal_room / budget, unasked),
        Section(wording.RULES, ruled, _RULES),
        Section(wording.STATE, standing, _STATE),
        Section(wording.FILES + where, edited, _FILES),
        Section(title, noted + found, _DECISIONS, unread=unread),
        Section(wording.FINDINGS, findings, _FINDINGS if done else 0, _FINDINGS * 2),
        Section(wording.ERRORS, errors, _ERRORS, unread=older),
        Section(wording.READ + ("" if changed else where), read, _READ),
        Section(wording.LATEST_CODE, latest_code(changed), 0),
    ]
