"""When compaction starts, and how far it then goes."""

from dataclasses import dataclass

from ...storage.errors import CtxfsError
from . import wording

_SMALLEST_WINDOW = 100

# Shares of the room between the system prompt and the trigger. Every trigger breaks the prompt
# cache, so it should be long until the next; and every later request pays for what is kept.
_TARGET = 0.5
# Above this even the recent tool output gives way, or the very next turn would trigger again.
_CROWDED = 0.8
_SUMMARY = 0.3
_CLIPPED = 0.125
_FEWEST_SUMMARY_TOKENS, _MOST_SUMMARY_TOKENS = 100, 2000
# With less of the trigger left than this, the trigger applies to what the prompt leaves free.
_LEAST_ROOM = 0.1


@dataclass(frozen=True)
class Settings:
    context_window: int
    trigger: float
    keep_recent: int
    max_turns: int | None

    def __post_init__(self) -> None:
        if self.context_window < _SMALLEST_WINDOW:
            raise CtxfsError(wording.BAD_WINDOW.format(least=_SMALLEST_WINDOW))
        if not 0 < self.trigger <= 1:
            raise CtxfsError(wording.BAD_TRIGGER)
        if self.keep_recent < 0:
            raise CtxfsError(wording.BAD_KEEP)
        if self.max_turns is not None and self.max_turns < 2:
            raise CtxfsError(wording.BAD_TURNS)

    @property
    def kept_turns(self) -> int:
        most = self.keep_recent if self.max_turns is None else self.max_turns - 1
        return max(1, min(self.keep_recent, most))


@dataclass(frozen=True)
class Budget:
    """In tokens. The first three are sizes of the whole window."""

    limit: int
    crowded: int
    target: int
    summary: int
    clipped: int
    """What stays of a recent text that is too large."""


def budget(settings: Settings, prompt: int) -> Budget:
    limit = settings.context_window * settings.trigger
    room = limit - prompt
    if room < limit * _LEAST_ROOM:
        room = max(0, settings.context_window - prompt) * settings.trigger
    return Budget(
        limit=prompt + int(room),
        crowded=prompt + int(room * _CROWDED),
        target=prompt + int(room * _TARGET),
        summary=min(max(int(room * _SUMMARY), _FEWEST_SUMMARY_TOKENS), _MOST_SUMMARY_TOKENS),
        clipped=int(room * _CLIPPED),
    )
