"""Figures as Markdown."""

from collections.abc import Iterable, Sequence

from .inputs import KB, MB
from .ways import Cost

Row = Sequence[str]


def show(title: str, note: str, header: Row, rows: Iterable[Row]) -> None:
    """Prints each row as soon as it is measured."""
    print(f"\n## {title}\n\n{note}\n\n| {' | '.join(header)} |\n{'|---' * len(header)}|")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)


def duration(seconds: float) -> str:
    ms = seconds * 1000
    return f"{ms:,.{0 if ms >= 10 else 1 if ms >= 1 else 2}f} ms"


def size(count: float) -> str:
    return f"{count / MB:,.0f} MB" if count >= MB else f"{count / KB:,.0f} KB"


def cost(measured: Cost) -> str:
    return f"{duration(measured.seconds)} ({size(measured.peak)})"


def compared(what: str, seconds: float, baseline: float, target: str = "") -> Row:
    return what, duration(seconds), duration(baseline), f"{seconds / baseline:.2f}×", target
