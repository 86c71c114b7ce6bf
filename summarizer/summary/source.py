"""The functions and classes in source code, and what an edit did to them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..surroundings import landmarks

_REACH = 30_000  # characters of a file or an edit that are looked through
_NUMBERED = re.compile(r"(?: *(\d{1,7})(?:→|\t|\| ))?(.*)")
_NAME = re.compile(
    r"\b(?:def|class|func|fn|fun|function|struct|enum|interface|trait|type|module)\*? "
    r"(?:\([^()]*\) )?([\w$]+)|\b(\w+) ?(?:=|:(?!:)|\((?!['\"`]))"
)
_NO_STATEMENT = ("{", "}", ")", "]", "#", "/", "*", '"""')


@dataclass(frozen=True)
class Line:
    text: str
    number: str
    """In its file, if the tool showed it."""
    owner: str
    """The innermost function or class that it defines or belongs to."""
    defines: bool


def statements(text: str) -> Iterator[Line]:
    """The lines of code, with or without a reading tool's line numbers, but for comments."""
    around: list[tuple[int, str]] = []
    for number, line in _NUMBERED.findall(text, 0, _REACH):
        if (bare := line.strip()) and not bare.startswith(_NO_STATEMENT):
            indent = landmarks.indent(line)
            while around and around[-1][0] >= indent:
                around.pop()
            if name := landmarks.is_definition(line) and _NAME.search(line):
                around.append((indent, name[1] or name[2]))
            yield Line(bare, number, around[-1][1] if around else "", bool(name))


def difference(old: str, new: str) -> tuple[list[Line], list[Line]]:
    """The lines that an edit took out, and those that it put in."""
    before, after = ({(x.text, x.owner): x for x in statements(text)} for text in (old, new))
    gone = [line for key, line in before.items() if key not in after]
    return gone, [line for key, line in after.items() if key not in before]


def fates(old: str, new: str, file: Sequence[Line]) -> dict[str, str]:
    """What was added, removed or changed. `file` places a line that the edit alone does not."""
    gone, come = difference(old, new)
    removed, added = ({line.owner for line in lines if line.defines} for lines in (gone, come))
    found: dict[str, str] = {}
    for line in [*come, *gone]:
        if (line.owner in added) != (line.owner in removed):
            found[line.owner] = "added" if line.owner in added else "removed"
        elif line.owner:
            found[line.owner] = "changed"
    for line in [line for line in [*gone[:1], *come[:1]] if not line.owner]:
        owners = {seen.owner for seen in file if seen.text == line.text} - {""}
        if len(owners) == 1:
            found.setdefault(owners.pop(), "changed")
    return found
