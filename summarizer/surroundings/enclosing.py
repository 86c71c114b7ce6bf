"""The earlier lines that say where a line is."""

import bisect
import functools
import re
from collections.abc import Sequence
from itertools import compress, count

from ..documents.pages import MARKER
from . import landmarks
from .landmarks import DATE, FENCE, HEADING

_DEFINITIONS = 2  # a method and its class
_DEEPEST_INDENT = 80
_LONGEST_BLOCK = 400  # lines; without a bound, each hit in indented data would read all above it
# Not a comment, a label or the rest of a signature, whose indent says nothing of the block.
_CODE = re.compile(r"[ \t]*+(?=[^\s)\]{#/*])(?!(?:public|private|protected|out|done|fail|error):)")
_YAML = ("yaml", "yml")
_YAML_KEY = re.compile(r"[^:]*:\s*(?:[|>]-?\s*)?$|\s*- (?:name|id):")
_TRANSCRIPT_HEADER = re.compile(r"## (?:system|user|assistant|thinking|call|result|host|notes)\b")
# Without a name that says Markdown, `# text` is more often a comment than a heading.
_SECTION = re.compile(
    r"#{2,6} +\S|\[page \d|diff --git |(?:={2,}|-{3,}|\*{3,}) ?\w.{0,100}[=*-]{2}\s*$"
    r"|(?:Chapter|CHAPTER|Section|SECTION|Part|PART|Session|Day|Act|ACT)"
    r" (?:\d+|[IVX]+)\b(?: ?[:(—–-].{0,80}|\.?\s*)$"
)
# A date that heads entries has a line almost to itself. One with seconds is a log's timestamp.
_DATE_LINE = (
    r"(?!.{65})(?=[^0-9]*+[0-9])(?=.*?(?:[0-9]{4}[-/年]|[./ ][0-9]{4}))(?!.*\d:\d\d:\d\d).*[^.?!]$"
)
_PLAIN_LANDMARK = re.compile(rf"(?! {{4}}|\t|$)(?:{_SECTION.pattern}|{_DATE_LINE})")
_WORD = re.compile(r"\b(?!(?:am|pm|at|on|of)\b)[^\W\d]{2,}", re.IGNORECASE)
_WORDS_BESIDE_A_DATE = 2


class Surroundings:
    """Within any run of a file's lines. Hits come in clusters, so it remembers what it finds."""

    def __init__(self, path: str, lines: Sequence[str]) -> None:
        self._lines = lines
        self._suffix = landmarks.suffix(path)
        self._is_transcript = path.startswith("/transcripts/")
        self._defines = _YAML_KEY.match if self._suffix in _YAML else landmarks.is_definition
        self._within: dict[int, list[int]] = {}
        self._blocks: dict[int, list[int]] = {}
        self._matches: dict[re.Pattern[str], list[int]] = {}

    def of(self, index: int) -> list[int]:
        """The indexes of the lines to show before `lines[index]`, in order."""
        if self._is_transcript:
            return _nearest(self._matching(_TRANSCRIPT_HEADER), index)
        if self._suffix in landmarks.MARKDOWN_SUFFIXES:
            place = _nearest(self._headings, index) or self._section(index)
        else:
            place = self.definitions(index)
            is_code = self._suffix in landmarks.SOURCE_SUFFIXES or self._suffix in _YAML
            if place or is_code or landmarks.is_definition(self._lines[index]):
                return place
            place = self._section(index)
        # A page's marker is a section too, so without a place there is no page.
        return sorted({*place, *self._page(index)}) if place else []

    def definitions(self, index: int) -> list[int]:
        """The function or class that a line is in, after the one that this is in."""
        if index not in self._within:
            outer = _block_start(self._lines, index)
            self._within[index] = [] if outer is None else self._down_to(outer)
        return self._within[index]

    def _down_to(self, start: int) -> list[int]:
        if start not in self._blocks:
            own = [start] if self._defines(self._lines[start]) else []
            self._blocks[start] = (self.definitions(start) + own)[-_DEFINITIONS:]
        return self._blocks[start]

    def _section(self, index: int) -> list[int]:
        if not self._sections:
            return []
        # A line that dates itself needs no date above it.
        is_dated = DATE.match(self._lines[index].lstrip("["))
        return (not is_dated and _nearest(self._sections, index)) or self._page(index)

    def _page(self, index: int) -> list[int]:
        return _nearest(self._matching(MARKER), index)

    @functools.cached_property
    def _sections(self) -> list[int]:
        lines, found = self._lines, self._matching(_PLAIN_LANDMARK)
        return [n for n in found if _SECTION.match(lines[n]) or _is_date(lines[n])]

    @functools.cached_property
    def _headings(self) -> list[int]:
        return [n for n in self._matching(HEADING) if not self._is_comment(n)]

    def _is_comment(self, index: int) -> bool:
        """A run may start inside a code block, so only a fence with a language surely opens one."""
        if not self._lines[index].startswith("# "):
            return False
        return any(self._lines[n].strip("`~ \r") for n in _nearest(self._matching(FENCE), index))

    def _matching(self, pattern: re.Pattern[str]) -> list[int]:
        if pattern not in self._matches:
            self._matches[pattern] = list(compress(count(), map(pattern.match, self._lines)))
        return self._matches[pattern]


def _nearest(marks: Sequence[int], index: int) -> list[int]:
    """The last one above the line, unless the line is one itself."""
    passed = bisect.bisect(marks, index)
    return [marks[passed - 1]] if passed and marks[passed - 1] < index else []


def _block_start(lines: Sequence[str], index: int) -> int | None:
    """The nearest line above that is indented less."""
    margin = lines[index][: min(landmarks.indent(lines[index]), _DEEPEST_INDENT)]
    for n in reversed(range(max(0, index - _LONGEST_BLOCK), index)) if margin else ():
        line = lines[n]
        if line and not line.startswith(margin):
            code = _CODE.match(line)
            if code and code.end() < len(margin):
                return n
    return None


def _is_date(line: str) -> bool:
    rest, dates = DATE.subn("", line)
    return dates == 1 and len(_WORD.findall(rest)) <= _WORDS_BESIDE_A_DATE
