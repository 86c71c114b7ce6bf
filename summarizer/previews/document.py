"""The text of a PDF or Word file: its headings, or else how its pages begin, with page numbers."""

from bisect import bisect_left
from dataclasses import replace
from functools import partial

from ...storage.text import split_lines
from ..documents.pages import MARKER
from ..documents.wording import EMPTY_PAGE, UNREADABLE_PAGE
from ..surroundings.landmarks import HEADING
from . import outline, wording

_FEWEST_HEADINGS = 3
_PAGE_STARTS = 12  # about as many as a preview has room for
_TOP_LINES = 4  # among which a page's own words start, after its running head and number


def preview(text: str, name: str, budget: int) -> str | None:
    if not (first := MARKER.match(text[:40].partition("\n")[0])):
        return None
    lines = split_lines(text)
    numbered = list(enumerate(lines, 1))
    starts = [n for n, line in numbered if (marker := MARKER.match(line)) and not marker[3]]
    entries = [
        outline.entry(n, len(h[1]), line) for n, line in numbered if (h := HEADING.match(line))
    ]
    has_headings = len(entries) >= _FEWEST_HEADINGS
    cited = [
        replace(item, text=wording.on_page(item.text, bisect_left(starts, item.place)))
        for item in (entries if has_headings else _page_starts(lines, starts))
    ]
    textless = lines.count(EMPTY_PAGE) + lines.count(UNREADABLE_PAGE)
    title = partial(wording.document, len(starts), textless, not first[2], has_headings)
    return outline.render(title, cited, lines, budget)


def _page_starts(lines: list[str], starts: list[int]) -> list[outline.Entry]:
    pages = list(zip(starts, [*starts[1:], len(lines) + 1], strict=False))
    chosen = pages[:: len(pages) // _PAGE_STARTS + 1]
    tops = [range(start + 1, min(end, start + 1 + _TOP_LINES)) for start, end in chosen]
    numbers = [top[0] for top in tops[:1] if top]
    numbers += [max(top, key=lambda n: len(lines[n - 1])) for top in tops[1:] if top]
    return [outline.entry(number, 1, lines[number - 1]) for number in numbers]
