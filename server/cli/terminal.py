"""Colour and progress bars on a terminal; plain text in a pipe."""

import contextlib
import os
import re
import sys
from collections.abc import Generator

import click

from ...storage import progress
from ...storage.text import printable

_STYLED = re.compile(
    r"(?m)^(?:(?P<heading>\[ctxfs\] .*|/\S.*|#+ .*)|(?P<number>\d+[:×])"
    r"|(?P<hint>(?:Next|More): .*|…$))"
)


def show(reply: str) -> None:
    """Prints a reply. Stored text in it cannot drive the terminal."""
    text = printable(reply)
    click.echo(text if os.environ.get("NO_COLOR") else _STYLED.sub(_style, text))


def _style(part: re.Match[str]) -> str:
    if part.lastgroup == "heading":
        return click.style(part[0], bold=True)
    return click.style(part[0], fg="green") if part["number"] else click.style(part[0], dim=True)


@contextlib.contextmanager
def progress_bar() -> Generator[None]:
    """Shows how far the work inside is, and leaves nothing behind."""
    if not sys.stderr.isatty():
        yield
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("", visible=False)

        def update(activity: str, done: int, total: int) -> None:
            bar.update(task, description=activity, completed=done, total=total, visible=True)

        with progress.watched_by(update):
            yield
