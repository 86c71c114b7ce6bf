"""Python's cycle collector, which parsed data keeps busy for nothing."""

import contextlib
import gc
from collections.abc import Generator


@contextlib.contextmanager
def paused() -> Generator[None]:
    """Parsed records have no cycles, and looking for some takes up to half of the time.

    The switch is the whole process's. Only who turned it off turns it on, so threads may overlap.
    """
    was_on = gc.isenabled()
    try:
        if was_on:
            gc.disable()
        yield
    finally:
        if was_on:
            gc.enable()
