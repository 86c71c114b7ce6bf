"""Makes a history fit a window: stand-ins at once, then pointers, then a summary."""

import dataclasses
import typing
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ...storage.errors import CtxfsError
from ...storage.store import Store
from .. import defaults, formats
from ..formats.values import parsed, record
from ..messages import Message
from ..summary import Writer
from ..transcripts import journal, recording
from . import placing, plan, settings, sizes, window, wording
from .ladder import Ladder
from .moving import copies_pointer
from .plan import Plan, Step
from .rewriting import pieces
from .window import Row

__all__ = ["Compacted", "compact", "copies_pointer"]


@dataclass(frozen=True)
class Compacted:
    messages: list[Any]
    system: Any
    """None unless one was given, or the provider takes the summary nowhere else."""
    tokens_before: int
    tokens_after: int
    steps: list[Step]
    """What was done to the messages given. Empty if they are returned as they were."""


def compact(
    store: Store,
    messages: object,
    *,
    context_window: int,
    system: object = None,
    session: str | None = None,
    trigger: float = defaults.TRIGGER,
    keep_recent: int = defaults.KEEP_RECENT,
    max_turns: int | None = None,
    writer: Writer | None = None,
) -> Compacted:
    """Stores the history, and returns it in its own format, small enough to send."""
    chosen = settings.Settings(context_window, trigger, keep_recent, max_turns)
    given, has_system = _read(messages, system)
    recorded = recording.record(store, given, session)
    rows = _rows(given, recorded)
    budget = settings.budget(chosen, window.size([row for row in rows if row.is_prompt]))
    place = placing.place_for(rows, has_system)
    keys = journal.keys(store, recorded.file).turns
    ladder = Ladder(store, recorded.file, keys, rows, chosen, budget, place, given[-1], writer)
    decided = _decide(ladder, recorded.cut.turns if recorded.cut else 0)
    opening, kept = ladder.shown(decided)
    sent = [*opening, *(row.message for row in kept)]
    raws = [message.raw for message in sent]
    apart = has_system or (decided.cut and decided.place == "system")
    prompt = raws.pop(0)["content"] if apart else None
    before, after = (sum(map(sizes.of_message, history)) for history in (given, sent))
    steps = _steps(rows, decided, recorded.missing, too_large=after > context_window)
    return Compacted(raws, prompt, before, after, steps)


def _read(messages: object, system: object) -> tuple[list[Message], bool]:
    """The messages, after the separate system prompt if there is one."""
    request = record(parsed(messages) if isinstance(messages, str) else messages)
    if system is None and "system" in request:
        messages, system = request.get("messages"), request["system"]
    if not isinstance(system, str | list | None):
        raise CtxfsError(wording.BAD_SYSTEM)
    given = formats.read_messages(messages)
    if any(message.format in formats.HOSTS for message in given):
        raise CtxfsError(wording.HOST_RECORDS)
    if system is None:
        return given, False
    prompt: dict[str, object] = {"role": "system", "content": system}
    return formats.read_messages([prompt]) + given, True


def _rows(given: Sequence[Message], recorded: recording.Recorded) -> list[Row]:
    """The history without what an earlier compaction added to it."""
    rows = [Row(*pair) for pair in zip(given, recorded.numbers, strict=True)]
    if not recorded.cut:
        return rows
    index = recorded.cut.index
    prompts = (placing.without_summary(row.message) for row in rows[:index] if row.is_prompt)
    settings = [row for row in rows[:index] if row.outlasts_cut and not row.is_prompt]
    return [Row(prompt, None) for prompt in prompts] + settings + rows[index + 1 :]


def _decide(ladder: Ladder, already_cut: int) -> Plan:
    store, file = ladder.store, ladder.transcript
    reach = max((row.turn + 1 for row in ladder.rows if row.turn is not None), default=already_cut)
    old = known = plan.load(store, file)
    # What was decided for a turn does not hold for a rewritten one.
    revisions = journal.keys(store, file).revisions
    if (
        not old
        or old.settings != repr(ladder.settings)
        or old.revisions != revisions
        or old.reach > reach
        or old.cut < already_cut
    ):
        known = Plan(repr(ladder.settings), revisions=revisions)
        old = ladder.cutting(known, already_cut) if already_cut else known
    new = ladder.climb(old)
    if new != known:
        with store.writing():
            plan.save(store, file, dataclasses.replace(new, reach=reach))
            recording.add_aliases(store, file, _aliases(ladder, new))
    return new


def _aliases(ladder: Ladder, decided: Plan) -> dict[str, str]:
    """The keys that the edited turns will have when they come back, and their originals' keys."""
    _, kept = ladder.shown(decided)
    returning = formats.read_messages([row.message.raw for row in kept]) if kept else []
    keys = zip((journal.key_of(message.entries) for message in returning), kept, strict=True)
    pairs = ((key, ladder.keys[row.turn]) for key, row in keys if row.turn is not None)
    return {key: original for key, original in pairs if key != original}


def _steps(rows: Sequence[Row], decided: Plan, missing: bool, too_large: bool) -> list[Step]:
    taken: set[Step] = {"too large"} if too_large else set()
    if missing:
        taken.add("missing")
    for row in rows:
        if row.turn is not None and row.turn < decided.cut:
            taken.add("summary")
        elif edits := decided.edits.get(str(row.turn)):
            changes = ((p, edits[p.name]) for p in pieces(row.message) if p.name in edits)
            taken.update(step for piece, (step, text) in changes if not piece.text.startswith(text))
    return [step for step in typing.get_args(Step) if step in taken]
