"""The `ctxfs` command."""

import sys


def main() -> None:
    # These two sit in the path of every tool call, and are done before click could be imported.
    match sys.argv[1:]:
        case ["hook", *words]:
            from ..hosts import hook

            sys.exit(hook.main(words))
        case ["wrap", *words]:
            from .. import proxy

            sys.exit(proxy.main(words))
        case _:
            from .group import ctxfs

            ctxfs(prog_name="ctxfs")
