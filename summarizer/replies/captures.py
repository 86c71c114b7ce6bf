"""The reply to a regex with a capture group: each distinct capture, with its count."""

from collections import Counter
from collections.abc import Iterable

from ...storage import tokens
from ...storage.search.grep import Match
from ...storage.text import printable
from . import wording
from .every import Tally

_VALUE_TOKENS = 150


def reply(scope: str, matches: Iterable[Match], offset: int, budget: int) -> str | None:
    """None if nothing matches."""
    tally = Tally()
    counts: Counter[bytes] = Counter()
    first_lines: dict[bytes, int] = {}
    for match, _ in tally.count(matches):
        value = b" | ".join(filter(None, match.captures)) or match.line[match.start : match.end]
        counts[value] += 1
        first_lines.setdefault(value, match.number)
    if not counts:
        return None
    if offset >= len(counts):
        raise wording.PastTheEndError("offset", offset, "the captures", len(counts) - 1)
    offset = offset if offset >= 0 else max(0, len(counts) + offset)

    heading = wording.captures_heading(tally.heading(scope), len(counts))
    room = budget - tokens.count(f"{heading}\n{wording.next_search(len(counts))}\n")
    rows, located = [heading], [heading]
    for value, count in counts.most_common()[offset:]:
        shown = _shown(value, min(_VALUE_TOKENS, budget // 4))
        if (room := room - tokens.count((row := wording.counted(count, shown)) + "\n")) < 0:
            if len(rows) == 1:
                raise wording.NoRoomError
            return "\n".join([*rows, wording.next_search(offset + len(rows) - 1)])
        rows.append(row)
        located.append(
            wording.counted(count, shown, first_lines[value] if tally.only_file else None)
        )
    fuller = "\n".join([*located, wording.FOR_THE_LINES])
    return fuller if tokens.fits(fuller, budget) else "\n".join(rows)


def _shown(value: bytes, room: int) -> str:
    text = printable(value.decode(errors="replace"))
    return text if tokens.fits(text, room) else tokens.clip(text, room) + wording.GAP
