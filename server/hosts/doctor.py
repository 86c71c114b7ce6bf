"""`ctxfs doctor`: is each host set up, does what it starts run, and is the store whole?"""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from ...storage import database, integrity
from ...storage.errors import CtxfsError
from ...storage.store import Store
from ...storage.workspace import DEFAULT, Workspace, data_folder, names_in, system_folder
from .. import faults
from ..results import is_object
from . import MODULES, entries, invocation, load, servers, trials, wording
from .config import files
from .config.files import ConfigFile
from .host import Additions, Json
from .install import section
from .installation import Installation
from .invocation import Invocation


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
    def server(self) -> Invocation | None:
        return servers.invocation_of(self.servers.get("ctxfs"))

    @property
    def proxies(self) -> dict[str, Invocation]:
        found = ((name, servers.proxy_of(entry)) for name, entry in self.servers.items())
        return {n: p for n, p in found if p and not servers.is_disabled(self.servers[n])}


def examine(data: Path) -> Iterator[Finding]:
    """Covers the data folder `data` and the user's database, and any others that a host uses."""
    stores = {(data, database.named_url())}
    hosts: list[Finding] = []
    for name in MODULES:
        try:
            if found := _configured(Installation(name, data)):
                users = filter(None, (found.server, *found.proxies.values()))
                stores |= {(_folder(user), _database(user)) for user in users}
                hosts += _verdict(name, found)
        except CtxfsError as error:
            hosts.append(Finding(load(name).TITLE, "problem", str(error)))
    yield from hosts or [Finding("Hosts", "note", wording.NO_HOSTS)]
    for folder, url in sorted(stores):
        yield from _stores(folder, url)
    for folder in sorted({folder for folder, _ in stores}):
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
    # A proxy with tools of its own may store wherever it likes.
    proxies = [proxy for proxy in found.proxies.values() if not proxy.offers_tools]
    started = [*filter(None, (found.server, *proxies))]
    parts = [*started, *filter(None, (invocation.parsed(hook, {}) for hook in hooks))]
    places = {(_folder(part), part.workspace) for part in parts}
    projects = {part.project or "." for part in started if not part.workspace}
    faulty = [
        _server_fault(found.servers.get("ctxfs"), found.path),
        *(wording.HOOK_MISSING.format(hook=name) for name, hook in found.hooks.items() if not hook),
        *map(trials.hook_fault, hooks),
        wording.DISAGREE if len(places) > 1 or len(projects) > 1 else None,
    ]
    fix, title = wording.REINSTALL.format(host=host), load(host).TITLE
    problems = [f"{fault} {fix}" for fault in faulty if fault] + found.obstacles
    problems += _missing_programs(found)
    if len({*map(_database, parts)}) > 1:
        problems.append(wording.DATABASES_DISAGREE)
    healthy = Finding(title, "ok", wording.ALL_RUNS if hooks else wording.SERVER_RUNS)
    return [Finding(title, "problem", problem) for problem in problems] or [healthy]


def _server_fault(entry: object, path: Path) -> str | None:
    if not is_object(entry) or not servers.command_of(entry):
        return wording.SERVER_MISSING.format(path=path)
    if servers.is_disabled(entry):
        return wording.SERVER_DISABLED.format(path=path)
    return trials.server_fault(servers.command_of(entry), servers.environment_of(entry))


def _missing_programs(found: _Configured) -> list[str]:
    return [
        wording.NO_SUCH_COMMAND.format(name=name, program=program, path=found.path)
        for name, proxy in found.proxies.items()
        for program in (proxy.program[0], proxy.wrapped[0])
        if trials.is_missing(program, servers.environment_of(found.servers[name]))
    ]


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


def _folder(command: Invocation) -> Path:
    """Not this process's CTXFS_HOME: most hosts do not pass it on."""
    return data_folder(command.home or system_folder())


def _database(command: Invocation) -> str:
    return command.database_url or database.named_url()


def _stores(folder: Path, url: str) -> list[Finding]:
    """Of a database that others share, only the workspaces that were used from this folder."""
    try:
        # Also where none was, the database must answer.
        Workspace(DEFAULT, folder, database_url=url).exists()
        used = (Workspace(name, folder, database_url=url) for name in names_in(folder))
        stored = [workspace for workspace in used if workspace.exists()]
    except CtxfsError as error:
        return [Finding("Store", "problem", str(error))]
    problems = [Finding(f"Workspace {w.name}", "problem", t) for w in stored for t in _damage(w)]
    where = wording.IN_POSTGRES.format(folder=folder) if url else folder
    verdict = wording.STORE_WORKS if stored else wording.NO_STORE
    return problems or [Finding("Store", "ok", verdict.format(where=where))]


def _damage(workspace: Workspace) -> list[str]:
    try:
        with closing(Store(workspace)) as store:
            return integrity.verify(store)
    except CtxfsError as error:
        return [str(error)]
