"""`ctxfs doctor`: is each host set up, does what it starts run, and is the store whole?"""

from collections.abc import Iterator, Sequence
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
from .install import section
from .installation import Installation
from .results import is_object


@dataclass(frozen=True)
class Finding:
    subject: str
    level: Literal["ok", "note", "problem"]
    text: str


@dataclass(frozen=True)
class _Configured:
    """What a host's files say now."""

    path: Path
    servers: Json
    hooks: dict[str, list[str]]
    obstacles: list[str]

    @property
    def server(self) -> list[str]:
        return servers.command_of(self.servers.get("ctxfs"))


def examine(data: Path) -> Iterator[Finding]:
    """Covers the data folder `data`, and any other that a host is set up with."""
    folders: set[Path] = {data}
    hosts: list[Finding] = []
    for name in MODULES:
        try:
            if found := _configured(Installation(name, data)):
                folders.add(Path(_place(found.server)[0] or data))
                hosts += _verdict(name, found)
        except CtxfsError as error:
            hosts.append(Finding(load(name).TITLE, "problem", str(error)))
    yield from hosts or [Finding("Hosts", "note", wording.NO_HOSTS)]
    for folder in sorted(folders):
        yield from _stores(folder)
        logged = [Finding("Faults", "note", fault) for fault in faults.recent(folder)]
        yield from logged or [Finding("Faults", "ok", wording.NO_FAULTS.format(folder=folder))]


def _configured(setup: Installation) -> _Configured | None:
    """None if the host has neither ctxfs's server nor one of its hooks."""
    host = load(setup.host)
    wanted = host.additions(setup)
    configs = [ConfigFile(path, files.read(path)) for path in wanted]
    # A broken config is none of doctor's business unless ctxfs is in it.
    if not any(b"ctxfs" in (config.data or b"") for config in configs):
        return None
    settings = [config.settings() for config in configs if is_object(wanted[config.path])]
    listed, hooks = section(settings[0], host.SERVERS), _hooks(configs, wanted)
    if "ctxfs" not in listed and not any(hooks.values()):
        return None
    return _Configured(configs[0].path, listed, hooks, host.obstacles(settings))


def _verdict(host: str, found: _Configured) -> list[Finding]:
    hooks = {tuple(hook) for hook in found.hooks.values() if hook}
    proxies = filter(servers.is_from_install, map(servers.command_of, found.servers.values()))
    places = {_place(command) for command in (found.server, *proxies, *hooks) if command}
    faulty = [
        _server_fault(found.servers.get("ctxfs"), found.path),
        *(wording.HOOK_MISSING.format(hook=name) for name, hook in found.hooks.items() if not hook),
        *map(trials.hook_fault, hooks),
        wording.DISAGREE if len(places) > 1 else None,
    ]
    fix, title = wording.REINSTALL.format(host=host), load(host).TITLE
    problems = [f"{fault} {fix}" for fault in faulty if fault] + found.obstacles
    healthy = Finding(title, "ok", wording.ALL_RUNS if hooks else wording.SERVER_RUNS)
    return [Finding(title, "problem", problem) for problem in problems] or [healthy]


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
            lines = entries.hook_lines(section(config.settings(), "hooks").get(event))
            hooks[f"{event} in {config.path}"] = trials.shell_words(next(lines, ""))
    return hooks


def _place(command: Sequence[str]) -> tuple[str | None, str | None]:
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
