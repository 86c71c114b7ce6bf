"""A host's stdio servers: the command of each, and putting `ctxfs wrap` before it."""

import re
from itertools import pairwise
from pathlib import Path

from .host import Json
from .results import is_list, is_object

_OUR_PROGRAM = re.compile(r"(?:.*[/\\])?ctxfs(?:\.exe|\.server\.cli)?")


def command_of(entry: object) -> list[str]:
    """The words that start a server. There are none for a remote one."""
    if not is_object(entry):
        return []
    command, arguments = entry.get("command"), entry.get("args") or list[str]()
    words = command if is_list(command) else [command, *arguments] if is_list(arguments) else []
    return [str(word) for word in words] if all(isinstance(word, str) for word in words) else []


def is_from_install(command: list[str]) -> bool:
    """Install gives the program's whole path and then the data folder, as people seldom do."""
    subcommand = _our_subcommand(command)
    if not subcommand or not Path(command[0]).root:
        return False
    return (subcommand, "--home") in pairwise(command)


def wrapped(servers: Json, wrap: list[str], original: Json, *, everything: bool) -> Json:
    """Brings the servers that install wrapped up to date and, if asked, wraps the others."""
    result = dict(servers)
    for name, entry in servers.items():
        command = command_of(entry)
        inner = _wrapped_by_install(entry, original.get(name))
        # A proxy that starts in a folder of its own would store where no search looks.
        if inner or (everything and _can_wrap(command) and "cwd" not in entry):
            result[name] = _with_command(entry, wrap + (inner or command))
    return result


def unwrapped(servers: Json, original: Json) -> Json:
    result = dict(servers)
    for name, entry in servers.items():
        before = original.get(name)
        if inner := _wrapped_by_install(entry, before):
            result[name] = _with_command(entry, inner)
            if result[name].get("args") == [] and not (is_object(before) and "args" in before):
                del result[name]["args"]
    return result


def _wrapped_by_install(entry: object, before: object) -> list[str]:
    """The server's own command, unless it is not wrapped or the person wrapped it by hand."""
    command = command_of(entry)
    ours = _our_subcommand(command) == "wrap" and is_from_install(command) and "--" in command
    by_hand = _our_subcommand(command_of(before)) == "wrap"
    return command[command.index("--") + 1 :] if ours and not by_hand else []


def _our_subcommand(command: list[str]) -> str | None:
    ours = (after for word, after in pairwise(command) if _OUR_PROGRAM.fullmatch(word))
    return next((word for word in ours if word in ("serve", "wrap")), None)


def _can_wrap(command: list[str]) -> bool:
    if not command or _our_subcommand(command):
        return False
    # Some hosts split `"command": "npx -y server"` into words, each in its own way.
    return " " not in command[0] or Path(command[0]).is_file()


def _with_command(entry: Json, command: list[str]) -> Json:
    if is_list(entry["command"]):
        return {**entry, "command": command}
    return {**entry, "command": command[0], "args": command[1:]}
