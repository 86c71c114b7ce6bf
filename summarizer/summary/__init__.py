"""A transcript as a handover: goal, rules, state, files, decisions and errors, with citations."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ...storage import tokens
from ..messages import Cited
from . import wording
from .layout import Item, Section, fit, shortened
from .writer import ModelError, Prompt, Writer, prompts, written

__all__ = ["ModelError", "Prompt", "Summary", "Writer", "prompts", "summarize"]


@dataclass(frozen=True)
class Summary:
    text: str
    fell_back: bool = False
    """A model failed, so the summary is extracted. The text says so."""


def summarize(entries: Sequence[Cited], max_tokens: int, writer: Writer | None = None) -> Summary:
    """Markdown of at most `max_tokens` tokens."""
    said = [
        (cited.entry.kind, Item(shortened(sentence, 60), number))
        for cited in entries
        if cited.entry.kind in ("user", "assistant", "notes")
        for number, line in enumerate(cited.entry.text.split("\n"), cited.line + 1)
        for sentence in re.split(r"(?<=[.!?]) ", line)
        if sentence.strip()
    ]
    asked = [item for kind, item in said if kind == "user"]
    rules = [item for item in asked if re.search(r"(?i)\b(never|always|must|don't)\b", item.text)]
    notes = [item for kind, item in said if kind == "notes"]
    facts = [item for _, item in said if re.search(r"\d| [A-Z]\w", item.text)]
    decisions, notice = Section(wording.DECISIONS, facts, 0.4), ""
    if writer:
        try:
            decisions = Section(wording.WRITTEN, written(entries, max_tokens, writer), 0.4)
        except ModelError as error:
            notice = wording.FELL_BACK.format(cause=error)
            if not tokens.fits(notice, max_tokens // 2):
                notice = wording.FELL_BACK_BRIEFLY
    sections = [
        Section(wording.GOAL, asked[:3], 0.25, 0.25),
        Section(wording.RULES, rules, 0.25),
        Section(wording.STATE, notes, 0.25),
        decisions,
    ]
    return Summary(fit(sections, max_tokens, notice), bool(notice))
