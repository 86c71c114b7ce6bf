"""HTML: the title, the headings and the first words, without the markup.

A scan for tags, not a parse: html.parser is ten times slower, and quadratic on some broken pages.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from html import unescape
from itertools import islice

from ...storage.text import line_starts, one_line
from ..surroundings import landmarks
from . import outline, room, sample, wording

_PAGE = re.compile(
    r"\s*+(?:<\?xml[^>]*>\s*+|<!--.*?-->\s*+)*+"
    r"<(?:!doctype html|html|head|body|div|main|article)\b",
    re.IGNORECASE | re.DOTALL,
)
_HIDDEN = r"<!--.*?(?:-->|\Z)|<(?P<hidden>script|style|svg|nav)[\s>].*?(?:</(?P=hidden)|\Z)"
_PART = re.compile(rf"{_HIDDEN}|<(?P<tag>title|h[1-6]|p)(?:\s[^<>]*+)?>", re.IGNORECASE | re.DOTALL)
_CLOSE = re.compile(r"</(?:title|h[1-6]|p)\s*>|<(?:h[1-6]|p|script|style)[\s>]", re.IGNORECASE)
_TAG = re.compile(r"<[^<>]*+>?")
_ELEMENT_CHARACTERS = 2000
_HEADING_WIDTH, _TEXT_WIDTH = 80, 300
_SENTENCE_WIDTH = 60  # a shorter paragraph is a menu or a byline
_NEAR_COLUMN = 500  # a read of the line shows this much without a `column`


def preview(text: str, name: str, budget: int) -> str | None:
    if landmarks.suffix(name) not in ("html", "htm") and not _PAGE.match(sample.start(text)):
        return None
    parts = [part for part in _PART.finditer(text) if part["tag"]]
    entries = list(_headings(text, parts))
    paragraphs = (_words(text, part, _TEXT_WIDTH) for part in parts if part["tag"] in "pP")
    opening = next((words for words in paragraphs if len(words) >= _SENTENCE_WIDTH), "")
    if not entries and not opening:
        return None
    begins = wording.text_begins(opening) if opening else ""
    spare = room.left(budget, wording.html(0, len(entries)), begins)
    ranked = list(islice(outline.by_weight(entries, len(text)), max(spare, 0)))
    starts = line_starts(text)
    kept = room.fitting((_row(starts, item) for item in ranked), spare)
    rows = [row for _, row in sorted(zip((item.place for item in ranked), kept, strict=False))]
    return room.joined(wording.html(len(rows), len(entries)), *rows, begins)


def _headings(text: str, parts: list[re.Match[str]]) -> Iterator[outline.Entry]:
    for part in parts:
        tag = part["tag"].lower()
        if tag != "p" and (words := _words(text, part, _HEADING_WIDTH)):
            yield outline.Entry(
                part.start(), 0 if tag == "title" else int(tag[1]), f"<{tag}> {words}"
            )


def _words(text: str, part: re.Match[str], width: int) -> str:
    reach = part.end() + _ELEMENT_CHARACTERS
    close = _CLOSE.search(text, part.end(), reach)
    return one_line(
        unescape(_TAG.sub("", text[part.end() : close.start() if close else reach])), width
    )


def _row(starts: list[int], item: outline.Entry) -> str:
    line = bisect_right(starts, item.place)
    column = item.place - starts[line - 1] + 1
    return wording.at(item.text, line, column if column > _NEAR_COLUMN else None)
