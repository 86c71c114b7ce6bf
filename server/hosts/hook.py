"""`ctxfs hook HOST`: one event on standard input, at most one answer on standard output.

The exit status is never 2, which hosts take as an order to block the call.
"""

import json
import sys
from contextlib import closing

from . import MODULES, load, wording
from .core import Core

_OPTIONS = ("--home", "--workspace", "--project")


def main(argv: list[str]) -> int:
    host, options, unknown = _parsed(argv)
    if unknown or host not in MODULES:
        asked = "--help" in unknown or "-h" in unknown
        usage = wording.HOOK_USAGE.format(hosts=", ".join(MODULES))
        print(usage, file=sys.stdout if asked else sys.stderr)
        return 0 if asked else 1
    try:
        event = json.loads(sys.stdin.buffer.read().decode("utf-8-sig", "replace"))
        with closing(Core(*map(options.get, _OPTIONS))) as core:
            if (answer := load(host).respond(event, core)) is not None:
                # No host parses NaN: it would drop the answer and keep the original.
                print(json.dumps(answer, allow_nan=False), flush=True)
                core.count_savings()
    except Exception:
        # Imported only now: it costs more than all the rest of a hook that lets a result pass.
        from ..faults import failing_open

        with failing_open(f"hook {host}", options.get("--home")):
            raise
    return 0


def _parsed(argv: list[str]) -> tuple[str, dict[str, str], list[str]]:
    """The host, the options and any other words. Importing argparse would take too long."""
    options: dict[str, str] = {}
    others: list[str] = []
    words = iter(argv)
    for word in words:
        name, equals, value = word.partition("=")
        if name in _OPTIONS:
            options[name] = value if equals else next(words, "")
        else:
            others.append(word)
    host = others.pop(0) if others and not others[0].startswith("-") else ""
    return host, options, others
