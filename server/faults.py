"""The fail-open boundary: a fault in an automatic way in is logged, and the original passes.

A hook enters it on every tool call, so what only a fault needs is imported only then.
"""

from __future__ import annotations

import contextlib
import os
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator
    from pathlib import Path

_LARGEST_LOG = 256 * 1024
_RECENT = 10


@contextlib.contextmanager
def failing_open(way_in: str, home: str | Path | None = None) -> Generator[None]:
    try:
        yield
    except Exception as fault:  # noqa: BLE001
        with contextlib.suppress(OSError):
            _append(_log(home), f"{time.strftime('%Y-%m-%d %H:%M:%S')} {way_in}: {describe(fault)}")


def describe(fault: Exception) -> str:
    """An unforeseen fault's message may quote stored text or a key, so only its place is told."""
    import traceback
    from pathlib import Path

    from ..storage.errors import CtxfsError
    from ..storage.text import one_line

    if isinstance(fault, CtxfsError | OSError):
        return one_line(str(fault), 300)
    frame = traceback.extract_tb(fault.__traceback__)[-1]
    return f"{type(fault).__name__} at {Path(frame.filename).name}:{frame.lineno}"


def recent(home: str | Path | None = None) -> list[str]:
    """The latest faults, oldest first."""
    try:
        return _log(home).read_text("utf-8", "replace").splitlines()[-_RECENT:]
    except OSError:
        return []


def forget(home: str | Path | None = None) -> None:
    """A fault may name a file, and a transcript is named from its first words."""
    _log(home).unlink(missing_ok=True)


def _log(home: str | Path | None) -> Path:
    from ..storage.workspace import data_folder

    return data_folder(home) / "faults.log"


def _append(log: Path, line: str) -> None:
    log.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    mode = "w" if log.exists() and log.stat().st_size > _LARGEST_LOG else "a"
    with open(log, mode, encoding="utf-8", opener=_private) as file:
        file.write(line + "\n")


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
