"""Long work says how far it is, and can be stopped there, without knowing who watches."""

import contextlib
from collections.abc import Callable, Generator
from contextvars import ContextVar

Watcher = Callable[[str, int, int], None]
"""Told the activity, how much is done, and the total. It cancels the work by raising."""

_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


@contextlib.contextmanager
def watched_by(watcher: Watcher) -> Generator[None]:
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def report(activity: str, done: int, total: int) -> None:
    if watcher := _watcher.get():
        watcher(activity, done, total)
