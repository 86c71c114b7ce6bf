"""Times ctxfs through every way in, and prints Markdown tables. For Linux and macOS.

python -m benchmarks [SECTION]... [--jmunch COMMAND]
"""

import functools
import os
import platform
import re
import shlex
import sqlite3
import sys
import time
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

import click
import psutil

from . import features, growth, overheads, tables

_SECTIONS: Sequence[str] = ("features", "previews", "overheads", "wrap", "growth", "workspace")


@click.command()
@click.argument("sections", nargs=-1, type=click.Choice(_SECTIONS))
@click.option(
    "--jmunch",
    type=click.Path(exists=True, dir_okay=False, resolve_path=True),
    help="The jmunch-mcp command, to time beside `ctxfs wrap`.",
)
def main(sections: tuple[str, ...], jmunch: str | None) -> None:
    """Print the tables of the named sections, or of all."""
    wrap = functools.partial(overheads.wrap, jmunch)
    parts = (features.features, features.previews, overheads.overheads, wrap)
    by_name = dict(zip(_SECTIONS, (*parts, growth.growth, growth.workspace), strict=True))
    print(f"`{shlex.join(['python', '-m', 'benchmarks', *sections])}`: {_machine()}.")
    for name in sections or _SECTIONS:
        started, load = time.monotonic(), os.getloadavg()[0]
        by_name[name]()
        print(f"{name}: {time.monotonic() - started:.0f} s, from load {load:.1f}", file=sys.stderr)


def _machine() -> str:
    listing = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", listing.read_text()) if listing.exists() else None
    return (
        f"ctxfs {version('ctxfs')} on {os.cpu_count()} cores of "
        f"{model[1] if model else platform.machine()} with "
        f"{tables.size(psutil.virtual_memory().total)}, {platform.system()}, "
        f"Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}"
    )


if __name__ == "__main__":
    main()
