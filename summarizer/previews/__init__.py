"""What to show of a large text, chosen by its kind."""

from collections.abc import Callable

from . import ends, logs

Kind = Callable[[str, str, int], str | None]
"""Given the text, its file name and a token budget: a preview, or None if it is of another kind."""

KINDS: tuple[Kind, ...] = (logs.preview,)


def preview(text: str, name: str, budget: int) -> str:
    """At most `budget` tokens. The same arguments give the same preview."""
    for kind in KINDS:
        if (shown := kind(text, name, budget)) is not None:
            return shown
    return ends.preview(text, name, budget)
