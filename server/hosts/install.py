"""Install and uninstall: first a plan for every file, then the writing.

The first install keeps each file's original beside it. Uninstall reads that backup to tell what
install added from what was there before, so there is no list of changes to go stale.
"""

import difflib
from dataclasses import dataclass
from pathlib import Path

from ...storage.errors import CtxfsError
from ...storage.workspace import data_folder
from ..results import is_object
from . import entries, folders, load, servers, wording
from .config import files
from .config.files import ConfigFile
from .host import Json
from .installation import Installation

BACKUP_SUFFIX = ".ctxfs-backup"


@dataclass(frozen=True)
class Change:
    path: Path
    old: bytes | None
    new: bytes | None
    """None stands for no file."""

    @property
    def is_record(self) -> bool:
        """Whether the file is there only for uninstall to read."""
        return self.path.name.endswith((BACKUP_SUFFIX, folders.MARK))

    def diff(self) -> list[str]:
        """Without context lines, which often hold other servers' keys."""
        old, new = (ConfigFile(self.path, data).text.splitlines() for data in (self.old, self.new))
        # difflib is quadratic on a file of megabytes, so the ends that both share go first.
        for _end in ("first", "last"):
            old.reverse()
            new.reverse()
            while old and new and old[-1] == new[-1]:
                del old[-1], new[-1]
        lines = list(difflib.unified_diff(old, new, n=0, lineterm=""))[3:]
        return ["…" if line.startswith("@@") else line for line in lines]


def continuing(
    host: str, home: str | None, workspace: str | None, allow: tuple[Path, ...]
) -> Installation:
    """With the options given, and for the others what the host's ctxfs entry says now."""
    fresh = Installation(host, data_folder(home), workspace, allow)
    entry = section(_settings(fresh)[0], load(host).SERVERS).get("ctxfs")
    if not (earlier := servers.invocation_of(entry)):
        return fresh
    replaces = allow and servers.is_from_install(servers.command_of(entry))
    allowed = allow if replaces else (*map(Path, earlier.allow), *allow)
    return Installation(
        host,
        data_folder(home or earlier.home),
        workspace or earlier.workspace,
        tuple(dict.fromkeys(allowed)),
        None if earlier.project == load(host).WORKSPACE.get("--project") else earlier.project,
    )


def obstacles(setup: Installation) -> list[str]:
    """The person's settings that keep ctxfs from working, and that install leaves to them."""
    return load(setup.host).obstacles(_settings(setup))


def plan_install(setup: Installation, *, wrap: bool = False) -> list[Change]:
    host, changes = load(setup.host), list[Change]()
    for path, additions in host.additions(setup).items():
        file, backup = ConfigFile(path, files.read(path)), _backup_of(path)
        if isinstance(additions, str):
            changes.append(Change(path, file.data, additions.encode()))
            continue
        settings = file.settings()
        installed = is_installed(settings, host.SERVERS)
        original = _original(file).settings() if installed else settings
        try:
            settings = entries.added(settings, additions)
        except CtxfsError as error:
            raise CtxfsError(wording.UNPARSABLE.format(path=path, cause=error)) from None
        if host.SERVERS in additions:
            before = section(original, host.SERVERS)
            wrapped = servers.wrapped(settings[host.SERVERS], setup.wrap, before, everything=wrap)
            settings[host.SERVERS] = wrapped
        if not installed:
            changes.append(Change(backup, files.read(backup), file.data))
        changes.append(Change(path, file.data, file.holding(settings).data))
    changes = [change for change in changes if change.old != change.new]
    marks = folders.marks_to_add(change.path for change in changes)
    return [Change(mark, None, wording.FOLDER_MARK.encode()) for mark in marks] + changes


def plan_uninstall(setup: Installation) -> list[Change]:
    host, changes = load(setup.host), list[Change]()
    for path, additions in host.additions(setup).items():
        file = ConfigFile(path, files.read(path))
        if isinstance(additions, str):
            changes.append(Change(path, file.data, None))
        elif is_installed(file.settings(), host.SERVERS):
            original = _original(file)
            new = _without(file, additions, original, host.SERVERS)
            changes.append(Change(path, file.data, new.data))
            changes.append(Change(_backup_of(path), original.data, None))
    marks = folders.marks_to_remove(host.additions(setup))
    changes += [Change(mark, files.read(mark), None) for mark in marks]
    return [change for change in changes if change.old != change.new]


def apply(changes: list[Change]) -> None:
    """Makes all of the changes or none."""
    done: list[Change] = []
    try:
        for change in changes:
            if files.read(change.path) != change.old:
                raise CtxfsError(wording.CHANGED_MEANWHILE.format(path=change.path))
            _write(change.path, change.new)
            done.append(change)
    except CtxfsError:
        for change in reversed(done):
            _write(change.path, change.old)
        raise


def section(settings: Json, key: str) -> Json:
    found = settings.get(key)
    return found if is_object(found) else {}


def is_installed(settings: Json, key: str) -> bool:
    commands = map(servers.command_of, section(settings, key).values())
    return any(map(servers.is_from_install, commands)) or any(
        entries.hook_lines(settings.get("hooks"))
    )


def _write(path: Path, data: bytes | None) -> None:
    files.write(path, data)
    if data is None and path.name == folders.MARK:
        folders.remove_if_empty(path.parent)


def _settings(setup: Installation) -> list[Json]:
    paths = (
        path for path, wanted in load(setup.host).additions(setup).items() if is_object(wanted)
    )
    return [ConfigFile(path, files.read(path)).settings() for path in paths]


def _without(file: ConfigFile, additions: Json, original: ConfigFile, key: str) -> ConfigFile:
    settings, before = file.settings(), original.settings()
    if key in additions and section(settings, key):
        settings[key] = servers.unwrapped(settings[key], section(before, key))
    settings = entries.removed(settings, additions, before)
    new = file.holding(settings)
    # Editing cannot know the original's spacing, nor that it was empty or not there at all.
    bare_new, bare_original = ("".join(f.text.split()).removesuffix("{}") for f in (new, original))
    return original if settings == before and bare_new == bare_original else new


def _backup_of(path: Path) -> Path:
    return path.with_name(path.name + BACKUP_SUFFIX)


def _original(file: ConfigFile) -> ConfigFile:
    return ConfigFile(file.path, files.read(_backup_of(file.path)))
