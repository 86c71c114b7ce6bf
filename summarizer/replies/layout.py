"""Search results on a page: grouped by path, in line order, with every gap and cut marked."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ...storage import tokens
from ...storage.store import File
from ...storage.text import printable, undecorated
from . import wording

_LEAST_OF_A_MATCH = 8  # characters


class Row(NamedTuple):
    number: int
    column: int
    """Where the text starts in its line, from 0."""
    text: str
    hides: bool = False


@dataclass
class Result:
    """A line that was found, and the lines that it needs to be understood."""

    file: File
    row: Row
    context: Sequence[Row] = ()
    focus: int = 0
    """The offset of the match in its line."""
    matches: bool = True
    """False for a line that is shown only for what is beside it."""
    notes: list[str] = field(default_factory=list[str])


def whole(number: int, line: str) -> Row:
    if line.isprintable() and "Z" not in line:  # most lines, and nothing to hide in them
        return Row(number, 0, line.rstrip())
    shown = undecorated(line)
    return Row(number, 0, printable(shown).rstrip(), len(shown) < len(line.removesuffix("\r")))


def if_it_fits(number: int, line: str, allowed: int) -> Row | None:
    if len(line) > allowed * tokens.LONGEST_TOKEN:
        return None
    row = whole(number, line)
    return row if tokens.fits(row.text, allowed) else None


def stretch(number: int, line: str, column: int, width: int) -> Row:
    """`width` characters of a line from `column`, saying where to read on if that is not all."""
    row = whole(number, line[column : column + width])
    if not column and len(line) <= width:
        return row
    cut_after = column + width < len(line.rstrip("\r"))
    text = (wording.GAP if column else "") + row.text + (wording.GAP if cut_after else "")
    return Row(number, column, text + (wording.at_column(column + 1) if column else ""), row.hides)


def around(number: int, line: str, place: int, allowed: int) -> Row:
    """About `allowed` tokens of a line, with the character at `place` well inside."""
    column = 0  # most lines say at their start who speaks or what they are about
    if place > allowed * 8 or not tokens.fits(line[:place], allowed // 2):
        column = max(0, place - allowed * 2)
        while not tokens.fits(line[column:place], allowed // 3):
            column += (place - column) // 4 + 1
    width = len(tokens.clip(line[column : column + allowed * 16], allowed))
    return stretch(number, line, column, max(width, place - column + _LEAST_OF_A_MATCH))


def fit(results: Iterable[Result], room: int) -> tuple[list[Result], bool]:
    """The first results, as many as there is room for, and whether any is left."""
    taken: list[Result] = []
    shown: dict[int, set[int]] = {}
    for result in results:
        numbers = shown.get(result.file.id)
        added = [] if numbers else [result.file.address] * bool(taken)
        numbers = shown.setdefault(result.file.id, set())
        for row in (*(r for r in result.context if r.number not in numbers), result.row):
            if row.column or row.number not in numbers:
                notes = "".join(result.notes) if row is result.row else ""
                added.append(f"{row.number}: {row.text}{notes}")
                if numbers and not {row.number - 1, row.number + 1} & numbers:
                    added.append(wording.GAP)
                numbers.add(row.number)
        room -= tokens.count("\n".join(added) + "\n") if added else 0
        if room < 0:
            return taken, True
        taken.append(result)
    return taken, False


def render(results: Sequence[Result], named: File | None) -> list[str]:
    """The rows of the page. The path of `named` is left out if it comes first."""
    files: dict[File, dict[tuple[int, int], str]] = {}
    for result in results:
        rows = files.setdefault(result.file, {})
        for row in result.context:
            rows.setdefault((row.number, 0), row.text)
        rows[result.row.number, result.row.column] = result.row.text + "".join(result.notes)
    out: list[str] = []
    for file, rows in files.items():
        if out or file != named:
            out.append(file.address)
        previous = None
        for number, column in sorted(rows):
            if previous and number > previous + 1:
                out.append(wording.GAP)
            out.append(f"{number}: {rows[number, column]}")
            previous = number
    return out


def hides(results: Sequence[Result]) -> bool:
    return any(result.row.hides for result in results)
