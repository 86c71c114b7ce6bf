"""A history as it would be sent under a plan: what is kept, its size, where it can be cut."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..formats import openai_responses
from ..formats.values import record
from ..messages import Message
from ..transcripts.journal import key_of
from ..transcripts.revisions import by_model
from . import sizes
from .plan import Plan
from .rewriting import rewritten


@dataclass(frozen=True)
class Row:
    message: Message
    turn: int | None
    """Its number in the transcript, if it is a turn."""

    @property
    def is_prompt(self) -> bool:
        return any(entry.kind == "system" for entry in self.message.entries)

    @property
    def outlasts_cut(self) -> bool:
        return self.is_prompt or record(self.message.raw).get("type") in openai_responses.SETTINGS

    @property
    def by_model(self) -> bool:
        return by_model(self.message.entries)


def split(rows: Sequence[Row], plan: Plan) -> tuple[list[Row], list[Row]]:
    """The prompts from before the plan's cut, and the rows after it with the plan's edits."""
    turns = (n for n, row in enumerate(rows) if row.turn is not None and row.turn >= plan.cut)
    start = next(turns, len(rows)) if plan.cut else 0
    prompts = {key_of(row.message.entries): row for row in rows[:start] if row.outlasts_cut}
    return list(prompts.values()), [_edited(row, plan) for row in rows[start:]]


def size(rows: Sequence[Row]) -> int:
    return sum(sizes.of_message(row.message) for row in rows)


def starts(rows: Sequence[Row]) -> list[int]:
    """The turns at which the rest of the history is valid without what came before.

    No call is parted from its result, nor a model's reasoning from its answer. The rest starts
    with the model, if it ever speaks, since the message that marks the cut is in the user's role.
    """
    calls: dict[str, int] = {}
    found: list[tuple[int, bool]] = []
    after_model = False
    for row in rows:
        if row.turn is None:
            after_model = after_model and not row.message.entries
            continue
        entries = row.message.entries
        if not (row.by_model and after_model) and (row.by_model or entries[0].kind != "result"):
            found.append((row.turn, row.by_model))
        for entry in entries:
            if entry.kind == "call":
                calls[entry.call_id] = row.turn
            while (
                entry.kind == "result"
                and found
                and found[-1][0] > calls.get(entry.call_id, row.turn)
            ):
                found.pop()
        after_model = row.by_model
    return [turn for turn, by_model in found if by_model] or [turn for turn, _ in found]


def _edited(row: Row, plan: Plan) -> Row:
    if not (edits := plan.edits.get(str(row.turn))):
        return row
    return Row(rewritten(row.message, {name: text for name, (_, text) in edits.items()}), row.turn)
