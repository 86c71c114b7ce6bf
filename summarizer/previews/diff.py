"""A unified diff: each file, with the lines that it gains and loses."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ...storage.text import one_line, split_lines, undecorated
from . import ends, excerpt, room, sample, wording

_START = re.compile(
    r"\s*(?:commit [0-9a-f]{7}|From [0-9a-f]{40} |(?:.*\n){0,3}(?:diff -|--- .*\n\+\+\+ )"
    r"|(?: .* \| .*\n){2})"
)
_HUNK = re.compile(r"@@ -\d+(?:,(\d{1,9}))? \+\d+(?:,(\d{1,9}))? @@")
_CHANGES = {
    "new file": "new",
    "deleted file": "deleted",
    "rename to": "renamed",
    "Binary": "binary",
}
# More lines than this after the last change are another command's output, which may be the point.
_TRAILING_LINES = 12
_SUBJECT_LINES = 8
_PATH_WIDTH = 120
_EXCERPT_TOKENS = 60  # the least in which some of the diff itself is worth showing


@dataclass
class _File:
    line: int
    added: int = 0
    removed: int = 0
    change: str = ""


def preview(text: str, name: str, budget: int) -> str | None:
    if not _START.match(sample.start(text).lstrip()):
        return None
    lines = split_lines(plain := undecorated(text))
    files, end = _files(lines)
    if not files or len(lines) - end > _TRAILING_LINES:
        return None
    commits = f"\n{plain}".count("\ncommit ")
    added, removed = (sum(f.added for f in files.values()), sum(f.removed for f in files.values()))
    title = room.joined(
        wording.diff(commits, len(files), added, removed), _subject(lines) if commits < 2 else ""
    )
    largest = sorted(files.items(), key=lambda item: -item[1].added - item[1].removed)
    rows = (
        wording.changed_file(one_line(path, _PATH_WIDTH), f.added, f.removed, f.change, f.line)
        for path, f in largest
    )
    listed = room.listed(rows, len(files), room.left(budget, title))
    spare = room.left(budget, title, listed)
    return room.joined(
        title, listed, ends.of_lines(lines, spare) if spare > _EXCERPT_TOKENS else ""
    )


def _subject(lines: Sequence[str]) -> str:
    if lines[0].startswith(("commit ", "From ")):
        for number, line in enumerate(lines[:_SUBJECT_LINES], 1):
            if line.startswith(("    ", "Subject: ")):
                return wording.at(excerpt.shown(line.strip(), _PATH_WIDTH), number)
    return ""


def _files(lines: Sequence[str]) -> tuple[dict[str, _File], int]:
    """Each changed file by its path, and the index after the diff's last line."""
    files: dict[str, _File] = {}
    current: _File | None = None
    index = end = 0
    while index < len(lines):
        line = lines[index]
        index += 1
        if path := _path(lines, index - 1):
            current, end = files.setdefault(path, _File(index)), index
        elif current and (hunk := _HUNK.match(line)):
            index = end = _count(lines, index, int(hunk[1] or 1), int(hunk[2] or 1), current)
        elif current and line.startswith(tuple(_CHANGES)):
            change = next(word for start, word in _CHANGES.items() if line.startswith(start))
            current.change = current.change or change
    return files, end


def _path(lines: Sequence[str], index: int) -> str:
    """Of the file whose diff starts at this line, if one does."""
    line = lines[index]
    if line.startswith("diff --git "):
        names = line.removeprefix("diff --git ").replace('"', "")
        return names.rpartition(" b/" if " b/" in names else " ")[2]
    following = lines[index + 1] if index + 1 < len(lines) else ""
    after_git = any(above.startswith("index ") for above in lines[max(index - 1, 0) : index])
    if line.startswith("--- ") and following.startswith("+++ ") and not after_git:
        old, new = (header[4:].partition("\t")[0] for header in (line, following))
        return old.removeprefix("a/") if new == "/dev/null" else new.removeprefix("b/")
    return ""


def _count(lines: Sequence[str], index: int, old: int, new: int, file: _File) -> int:
    """Reads a hunk by its stated length, so that a removed `-- comment` is no header."""
    while index < len(lines) and (old > 0 or new > 0) and (mark := lines[index][:1]) in " +-\\":
        if mark == "+":
            file.added, new = file.added + 1, new - 1
        elif mark == "-":
            file.removed, old = file.removed + 1, old - 1
        elif mark != "\\":
            old, new = old - 1, new - 1
        index += 1
    return index
