"""What a `ctxfs serve`, `wrap` or `hook` command in a host's config says, whoever wrote it."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from ...storage.database import URL_VARIABLE

_OUR_PROGRAM = re.compile(r"(?:.*[/\\])?ctxfs(?:\.exe|\.server\.cli)?")
_SUBCOMMANDS = ("serve", "wrap", "hook")
_OPTIONS = ("--home", "--workspace", "--project", "--allow")


@dataclass(frozen=True)
class Invocation:
    program: list[str]
    """The words before the subcommand."""
    subcommand: str
    home: str | None
    workspace: str | None
    project: str | None
    database_url: str | None
    allow: list[str]
    offers_tools: bool
    wrapped: list[str]
    """The other server's command."""


def parsed(command: Sequence[str], environment: Mapping[str, object]) -> Invocation | None:
    """None for another program's command. `environment` is what its entry sets."""
    pairs = enumerate(pairwise(command), 1)
    at = next((n for n, (a, b) in pairs if _OUR_PROGRAM.fullmatch(a) and b in _SUBCOMMANDS), None)
    if at is None:
        return None
    options, wrapped = _options(command[at + 1 :], wraps=command[at] == "wrap")
    last = dict(options)
    return Invocation(
        program=[*command[:at]],
        subcommand=command[at],
        home=_known(last.get("--home") or environment.get("CTXFS_HOME")),
        workspace=_known(last.get("--workspace") or environment.get("CTXFS_WORKSPACE")),
        project=last.get("--project"),
        database_url=_known(environment.get(URL_VARIABLE)),
        allow=[value for name, value in options if name == "--allow"],
        offers_tools="--tools" in last,
        wrapped=wrapped,
    )


def _options(arguments: Sequence[str], *, wraps: bool) -> tuple[list[tuple[str, str]], list[str]]:
    """The options with their values, and the words that follow them."""
    options: list[tuple[str, str]] = []
    words = iter(arguments)
    for word in words:
        name, equals, value = word.partition("=")
        if word == "--":
            break
        if word.startswith("-"):
            options.append((name, next(words, "") if name in _OPTIONS and not equals else value))
        elif wraps:
            return options, [word, *words]
        elif "--allow" in dict(options):  # `--allow A B`
            options.append(("--allow", word))
    return options, [*words]


def _known(value: object) -> str | None:
    """None for a placeholder that only the host can fill in."""
    text = str(value or "")
    filled = os.path.expandvars(text) if "${" in text else text
    return filled if filled and "${" not in filled else None
