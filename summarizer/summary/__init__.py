"""A transcript as a handover: goal, rules, state, files, decisions and errors, with citations.

All of it is extracted, unless a writer is given: that writes the decisions and next steps only.
"""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

from ...storage import tokens
from ..messages import Cited
from . import failures, state, wording
from .changes import changes
from .decisions import decisions
from .files import trail
from .layout import Item, Section, fit
from .requests import goal
from .rules import rules
from .steps import steps
from .writer import ModelError, Prompt, Writer, prompts, written

__all__ = ["ModelError", "Prompt", "Summary", "Writer", "prompts", "summarize"]

_SHRINKAGE = 3  # a summary near its source's size would make compaction loop
_ALWAYS_ALLOWED = 300  # tokens
_LEAST_GOAL = 36  # tokens; a quarter of a tiny budget would not hold a sentence

# What each section may take of the budget before those after it have had their turn.
_GOAL, _RULES, _STATE, _FILES, _DECISIONS, _ERRORS, _READ = 0.25, 0.5, 0.2, 0.3, 0.15, 0.08, 0.2
_OPEN_FAILURES = 3  # the newest are the state of the work; older ones were mostly passed by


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
    return Summary(fit(_sections(entries, budget, by_model), budget, notice), bool(notice))


def _budget(entries: Sequence[Cited], max_tokens: int) -> int:
    source = 0
    for cited in entries:
        if source >= max_tokens * _SHRINKAGE:
            break
        source += tokens.estimate(cited.entry.text)
        source += sum(tokens.estimate(str(value)) for value in cited.entry.arguments.values())
    return max(1, min(max_tokens, max(_ALWAYS_ALLOWED, source // _SHRINKAGE)))


def _sections(entries: Sequence[Cited], budget: int, by_model: list[Item] | None) -> list[Section]:
    done = steps(entries)
    changed = changes(done)
    ruled = rules(entries, done)
    goal_room = min(budget, max(_LEAST_GOAL, int(budget * _GOAL)))
    asked = goal(entries, goal_room, ruled)
    files = trail(entries, done, changed)
    failed = failures.failures(done)
    unresolved = [failure for failure in failed if not failure.success][:_OPEN_FAILURES]
    past = [f for f in failed if all(f is not other for other in unresolved)]
    errors = failures.described(past, changed)
    open_tasks, done_tasks = state.to_do(done)
    noted_steps, noted = state.notes(entries)
    standing = [
        *noted_steps,
        *open_tasks,
        *failures.described(unresolved, changed),
        *state.latest(entries, done),
        *done_tasks,
    ]
    shown = list(itertools.chain(asked.items, ruled, standing))
    decided, unread = (by_model, 0) if by_model else decisions(entries, shown, budget)
    files_title = wording.FILES_IN.format(root=files.root) if files.root else wording.FILES
    read_title = (
        wording.READ_IN.format(root=files.root) if files.root and not changed else wording.READ
    )
    return [
        Section(wording.GOAL, asked.items, goal_room / budget, goal_room / budget, asked.unread),
        Section(wording.RULES, ruled, _RULES),
        Section(wording.STATE, standing, _STATE),
        Section(files_title, files.changed + files.details, _FILES),
        Section(
            wording.WRITTEN if by_model else wording.DECISIONS,
            noted + decided,
            _DECISIONS,
            unread=unread,
        ),
        Section(wording.ERRORS, errors, _ERRORS, unread=len(past) - len(errors)),
        Section(read_title, files.read, _READ),
    ]
