"""Markdown, and other prose with underlined headings: the headings."""

import re
from collections.abc import Iterator, Sequence

from ..loglines.recognition import is_log
from ..surroundings import landmarks
from ..surroundings.landmarks import FENCE, HEADING
from . import outline, sample, wording

_START = 4000  # characters in which a text without a telling name must show a heading
_SURE_HEADING = re.compile(r"(?:\A|[\n\t→])#{2,4} \w|\A# \w.*\n\n[^#]|\w\n(?:={4,}|-{4,})\n\n")
_UNDERLINE = re.compile(r"([=\-~^*])\1{2,}\s*$")
_UNDERLINE_LEVELS = "=-~^*"
_FEWEST_HEADINGS = 3
_COMMENT = re.compile(r"#(?!#+ \w)")
_COMMENT_SHARE = 0.3  # with more lines than this under a #, they are a configuration's comments


def preview(text: str, name: str, budget: int) -> str | None:
    named = landmarks.suffix(name) in landmarks.MARKDOWN_SUFFIXES
    if not named and not (_SURE_HEADING.search(sample.start(text, _START)) and _is_prose(text)):
        return None
    lines = outline.lines_of(text)
    entries = list(headings(lines))
    if len(entries) < _FEWEST_HEADINGS:
        return None
    return outline.render(wording.headings, entries, lines, budget)


def _is_prose(text: str) -> bool:
    return sample.share(_COMMENT, outline.sampled(text)) < _COMMENT_SHARE and not is_log(text)


def headings(lines: Sequence[str]) -> Iterator[outline.Entry]:
    open_fence = ""
    for index, line in enumerate(lines):
        if fence := FENCE.match(line):
            if not open_fence and not _underlines(lines, index):
                open_fence = fence[1]
                continue
            if open_fence and fence[1].startswith(open_fence) and not fence[2].strip():
                open_fence = ""
                continue
        if open_fence:
            continue
        if heading := HEADING.match(line):
            yield outline.entry(index + 1, len(heading[1]), line)
        elif _underlines(lines, index):
            yield outline.entry(index, _UNDERLINE_LEVELS.index(line[0]) + 1, lines[index - 1])


def _underlines(lines: Sequence[str], index: int) -> bool:
    """Whether the line is under a title: one line, not the last of a paragraph or front matter."""
    if not index or not _UNDERLINE.match(lines[index]):
        return False
    title, above = lines[index - 1], lines[index - 2] if index > 1 else ""
    alone = not above.strip() or above == lines[index] != "---"
    return alone and title[:1].isalnum() and not title.endswith(":")
