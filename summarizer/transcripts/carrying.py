"""A compacted history whose transcript is missing: its summary is all that is left of the cut.

That summary becomes the first turn of a new transcript, and its rows are carried into every later
summary, citing the lines where they now stand.
"""

import dataclasses
import re
from collections.abc import Sequence

from ..messages import Cited, Entry, Message
from ..summary import wording as summary_wording
from ..summary.layout import Item, Section, fit, shortened
from . import seam, wording

_HEADING = re.compile(r"## (.+?)(?: \((\d{1,9}) left out\))?")
_CITATION = re.compile(r"\(L(\d{1,9})(?:, L\d{1,9})*\)")
# Of the budget. No rule gives way to a later section: it could not be found again.
_SHARES = {summary_wording.GOAL: 0.4, summary_wording.RULES: 1.0}
_OTHER_SHARE = 0.15
_LONGEST_ROW = 0.3


class _Carried(Message):
    @property
    def is_turn(self) -> bool:
        """It stands for turns, so it is matched, cut and forked from as they are."""
        return True


def restarted(messages: Sequence[Message], cut: seam.Seam) -> list[Message]:
    """The history as an uncut one, with the summary where the mark of the cut was."""
    lines = seam.summary_in(messages, cut).split("\n")
    text = "\n".join(_uncited(line)[0] for line in lines if line.startswith(("## ", "- ")))
    # Or what was last said and run then would pass for the latest.
    text = text.replace(f"\n## {summary_wording.STATE}", f"\n## {wording.EARLIER_STATE}")
    carried = Entry("host", text or wording.MISSING, label=wording.CARRIED)
    bare = zip(seam.removed(messages, cut), messages, strict=True)
    history = [dataclasses.replace(message, raw=sent.raw) for message, sent in bare]
    history[cut.index] = _Carried(messages[cut.index].raw, (carried,))
    return history


def is_carried(cited: Cited) -> bool:
    return cited.entry.kind == "host" and cited.entry.label == wording.CARRIED


def merged(carried: Cited, summary: str, budget: int) -> str:
    """One summary of both: what was carried, and the `summary` of the turns since."""
    old = enumerate(carried.entry.text.split("\n"), carried.line + 1)
    new = [_uncited(line) for line in summary.split("\n") if line != summary_wording.NOTHING]
    rows: dict[str, list[Item]] = {title: [] for title in _SHARES}
    left_out: dict[str, int] = {}
    for title, rest, items in _sections([*((text, line) for line, text in old), *new], budget):
        rows.setdefault(title, []).extend(items)
        left_out[title] = left_out.get(title, 0) + rest
    sections = (
        Section(
            title,
            _by_worth(title, items),
            _SHARES.get(title, _OTHER_SHARE),
            unread=left_out.get(title, 0),
        )
        for title, items in rows.items()
    )
    remarks = [text for text, _ in new if text and not text.startswith(("## ", "- "))]
    return fit(sections, budget, "\n".join([wording.MISSING, *remarks]))


def _uncited(line: str) -> tuple[str, int]:
    """The line without its citation, and the first line that this named."""
    text, _, end = line.rpartition(" (")
    citation = _CITATION.fullmatch(f"({end}")
    return (text, int(citation[1])) if citation else (line, 0)


def _sections(lines: Sequence[tuple[str, int]], budget: int) -> list[tuple[str, int, list[Item]]]:
    """Each title, how many rows it left out, and its rows."""
    found: list[tuple[str, int, list[Item]]] = []
    for text, line in lines:
        if heading := _HEADING.fullmatch(text):
            found.append((heading[1], int(heading[2] or 0), []))
        elif found and text.startswith("- "):
            found[-1][2].append(Item(shortened(text[2:], int(budget * _LONGEST_ROW)), line))
    return found


def _by_worth(title: str, items: Sequence[Item]) -> list[Item]:
    """The newest first, but after the opening request."""
    opening = 1 if title == summary_wording.GOAL else 0
    return [*items[:opening], *reversed(items[opening:])]
