"""A transcript as a handover: goal, rules, state, files, decisions and errors, with citations.

All of it is extracted, unless a writer is given: that writes the decisions and next steps only.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from ...storage import tokens
from ..messages import Cited
from . import wording
from .layout import fit
from .sections import sections
from .writer import ModelError, Prompt, Writer, prompts, written

__all__ = ["ModelError", "Prompt", "Summary", "Writer", "prompts", "summarize"]

_SHRINKAGE = 3  # a summary near its source's size would make compaction loop
_ALWAYS_ALLOWED = 300  # tokens


@dataclass(frozen=True)
class Summary:
    text: str
    fell_back: bool = False
    """A model failed, so the summary is extracted. The text says so."""


def summarize(entries: Sequence[Cited], max_tokens: int, writer: Writer | None = None) -> Summary:
    """Markdown of at most `max_tokens`, and of at most a third of the source or 300 tokens."""
    budget = _budget(entries, max_tokens)
    by_model, notice = None, ""
    if writer:
        try:
            by_model = written(entries, max_tokens, writer)
        except ModelError as error:
            notice = wording.FELL_BACK.format(cause=error)
            if not tokens.fits(notice, budget // 2):
                notice = wording.FELL_BACK_BRIEFLY
    text = fit(sections(entries, budget, by_model), budget, notice) if budget > 0 else ""
    return Summary(text, fell_back=bool(notice))


def _budget(entries: Sequence[Cited], max_tokens: int) -> int:
    source = 0
    for cited in entries:
        if source >= max_tokens * _SHRINKAGE:
            break
        source += tokens.estimate(cited.entry.text)
        source += sum(tokens.estimate(str(value)) for value in cited.entry.arguments.values())
    return min(max_tokens, max(_ALWAYS_ALLOWED, source // _SHRINKAGE))
