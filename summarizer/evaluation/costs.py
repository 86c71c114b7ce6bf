"""What a run's requests cost, in units of one input token at the plain price."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..messages import Message
from . import chat

# Anthropic's list prices, relative to input. Other providers' are near them.
CACHE_READ, CACHE_WRITE, OUTPUT = 0.1, 1.25, 5


@dataclass(frozen=True)
class Cost:
    input_tokens: int
    without_caching: int
    with_caching: int


class Meter:
    """The run's own answers are the same under every strategy, so their price is left out."""

    def __init__(self) -> None:
        self._last: Sequence[Message] = ()
        self._cached = self._fresh = self._apart = self._output = 0

    def request(self, messages: Sequence[Message], tool_tokens: int) -> int:
        """Returns its size. The cache holds the last request, up to the first changed message."""
        pairs = enumerate(zip(self._last, messages, strict=False))
        changed = (n for n, (old, new) in pairs if old is not new and old.entries != new.entries)
        same = next(changed, min(len(self._last), len(messages)))
        size = tool_tokens + chat.size(messages)
        cached = tool_tokens + chat.size(messages[:same]) if self._last else 0
        self._cached += cached
        self._fresh += size - cached
        self._last = list(messages)
        return size

    def extra(self, *, sent: int = 0, written: int = 0) -> None:
        """Model work that a strategy adds: a summary, or the call of a read-back."""
        self._apart += sent
        self._output += written

    @property
    def cost(self) -> Cost:
        extra = self._apart + self._output * OUTPUT
        return Cost(
            self._cached + self._fresh + self._apart,
            self._cached + self._fresh + extra,
            round(self._cached * CACHE_READ + self._fresh * CACHE_WRITE) + extra,
        )
