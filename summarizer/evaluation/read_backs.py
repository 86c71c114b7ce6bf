"""The price of forgetting: a call that uses a name from outside the window must look it up first.

Without this charge, throwing everything away would be the cheapest strategy. Every strategy pays
the same for the same name, even one that has nowhere to look it up.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ...storage import tokens
from ..messages import Message
from . import chat

TOOL = "read_back"
PAGE_TOKENS = 1000  # the most that a search returns by default

_CHARACTERS_BEFORE = 400
_WORD = re.compile(r"\w+(?:\.[a-z]{1,4}\b)?")
_SHORTEST, _LONGEST = 5, 100
# What sets a name apart from a word that anyone could write: snake_case, camelCase, a file's
# extension, or letters with digits.
_UNGUESSABLE = re.compile(r"[^\W_][_.][^\W_]|[a-z][A-Z]|[^\W\d_]\d|\d[^\W\d_]")


@dataclass(frozen=True)
class ReadBack:
    names: list[str]
    text: str
    """A page of the original text around each name."""


class Names:
    """Where each name in a run was last seen."""

    def __init__(self) -> None:
        self._texts: dict[str, str] = {}

    def note(self, message: Message) -> None:
        for text in chat.texts([message]):
            self._texts.update(dict.fromkeys(_names([text]), text))

    def needed(self, turn: Message, window: Sequence[Message]) -> ReadBack | None:
        """What the model must read back before it can take this turn."""
        used = [name for name in _names(chat.arguments_of(turn)) if name in self._texts]
        shown = list(chat.texts(window)) if used else []
        missing = [name for name in used if not any(name in text for text in shown)]
        pages: dict[str, str] = {}
        for name in missing:
            if not any(name in page for page in pages.values()):
                text = self._texts[name]
                start = max(0, text.rindex(name) - _CHARACTERS_BEFORE)
                pages[name] = tokens.clip(text[start:], PAGE_TOKENS)
        return ReadBack(list(pages), "\n".join(pages.values())) if pages else None


def _names(texts: Iterable[str]) -> list[str]:
    words = dict.fromkeys(word for text in texts for word in _WORD.findall(text))
    return [w for w in words if _SHORTEST <= len(w) <= _LONGEST and _UNGUESSABLE.search(w)]
