"""The markers by which a document's text cites its pages."""

import re
from collections.abc import Iterable, Iterator

from ...storage.pages import TEXT_BYTES

MARKER = re.compile(r"\[page (\d{1,9})( or later)?(, continued)?\]$")

# A search sees only the stored pages around a hit, so a long page repeats its marker.
_MARKER_BYTES = TEXT_BYTES * 3 // 4


def marked(pages: Iterable[list[str]], *, exact: bool = True) -> Iterator[str]:
    """The lines of the pages, each page under its marker."""
    for number, lines in enumerate(pages, 1):
        page = f"page {number}" if exact else f"page {number} or later"
        yield f"[{page}]"
        since = 0
        for line in lines:
            if since > _MARKER_BYTES:
                yield f"[{page}, continued]"
                since = 0
            # The document's own words must not pass for a marker.
            yield f" {line}" if MARKER.match(line) else line
            since += len(line.encode(errors="replace")) + 1
