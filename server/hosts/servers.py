"""A host's stdio servers: the command of each, and putting `ctxfs wrap` before it."""

from itertools import pairwise
from pathlib import Path

from ..results import is_list, is_object
from . import invocation
from .host import Json
from .invocation import Invocation


def command_of(entry: object) -> list[str]:
    """The words that start a server. There are none for a remote one."""
    if not is_object(entry):
        return []
    command, arguments = entry.get("command"), entry.get("args") or list[str]()
    words = command if is_list(command) else [command, *arguments] if is_list(arguments) else []
    return [str(word) for word in words] if all(isinstance(word, str) for word in words) else []


def environment_of(entry: object) -> Json:
    found = entry.get("env") or entry.get("environment") if is_object(entry) else None
    return found if is_object(found) else {}


def is_disabled(entry: Json) -> bool:
    return entry.get("enabled") is False or bool(entry.get("disabled"))


def invocation_of(entry: object) -> Invocation | None:
    return invocation.parsed(command_of(entry), environment_of(entry))


def proxy_of(entry: object) -> Invocation | None:
    found = invocation_of(entry)
    return found if found and found.subcommand == "wrap" and found.wrapped else None


def is_from_install(command: list[str]) -> bool:
    """Install gives the program's whole path and then the data folder, as people seldom do."""
    found = invocation.parsed(command, {})
    if not found or not Path(command[0]).root:
        return False
    return (found.subcommand, "--home") in pairwise(command)


def wrapped(servers: Json, wrap: list[str], original: Json, *, everything: bool) -> Json:
    """Leads every proxy to where the server looks and, if asked, wraps the other servers."""
    result = dict(servers)
    for name, entry in servers.items():
        command, proxy = command_of(entry), proxy_of(entry)
        # One with tools of its own needs no server to find what it stored.
        if proxy and not proxy.offers_tools:
            is_ours = is_from_install(command) and not proxy_of(original.get(name))
            start = wrap if is_ours else proxy.program + wrap[wrap.index("wrap") :]
            result[name] = _with_command(entry, start + proxy.wrapped)
        # A proxy that starts in a folder of its own would store where no search looks.
        elif everything and _can_wrap(command) and "cwd" not in entry:
            result[name] = _with_command(entry, wrap + command)
    return result


def unwrapped(servers: Json, original: Json) -> Json:
    """A server that the person had wrapped gets their options back."""
    result = dict(servers)
    for name, entry in servers.items():
        before, proxy = original.get(name), proxy_of(entry)
        if not proxy or proxy.offers_tools:
            continue
        if by_hand := proxy_of(before):
            start = command_of(before)[: -len(by_hand.wrapped)]
            result[name] = _with_command(entry, start + proxy.wrapped)
        elif is_from_install(command_of(entry)):
            result[name] = _with_command(entry, proxy.wrapped)
            if result[name].get("args") == [] and not (is_object(before) and "args" in before):
                del result[name]["args"]
    return result


def _can_wrap(command: list[str]) -> bool:
    if not command or invocation.parsed(command, {}):
        return False
    # Some hosts split `"command": "npx -y server"` into words, each in its own way.
    return " " not in command[0] or Path(command[0]).is_file()


def _with_command(entry: Json, command: list[str]) -> Json:
    if is_list(entry["command"]):
        return {**entry, "command": command}
    return {**entry, "command": command[0], "args": command[1:]}
