"""The names in source code, and which of them the work is about."""

import functools
import re
from collections import Counter
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from ..messages import Cited

Role = Literal["defines", "calls", "imports", "uses"]

_NAMES = 6  # after one verb; more would be a list, not an account
_TALK_REACH = 40_000  # characters of the latest talk that show which names matter
_ENTRY_REACH = 6000

_NOT_CODE = (".md", ".txt", ".rst", ".csv", ".log", ".lock", ".gitignore")
_WORD = re.compile(r"\w{4,}", re.ASCII)
_IDENTIFIER = re.compile(r"(?:[A-Za-z][a-z\d]{1,30}[A-Z]|_?[A-Za-z][A-Za-z\d]{0,30}_)\w{1,50}")
_COMMENT = re.compile(r"(?:^|[\s→])(?:#|//|/\*|\*) [^\n]*")
_IMPORT = re.compile(r"import ([^\n]*)")
_CALL = re.compile(r"\b(\w+)\(", re.ASCII)
_DEFINITION = re.compile(
    r"(?:def|class|function|func|fn|interface|struct|enum|trait) (?!__)([A-Za-z_]\w{3,50}) ?[(:{<]"
)


@dataclass(frozen=True)
class Subjects:
    entries: Sequence[Cited]

    @functools.cached_property
    def mentions(self) -> Counter[str]:
        """How many of the latest messages and calls have each identifier."""
        counted: Counter[str] = Counter()
        left = _TALK_REACH
        for cited in reversed(self.entries):
            entry = cited.entry
            if entry.kind in ("user", "assistant", "thinking", "call"):
                text = " ".join([entry.text, *map(str, entry.arguments.values())])[:_ENTRY_REACH]
                counted.update(identifiers(text).keys())
                if (left := left - len(text)) < 0:
                    break
        return counted

    def foremost(self, counts: Mapping[str, int]) -> list[str]:
        return sorted(counts, key=lambda name: (-self.mentions[name], -counts[name]))[:_NAMES]


def is_code(path: str) -> bool:
    return not path.lower().endswith(_NOT_CODE)


def identifiers(text: str) -> Counter[str]:
    """The compound names, which no prose has by chance."""
    words = Counter(_WORD.findall(text))
    return Counter({word: n for word, n in words.items() if _IDENTIFIER.fullmatch(word)})


def uncommented(text: str) -> str:
    return _COMMENT.sub("", text)


def roles(text: str, known: Container[str] = ()) -> dict[Role, dict[str, int]]:
    """What code does with each name in it that is not `known`, and how often it has the name."""
    counts = identifiers(text)
    imported = identifiers(" ".join(_IMPORT.findall(text)))
    found: dict[Role, dict[str, int]] = {"defines": {}, "calls": {}, "imports": {}, "uses": {}}
    found["defines"] = {
        name: counts[name] for name in _DEFINITION.findall(text) if name not in known
    }
    called = set(_CALL.findall(text))
    for name, count in counts.items():
        if name not in known and name not in found["defines"]:
            role = "imports" if name in imported else "calls" if name in called else "uses"
            found[role][name] = count
    return found
