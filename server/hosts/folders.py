"""The folders that install creates.

Each holds a mark, by which uninstall tells it from one that was there before. A record kept
elsewhere could outlive the folder, and claim another of the same name.
"""

import contextlib
from collections.abc import Iterable
from pathlib import Path

MARK = ".ctxfs-created"


def marks_to_add(files: Iterable[Path]) -> list[Path]:
    """For the folders that writing these files would create, outermost first."""
    return [folder / MARK for folder in _above(files) if not folder.exists()]


def marks_to_remove(files: Iterable[Path]) -> list[Path]:
    """Innermost first. A folder keeps its mark while it holds one created for another host."""
    marks: list[Path] = []
    for folder in reversed(_above(files)):
        if (folder / MARK).is_file() and set(folder.glob(f"*/{MARK}")) <= set(marks):
            marks.append(folder / MARK)
    return marks


def remove_if_empty(folder: Path) -> None:
    with contextlib.suppress(OSError):
        folder.rmdir()


def _above(files: Iterable[Path]) -> list[Path]:
    """Outermost first. Links are followed, as they are in writing."""
    return sorted({folder for file in files for folder in file.resolve().parents})
