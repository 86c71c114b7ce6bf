"""The earlier lines that say where a line is."""

import bisect
import functools
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import compress, count, islice

from ..documents.pages import MARKER
from . import landmarks
from .landmarks import DATE, FENCE, HEADING

_DEFINITIONS = 2  # a method and its class
_DEEPEST_INDENT = 80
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

    def of(self, index: int) -> list[int]:
        """The indexes of the lines to show before `lines[index]`, in order."""
        lines = self._lines
        if self._is_transcript:
            return _nearest(_TRANSCRIPT_HEADER.match, lines, index)
        if self._suffix in landmarks.MARKDOWN_SUFFIXES:
            place = _heading(lines, index) or self._section(index)
        else:
            place = self.definitions(index)
            is_code = self._suffix in landmarks.SOURCE_SUFFIXES or self._suffix in _YAML
            if place or is_code or landmarks.is_definition(lines[index]):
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
        passed = bisect.bisect(self._sections, index)
        if not passed:
            return []
        # A line that dates itself needs no date above it.
        if self._sections[passed - 1] == index or DATE.match(self._lines[index].lstrip("[")):
            return self._page(index)
        return [self._sections[passed - 1]]

    def _page(self, index: int) -> list[int]:
        found = [n for n in self._pages if n <= index][-1:]
        return [] if found == [index] else found

    @functools.cached_property
    def _sections(self) -> list[int]:
        found = compress(count(), map(_PLAIN_LANDMARK.match, self._lines))
        return [n for n in found if _SECTION.match(self._lines[n]) or _is_date(self._lines[n])]

    @functools.cached_property
    def _pages(self) -> list[int]:
        return [n for n in self._sections if MARKER.match(self._lines[n])]


def _block_start(lines: Sequence[str], index: int) -> int | None:
    """The nearest line above that is indented less."""
    margin = lines[index][: min(landmarks.indent(lines[index]), _DEEPEST_INDENT)]
    for n in range(index - 1, -1, -1) if margin else ():
        line = lines[n]
        if line and not line.startswith(margin):
            code = _CODE.match(line)
            if code and code.end() < len(margin):
                return n
    return None


def _upwards(matches: Callable[[str], object], lines: Sequence[str], start: int) -> Iterator[int]:
    """The matching lines from `start` up. The loop is in C, for it runs for every search hit."""
    return compress(
        range(start, -1, -1), map(matches, islice(reversed(lines), len(lines) - start - 1, None))
    )


def _nearest(matches: Callable[[str], object], lines: Sequence[str], index: int) -> list[int]:
    found = next(_upwards(matches, lines, index), index)
    return [found] if found < index else []


def _heading(lines: Sequence[str], index: int) -> list[int]:
    for found in _upwards(HEADING.match, lines, index):
        # A run may start inside a code block, so only a fence that names a language surely opens.
        fence = _nearest(FENCE.match, lines, found) if lines[found].startswith("# ") else []
        if not fence or not lines[fence[0]].strip("`~ \r"):
            return [found] if found < index else []
    return []


def _is_date(line: str) -> bool:
    rest, dates = DATE.subn("", line)
    return dates == 1 and len(_WORD.findall(rest)) <= _WORDS_BESIDE_A_DATE
