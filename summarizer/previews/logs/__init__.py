"""Previews of logs and of the output of commands."""

from ...loglines.recognition import is_log
from . import failures, passes, runs, services
from .lines import Lines
from .rows import fitting, rendered


def preview(text: str, name: str, budget: int) -> str | None:
    return of_lines(Lines(text.encode(errors="replace")), budget) if is_log(text, name) else None


def of_lines(lines: Lines, budget: int) -> str:
    if (shown := services.preview(lines, budget)) is not None:
        return shown
    run = runs.scan(lines)
    wanted = failures.wanted if run.failed else passes.wanted
    return rendered(fitting(wanted(lines, run), lines.total, budget), lines.total, budget)
