"""Chosen lines of a file, with their true numbers and every gap marked."""

from collections.abc import Iterable, Mapping

from ...storage import tokens
from ...storage.text import printable, undecorated

GAP = "…"


def shown(line: str, width: int = 240) -> str:
    """What a terminal would have left of the line, cut to `width` characters."""
    drawings = undecorated(line).rstrip().split("\r")
    text = drawings[-1]
    return printable(text if len(text) <= width else text[:width] + GAP)


def render(rows: Mapping[int, str], total: int) -> str:
    """`rows` maps line numbers, out of `total`, to the text to show for them."""
    out: list[str] = []
    previous = 0
    for number in sorted(rows):
        if number > previous + 1:
            out.append(GAP)
        out.append(f"{number}: {rows[number]}")
        previous = number
    if previous < total:
        out.append(GAP)
    return "\n".join(out)


def fill(wanted: Iterable[tuple[int, str]], total: int, budget: int) -> str:
    """Renders the rows, most wanted first, up to the first that the budget has no room for."""
    rows: dict[int, str] = {}
    spent = 0
    for number, text in wanted:
        if number not in rows:
            spent += tokens.count(f"{number}: {text}\n")
            if spent > budget:
                break
            rows[number] = text
    while rows and not tokens.fits(render(rows, total), budget):
        rows.popitem()
    return render(rows, total)
