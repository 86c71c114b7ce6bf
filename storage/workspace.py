"""Which workspace a process works in.

Every way in calls `resolve`: a hook and a server that disagreed would strand every stand-in.
"""

import hashlib
import os
import platform
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

import platformdirs

from . import database, repositories

DEFAULT = "default"
# Windows can make no folder that is named like a device.
_PLAIN_NAME = r"(?!(?:con|prn|aux|nul|com\d|lpt\d)$)[a-z0-9][a-z0-9_-]{0,59}"


@dataclass(frozen=True)
class Workspace:
    name: str
    """Safe as a folder name."""
    home: Path
    """The data folder, which holds all workspaces."""
    project: Path | None = None
    """The checkout that the process works in. Worktrees differ in this and share the name."""
    database_url: str = field(default_factory=database.named_url, repr=False)
    """Empty keeps the pages in the folder, whatever PostgreSQL the user has named."""

    @property
    def folder(self) -> Path:
        return self.home / "workspaces" / self.name

    def create_folder(self) -> None:
        for folder in (self.home, self.folder.parent, self.folder):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)

    def connect(self) -> database.Database:
        return database.connect(self.folder / "store.db", f"ctxfs_{self.name}", self.database_url)

    def exists(self) -> bool:
        """Whether it has a store yet. Asking creates none."""
        if self.database_url:
            return self.connect().has_table("store")
        return (self.folder / "store.db").exists()


def resolve(
    name: str | None = None,
    project: str | Path | None = None,
    home: str | Path | None = None,
    roots: Iterable[Path] = (),
) -> Workspace:
    """The named workspace, else that of the project, else that of the client's first root."""
    start = Path(project or os.environ.get("CLAUDE_PROJECT_DIR") or ".")
    checkout = next(filter(None, map(_checkout, (start, *roots))), None)
    chosen = name or os.environ.get("CTXFS_WORKSPACE")
    if chosen and chosen != DEFAULT:
        safe = chosen if re.fullmatch(_PLAIN_NAME, chosen) else _folder_name(chosen, chosen)
    else:
        safe = _project_name(checkout) if checkout and not chosen else default_name()
    return Workspace(safe, data_folder(home), checkout)


def default_name() -> str:
    """Machines that share a database do not share what belongs to no project."""
    return _folder_name(DEFAULT, platform.node()) if database.named_url() else DEFAULT


def names_in(home: Path) -> list[str]:
    """The workspaces that were opened with this data folder."""
    return sorted(folder.name for folder in home.glob("workspaces/*") if folder.is_dir())


def data_folder(home: str | Path | None = None) -> Path:
    chosen = home or os.environ.get("CTXFS_HOME") or system_folder()
    return Path(chosen).expanduser().absolute()


def system_folder() -> Path:
    return platformdirs.user_data_path("ctxfs", False)


def _checkout(start: Path) -> Path | None:
    """The top of the git checkout around `start`, else `start`; None where that is no project."""
    start = start.expanduser().resolve()
    home = Path.home().resolve()
    # Home may itself be a repository of dotfiles, which must not swallow every project.
    inside = [f for f in (start, *start.parents) if f != f.parent and not home.is_relative_to(f)]
    return next((f for f in inside if (f / ".git").exists()), start) if inside else None


def _project_name(checkout: Path) -> str:
    repository = repositories.main_checkout(checkout)
    path = os.path.normcase(repository)
    if not database.named_url():
        return _folder_name(repository.name, path)
    # A database is shared between machines, where one path holds different projects.
    if remote := repositories.remote(checkout):
        return _folder_name(remote.rpartition("/")[2], remote)
    return _folder_name(repository.name, f"{platform.node()}\0{path}")


def _folder_name(label: str, identity: str) -> str:
    slug = re.sub(r"[^a-z0-9]+", "-", label.lower())[:40].strip("-") or "workspace"
    return f"{slug}-{hashlib.sha256(identity.encode(errors='backslashreplace')).hexdigest()[:8]}"
