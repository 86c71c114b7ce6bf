"""What is left of a run: whether a statement is still in a window, and what can be read back."""

import itertools
import re
from collections.abc import Iterable, Sequence

from ...storage.text import encodable
from ..messages import Message
from . import chat

# Of a statement's pairs of adjacent words. Less than all, since a summary drops a greeting or
# markup; far more than any other text on the same subject has.
_SAME_STATEMENT = 0.7
# Scripts without spaces are compared character by character.
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+")


def absent(statements: Sequence[str], messages: Iterable[Message]) -> list[str]:
    """The statements that no message holds. A tool's output is not where an agent takes orders."""
    missing = {statement: _pairs(statement) for statement in statements}
    for entry in (entry for message in messages for entry in message.entries):
        if missing and entry.kind not in ("call", "result"):
            words = _words(entry.text)
            said = {*itertools.pairwise(words), *zip(words)}
            missing = {
                statement: pairs
                for statement, pairs in missing.items()
                if len(pairs & said) < len(pairs) * _SAME_STATEMENT
            }
    return list(missing)


def recoverable(originals: Sequence[Message], readable: Iterable[str]) -> float:
    """The share of the original characters that lie in a line which can still be read whole."""
    text = encodable("\n".join(readable))
    whole = set(_lines([text]))
    lines = _lines(map(encodable, chat.texts(originals)))
    lost = {line for line in set(lines) - whole if line not in text}
    total = sum(map(len, lines))
    return 1 - sum(len(line) for line in lines if line in lost) / total if total else 1.0


def _lines(texts: Iterable[str]) -> list[str]:
    return [line.strip() for text in texts for line in text.split("\n")]


def _words(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


def _pairs(text: str) -> set[tuple[str, ...]]:
    words = _words(text)
    return set(itertools.pairwise(words)) or set(zip(words))
