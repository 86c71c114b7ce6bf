"""Patterns compiled with re2, which takes linear time on any text. Loaded on first use."""

from __future__ import annotations

import functools
import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from ....storage.text import RUNNER_TIME

if TYPE_CHECKING:
    import re2

_MEMORY = 64 << 20  # bytes; with less, re2 gives up its fast automaton for patterns this large
_TOKEN = re.compile(r"\\.|\[(?:\\.|[^]\\])+]|\^")  # an escape, a class or an anchor


@functools.cache
def scanner(pattern: str) -> re2._Regexp[bytes]:  # pyright: ignore[reportPrivateUsage]
    """Matches at most once in each line of a block of bytes, or in each redrawing of a line.

    `^` also matches after a runner's timestamp: removing those takes longer than the scan.
    """
    import re2

    pattern = _TOKEN.sub(lambda t: f"^(?:{RUNNER_TIME})?" if t[0] == "^" else t[0], pattern)
    return re2.compile(rf"(?m)(?:{pattern})[^\r]*".encode(), _options())


@functools.cache
def chooser(patterns: tuple[str, ...]) -> Callable[[str], int | None]:
    """A function that gives the index of the first pattern that occurs in a line, in one pass."""
    import re2

    choices = re2.Set.SearchSet(_options())
    for pattern in patterns:
        choices.Add(pattern)
    choices.Compile()
    return lambda line: min(choices.Match(line.encode(errors="replace")) or (), default=None)


def _options() -> re2.Options:
    import re2

    options = re2.Options()
    options.max_mem = _MEMORY
    options.never_nl = True
    options.never_capture = True
    return options
