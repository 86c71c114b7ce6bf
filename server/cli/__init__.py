"""The `ctxfs` command."""

import os
import sys


def main() -> None:
    # These two sit in the path of every tool call, and are done before click could be imported.
    match sys.argv[1:]:
        case ["hook", *words]:
            from ..hosts import hook

            status = hook.main(words)
            sys.stdout.flush()
            os._exit(status)  # or the host waits 0.1 s for the tokenizer to be freed
        case ["wrap", *words]:
            from .. import proxy

            sys.exit(proxy.main(words))
        case _:
            from .group import ctxfs

            ctxfs(prog_name="ctxfs")
