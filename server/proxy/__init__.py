"""`ctxfs wrap`: another MCP server, with its large results stored and replaced by stand-ins.

It is a relay of lines on the standard library, not an MCP server and client: it starts at once, and
passes on what it does not understand. The store and the tokenizer load with the first large result.
"""

import argparse
import sys

from . import process, wording
from .exchange import Exchange
from .lines import Outlet, Pump
from .place import Place

# As in a shell.
_CANNOT_RUN, _NOT_FOUND = 126, 127


def main(argv: list[str]) -> int:
    options = _parsed(argv)
    try:
        server = process.Server(options.command)
    except OSError as error:
        print(wording.cannot_start(options.command[0], error), file=sys.stderr)
        return _NOT_FOUND if isinstance(error, FileNotFoundError) else _CANNOT_RUN
    to_host, to_server = Outlet(sys.stdout.fileno()), Outlet(server.input)
    place = Place(options.workspace, options.project, options.home, to_host.send)
    exchange = Exchange(place, to_host.send, offers_tools=options.tools)
    requests = Pump(sys.stdin.fileno(), exchange.from_host, to_server)
    replies = Pump(server.output, exchange.from_server, to_host, afterwards=exchange.tidy)
    return server.attend(requests, replies, exchange.is_awaited)


def _parsed(argv: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "ctxfs wrap", "%(prog)s [OPTIONS] -- SERVER...", wording.PURPOSE, allow_abbrev=False
    )
    parser.add_argument("--tools", action="store_true", help=wording.TOOLS_HELP)
    parser.add_argument("--workspace", metavar="NAME", help=wording.WORKSPACE_HELP)
    parser.add_argument("--project", metavar="DIR", help=wording.PROJECT_HELP)
    parser.add_argument("--home", metavar="DIR", help=wording.HOME_HELP)
    parser.add_argument("command", nargs=argparse.REMAINDER, help=argparse.SUPPRESS)
    options = parser.parse_args(argv)
    if options.command[:1] == ["--"]:
        del options.command[0]
    if not options.command:
        parser.error(wording.NO_COMMAND)
    return options
