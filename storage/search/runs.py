"""Runs of consecutive lines, within which a hit's neighbours and its place are looked for."""

import functools
from dataclasses import dataclass

from ..pages import Page
from ..store import File
from ..text import split_lines


@dataclass(frozen=True, eq=False)
class Run:
    file: File
    first_line: int
    text: str

    @functools.cached_property
    def lines(self) -> list[str]:
        return split_lines(self.text)


def joined(placed: list[tuple[File, Page]]) -> list[Run]:
    """Joins pages that follow each other."""
    runs: list[Run] = []
    next_line = 0
    for file, page in placed:
        if runs and runs[-1].file.id == file.id and page.first_line == next_line:
            runs[-1] = Run(file, runs[-1].first_line, runs[-1].text + page.text)
        else:
            runs.append(Run(file, page.first_line, page.text))
        next_line = page.first_line + page.body.count(b"\n")
    return runs
