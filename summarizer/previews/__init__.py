"""What to show of a large text, chosen by its kind."""

from collections.abc import Callable

from ...storage import tokens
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
    source,
    table,
)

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


def preview(text: str, name: str, budget: int) -> str:
    """At most `budget` tokens. The same arguments give the same preview."""
    for kind in KINDS:
        # A budget can be too small for even a kind's first line.
        if (shown := kind(text, name, budget)) and tokens.fits(shown, budget):
            return shown
    return ends.preview(text, name, budget) if budget > 0 else ""
