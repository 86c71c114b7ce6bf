"""Runs a command, and writes its seconds and peak bytes to a file: `watch.py FILE COMMAND…`.

A process starts with its parent's peak as its own, so the parent has to be as small as this.
"""

import os
import sys
import time

if __name__ == "__main__":
    _, report, *command = sys.argv
    started = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawnp(command[0], command, os.environ), 0)
    seconds = time.perf_counter() - started
    with open(report, "w") as file:  # noqa: PTH123
        print(seconds, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024), file=file)
    sys.exit(os.waitstatus_to_exitcode(status))
