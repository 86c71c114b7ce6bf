"""The earlier lines that say where a line is."""

import functools
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import compress, islice

from ..documents.pages import MARKER
from . import landmarks
from .landmarks import DATE, FENCE, HEADING

_DEFINITIONS = 2  # a method and its class
_DEEPEST_INDENT = 80
_YAML_KEY = re.compile(r"[^:]*:\s*(?:[|>]-?\s*)?$|\s*- (?:name|id):")
_TRANSCRIPT_HEADER = re.compile(r"## (?:system|user|assistant|thinking|call|result|host|notes)\b")
# Without a name that says Markdown, `# text` is more often a comment than a heading.
_SECTION = (
    r"#{2,6} +\S|\[page \d|diff --git |(?:={2,}|-{3,}|\*{3,}) ?\w.{0,100}[=*-]{2}\s*$"
    r"|(?:Chapter|CHAPTER|Section|SECTION|Part|PART|Session|Day|Act|ACT)"
    r" (?:\d+|[IVX]+)\b(?: ?[:(—–-].{0,80}|\.?\s*)$"
)
# A date that heads entries has a line almost to itself. One with seconds is a log's timestamp.
_DATE_LINE = r"(?=[^0-9]{0,60}+[0-9])(?!.{65})(?=.*[0-9]{4})(?!.*\d:\d\d:\d\d).*[^.?!]$"
_PLAIN_LANDMARK = re.compile(rf"(?! {{4}}|\t)(?:(?P<section>{_SECTION})|{_DATE_LINE})")
_WORD = re.compile(r"\b(?!(?:am|pm|at|on|of)\b)[^\W\d]{2,}", re.IGNORECASE)
_WORDS_BESIDE_A_DATE = 2


def surroundings(name: str, lines: Sequence[str], index: int) -> list[int]:
    """The indexes of the lines to show before `lines[index]`, in order.

    `name` is the file's path. `lines` may be any run of its lines.
    """
    suffix = landmarks.suffix(name)
    if name.startswith("/transcripts/"):
        return _nearest(_TRANSCRIPT_HEADER.match, lines, index)
    if suffix in landmarks.SOURCE_SUFFIXES:
        return _definitions(landmarks.is_definition, lines, index)
    if suffix in ("yaml", "yml"):
        return _definitions(_YAML_KEY.match, lines, index)
    if suffix in landmarks.MARKDOWN_SUFFIXES:
        place = _heading(lines, index) or _section(lines, index)
    else:
        place = _definitions(landmarks.is_definition, lines, index)
        if place or landmarks.is_definition(lines[index]):
            return place
        place = _section(lines, index)
    # A page's marker is a section too, so without a place there is no page.
    return sorted({*place, *_nearest(MARKER.match, lines, index)}) if place else []


def _upwards(matches: Callable[[str], object], lines: Sequence[str], start: int) -> Iterator[int]:
    """The matching lines from `start` up. The loop is in C, for it runs for every search hit."""
    return compress(
        range(start, -1, -1), map(matches, islice(reversed(lines), len(lines) - start - 1, None))
    )


def _nearest(matches: Callable[[str], object], lines: Sequence[str], index: int) -> list[int]:
    found = next(_upwards(matches, lines, index), index)
    return [found] if found < index else []


def _definitions(defines: Callable[[str], object], lines: Sequence[str], index: int) -> list[int]:
    found: list[int] = []
    while len(found) < _DEFINITIONS and (depth := landmarks.indent(lines[index])):
        outer = _nearest(_shallower_than(min(depth, _DEEPEST_INDENT)).match, lines, index)
        if not outer:
            break
        index = outer[0]
        if defines(lines[index]):
            found.insert(0, index)
    return found


@functools.cache
def _shallower_than(depth: int) -> re.Pattern[str]:
    """Not a comment, a label or the rest of a signature, whose indent says nothing of the block."""
    return re.compile(
        rf"[ \t]{{0,{depth - 1}}}+(?=[^\s)\]{{#/*])"
        r"(?!(?:public|private|protected|out|done|fail|error):)"
    )


def _heading(lines: Sequence[str], index: int) -> list[int]:
    for found in _upwards(HEADING.match, lines, index):
        # A run may start inside a code block, so only a fence that names a language surely opens.
        fence = _nearest(FENCE.match, lines, found) if lines[found].startswith("# ") else []
        if not fence or not lines[fence[0]].strip("`~ \r"):
            return [found] if found < index else []
    return []


def _section(lines: Sequence[str], index: int) -> list[int]:
    if DATE.match(lines[index].lstrip("[")):  # a line that dates itself needs no date above it
        return _nearest(MARKER.match, lines, index)
    for found in _upwards(_PLAIN_LANDMARK.match, lines, index):
        landmark = _PLAIN_LANDMARK.match(lines[found])
        if (landmark and landmark["section"]) or _is_date(lines[found]):
            return [found] if found < index else _nearest(MARKER.match, lines, index)
    return []


def _is_date(line: str) -> bool:
    rest, dates = DATE.subn("", line)
    return dates == 1 and len(_WORD.findall(rest)) <= _WORDS_BESIDE_A_DATE
