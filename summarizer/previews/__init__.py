"""What to show of a large text, chosen by its kind."""

from collections.abc import Callable

from ...storage import limits, tokens
from ...storage.content import Content
from ..loglines.recognition import is_log
from ..query import collector
from . import (
    diff,
    document,
    ends,
    grep,
    html,
    json_data,
    listing,
    logs,
    long_line,
    markdown,
    sample,
    source,
    table,
)
from .logs.lines import Lines

Kind = Callable[[str, str, int], str | None]
"""Given the text, its file name and a token budget: a preview, or None if it is of another kind."""

# The first to accept a text shows it, so the kinds with the strictest form come first.
KINDS: tuple[Kind, ...] = (
    document.preview,
    json_data.preview,
    diff.preview,
    html.preview,
    grep.preview,
    listing.preview,
    table.preview,
    long_line.preview,
    source.preview,
    markdown.preview,
    logs.preview,
)

# A longer log is recognised on a sample and never decoded whole.
_LONG_BYTES = 4 * limits.MEGABYTE
# Any other kind takes ten times its size in memory, so past this it shows only its ends.
_PARSED_BYTES = limits.REQUEST_BYTES


def of_content(content: Content, name: str, budget: int) -> str:
    """As `preview`, in little memory for a text of any size."""
    size = len(content.utf8)
    if size > _LONG_BYTES:
        abridged = sample.abridged(content.utf8)
        if is_log(abridged, name) and (
            size > _PARSED_BYTES or _is_only_log(abridged, name, budget)
        ):
            return logs.of_lines(Lines(content.utf8), budget)
    if size > _PARSED_BYTES:
        lines = Lines(content.utf8)
        return ends.of_numbered(lines.__getitem__, lines.total, budget)
    with collector.paused():
        return preview(content.text, name, budget)


def preview(text: str, name: str, budget: int) -> str:
    """At most `budget` tokens. The same arguments give the same preview."""
    for kind in KINDS:
        # A budget can be too small for even a kind's first line.
        if (shown := kind(text, name, budget)) and tokens.fits(shown, budget):
            return shown
    return ends.preview(text, name, budget) if budget > 0 else ""


def _is_only_log(abridged: str, name: str, budget: int) -> bool:
    # Parts of one JSON value are no JSON, so that kind would decline them.
    others = (kind(abridged, name, budget) for kind in KINDS if kind is not logs.preview)
    return not json_data.may_be_json(abridged) and not any(others)
