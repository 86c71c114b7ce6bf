"""A text that is mostly one huge line: its start, the column to read on from, and its end."""

from ...storage import tokens
from ...storage.text import printable, undecorated
from ..loglines.recognition import is_log
from . import excerpt, room, sample, wording

_HUGE = 2000  # characters
_END_SHARE = 0.25
_OTHER_LINES = 5  # with more, a log that dumped one blob still has its own story to tell


def preview(text: str, name: str, budget: int) -> str | None:
    start, end = sample.middle_line(text)
    if end - start < max(_HUGE, len(text) // 2):
        return None
    line = undecorated(text[start:end])
    before, after = text[:start].split("\n")[:-1], text[end + 1 :].removesuffix("\n").split("\n")
    after = after if text[end + 1 :] else []
    redrawn = "\r" in line
    if redrawn or (len(before) + len(after) > _OTHER_LINES and is_log(text[:start] + text[end:])):
        return None
    number, total = len(before) + 1, len(before) + 1 + len(after)
    rows = {1: excerpt.shown(before[0], 100)} if before else {}
    if after:
        rows[total] = excerpt.shown(after[-1], 100)
    hint = wording.long_line(number, len(line), len(line))
    spare = room.left(budget, hint, excerpt.render({**rows, number: excerpt.GAP * 3}, total))
    if tokens.fits(printable(line), spare):
        return None
    tail = _end(line, int(spare * _END_SHARE))
    head = tokens.clip(printable(line[: budget * 16]), room.left(spare, tail))
    rows[number] = f"{head} {excerpt.GAP} {tail}"
    return room.joined(
        excerpt.render(rows, total), wording.long_line(number, len(line), len(head) + 1)
    )


def _end(line: str, budget: int) -> str:
    end = printable(line[-max(budget, 1) * 4 :])
    while end and not tokens.fits(end, budget):
        end = end[len(end) // 5 + 1 :]
    return end
