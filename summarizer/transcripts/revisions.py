"""Tells a history whose old turns were rewritten from another history with the same past.

Some programs rewrite an old turn with every new one. To fork each time would store the square of
their turns, so a fork that is rewritten again gets only the changed turns appended.
"""

from collections.abc import Sequence

from ...storage.store import File, Store
from ..messages import Entry, Message
from . import journal

# One turn such as "Done." may be in any two histories.
_FEWEST_TURNS_ALIKE = 2


def rewritten(
    store: Store, file: File, sent: Sequence[tuple[Message, str]], stored: Sequence[str], start: int
) -> list[int]:
    """The numbers of the changed turns, if `sent` is the transcript from `start` on, and longer."""
    pairs = enumerate(zip(sent, stored[start:], strict=False), start)
    changed = {number: message for number, ((message, key), old) in pairs if key != old}
    if not changed or not len(sent) > len(stored) - start >= 2 * len(changed):
        return []
    if len(stored) - min(changed) - len(changed) >= _FEWEST_TURNS_ALIKE:
        return [*changed]
    # Two agents with one past differ at their ends too, so there more must speak for a rewrite.
    turns = journal.by_turn(journal.load(store, file))
    olds = ([cited.entry for cited in journal.cited(store, file, [turns[n]])] for n in changed)
    news = (message.entries for message in changed.values())
    return [*changed] if all(map(_is_cut_down, olds, news)) else []


def _is_cut_down(old: Sequence[Entry], new: Sequence[Entry]) -> bool:
    """Whether the turn was dropped, lost its end, or is a shorter result of the same call."""
    if not old or by_model(old) != by_model(new):
        return True
    was, now = old[0], new[0]
    if was.kind == now.kind == "result" and was.call_id == now.call_id:
        return len(now.text) < len(was.text)
    return bool(now.text) and was.text.startswith(now.text)


def by_model(entries: Sequence[Entry]) -> bool:
    return any(entry.kind in ("assistant", "thinking", "call") for entry in entries)
