"""Loading the core. A host's start-up does not wait for it, and every call does.

Two worker threads that imported these packages at the same moment could deadlock.
"""

import functools
import gc
import importlib
import threading

from ...storage import tokens

_MODULES = ("offloading", "previews", "replies.best", "replies.captures", "query", "compaction")

_turn = threading.Lock()


def ensure() -> None:
    with _turn:
        _load()


@functools.cache
def _load() -> None:
    for module in _MODULES:
        importlib.import_module(f"...summarizer.{module}", __package__)
    tokens.encoding()
    gc.freeze()  # or each full collection would walk all of this again, in the middle of a call
