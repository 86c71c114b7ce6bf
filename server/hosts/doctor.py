"""`ctxfs doctor`: is each host set up, does what it starts run, and is the store whole?"""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Literal

from ...storage import integrity
from ...storage.errors import CtxfsError
from ...storage.store import Store
from ...storage.workspace import Workspace
from .. import faults
from . import MODULES, entries, load, servers, trials, wording
from .config import files
from .config.files import ConfigFile
from .host import Additions, Json
from .install import servers_in
from .installation import Installation
from .results import is_object


@dataclass(frozen=True)
class Finding:
    subject: str
    level: Literal["ok", "note", "problem"]
    text: str


def examine(data: Path) -> Iterator[Finding]:
    """Covers the data folder `data`, and any other that a host is set up with."""
    folders, found = {data: None}, False
    for name in MODULES:
        try:
            for finding in _host(Installation(name, data), folders):
                found = True
                yield finding
        except CtxfsError as error:
            found = True
            yield Finding(load(name).TITLE, "problem", str(error))
    if not found:
        yield Finding("Hosts", "note", wording.NO_HOSTS)
    for folder in folders:
        yield from _stores(folder)
        logged = [Finding("Faults", "note", fault) for fault in faults.recent(folder)]
        yield from logged or [Finding("Faults", "ok", wording.NO_FAULTS.format(folder=folder))]


def _host(setup: Installation, folders: dict[Path, None]) -> Iterator[Finding]:
    host = load(setup.host)
    wanted = host.additions(setup)
    configs = [ConfigFile(path, files.read(path)) for path in wanted]
    if not any(b"ctxfs" in (config.data or b"") for config in configs):
        return
    settings = configs[0].settings()
    entry = servers_in(settings, host.SERVERS).get("ctxfs")
    server, hooks = servers.command_of(entry), _hooks(configs, wanted)
    if not server and not any(hooks.values()):
        return
    if home := _place(server)[0]:
        folders[Path(home)] = None
    others = map(servers.command_of, servers_in(settings, host.SERVERS).values())
    commands = [*filter(servers.is_from_install, others), *filter(None, hooks.values())]
    faulty = [
        _server_fault(entry, configs[0].path),
        *(wording.HOOK_MISSING.format(hook=name) for name, hook in hooks.items() if not hook),
        *map(trials.hook_fault, {tuple(hook) for hook in hooks.values() if hook}),
        wording.DISAGREE if server and {*map(_place, commands)} - {_place(server)} else None,
    ]
    fix = wording.REINSTALL.format(host=setup.host)
    problems = [f"{fault} {fix}" for fault in faulty if fault]
    problems += host.obstacles([c.settings() for c in configs if is_object(wanted[c.path])])
    yield from (Finding(host.TITLE, "problem", problem) for problem in problems)
    if not problems:
        yield Finding(host.TITLE, "ok", wording.ALL_RUNS if hooks else wording.SERVER_RUNS)


def _server_fault(entry: object, path: Path) -> str | None:
    if not is_object(entry) or not servers.command_of(entry):
        return wording.SERVER_MISSING.format(path=path)
    if entry.get("enabled") is False or entry.get("disabled"):
        return wording.SERVER_DISABLED.format(path=path)
    environment: Json = entry.get("env") or entry.get("environment") or {}
    return trials.server_fault(servers.command_of(entry), environment)


def _hooks(configs: list[ConfigFile], wanted: Additions) -> dict[str, list[str]]:
    """For each event or plugin that install sets up, the command that it has now, if any."""
    hooks: dict[str, list[str]] = {}
    for config in configs:
        additions = wanted[config.path]
        if isinstance(additions, str):
            hooks[str(config.path)] = trials.plugin_command(config.text)
            continue
        for event in additions.get("hooks", ()):
            lines = entries.hook_lines(servers_in(config.settings(), "hooks").get(event))
            hooks[f"{event} in {config.path}"] = trials.shell_words(next(lines, ""))
    return hooks


def _place(command: list[str]) -> tuple[str | None, str | None]:
    """The data folder and workspace that a ctxfs command names."""
    own = command[: command.index("--")] if "--" in command else command
    following = dict(pairwise(own))
    home = following.get("--home")
    return home and str(Path(home)), following.get("--workspace")


def _stores(folder: Path) -> Iterator[Finding]:
    names = sorted(file.parent.name for file in folder.glob("workspaces/*/store.db"))
    problems = [(name, text) for name in names for text in _damage(Workspace(name, folder))]
    yield from (Finding(f"Workspace {name}", "problem", text) for name, text in problems)
    if not problems:
        verdict = wording.STORE_WORKS if names else wording.NO_STORE
        yield Finding("Store", "ok", verdict.format(folder=folder))


def _damage(workspace: Workspace) -> list[str]:
    try:
        with closing(Store(workspace)) as store:
            return integrity.verify(store)
    except CtxfsError as error:
        return [str(error)]
