"""Running the synchronous core in a worker thread, with progress and cancellation."""

import time
from collections.abc import Callable
from typing import TypeVar

import anyio.from_thread
import anyio.to_thread

from ...storage import progress
from ...storage.errors import CtxfsError
from .. import faults, wording
from . import warming
from .asking import Context

_T = TypeVar("_T")

_SECONDS_BETWEEN_REPORTS = 0.1


async def in_thread(context: Context, work: Callable[[], _T]) -> _T:
    """Raises only `CtxfsError`. A cancelled write is rolled back, so it is whole or absent."""
    due, reports = time.monotonic() + _SECONDS_BETWEEN_REPORTS, 0

    def watch(activity: str, done: int, total: int) -> None:
        nonlocal due, reports
        if time.monotonic() >= due:
            anyio.from_thread.check_cancelled()
            # The protocol's figure must rise over the whole call, which may have several stages.
            due, reports = time.monotonic() + _SECONDS_BETWEEN_REPORTS, reports + 1
            message = f"{activity}: {done / max(total, 1):.0%}"
            anyio.from_thread.run(context.session.report_progress, reports, None, message)

    def watched() -> _T:
        try:
            warming.ensure()
            with progress.watched_by(watch):
                return work()
        except CtxfsError:
            raise
        except Exception as fault:
            anyio.from_thread.check_cancelled()
            raise wording.UnexpectedError(faults.describe(fault)) from fault

    return await anyio.to_thread.run_sync(watched)
