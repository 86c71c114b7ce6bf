"""Which workspace a process works in.

Every way in calls `resolve`: a hook and a server that disagreed would strand every stand-in.
"""

import hashlib
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import platformdirs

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

    @property
    def folder(self) -> Path:
        return self.home / "workspaces" / self.name

    def create_folder(self) -> None:
        for folder in (self.home, self.folder.parent, self.folder):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)


def resolve(
    name: str | None = None,
    project: str | Path | None = None,
    home: str | Path | None = None,
    roots: Iterable[Path] = (),
) -> Workspace:
    """The named workspace, else that of the project, else that of the client's first root."""
    start = Path(project or os.environ.get("CLAUDE_PROJECT_DIR") or ".")
    checkout = next(filter(None, map(_checkout, (start, *roots))), None)
    if chosen := name or os.environ.get("CTXFS_WORKSPACE"):
        safe = (
            chosen if re.fullmatch(_PLAIN_NAME, chosen) else _folder_name(chosen, identity=chosen)
        )
    elif checkout:
        repository = _repository(checkout)
        safe = _folder_name(repository.name, identity=os.path.normcase(repository))
    else:
        safe = DEFAULT
    return Workspace(safe, data_folder(home), checkout)


def data_folder(home: str | Path | None = None) -> Path:
    chosen = home or os.environ.get("CTXFS_HOME") or platformdirs.user_data_dir("ctxfs", False)
    return Path(chosen).expanduser().absolute()


def _checkout(start: Path) -> Path | None:
    """The top of the git checkout around `start`, else `start`; None where that is no project."""
    start = start.expanduser().resolve()
    home = Path.home().resolve()
    # Home may itself be a repository of dotfiles, which must not swallow every project.
    inside = [f for f in (start, *start.parents) if f != f.parent and not home.is_relative_to(f)]
    return next((f for f in inside if (f / ".git").exists()), start) if inside else None


def _repository(checkout: Path) -> Path:
    """The main checkout, which a worktree's `.git` file leads to through `commondir`."""
    try:
        private = checkout / _named_path(checkout / ".git").removeprefix("gitdir: ")
        common = (private / _named_path(private / "commondir")).resolve()
    except (OSError, ValueError):
        return checkout
    # An unpacked download can bring these two files along, and name any repository in them.
    if private.resolve().parent != common / "worktrees":
        return checkout
    return common.parent if common.name == ".git" else common


def _named_path(file: Path) -> str:
    return os.fsdecode(file.read_bytes()).strip()


def _folder_name(label: str, identity: str) -> str:
    slug = re.sub(r"[^a-z0-9]+", "-", label.lower())[:40].strip("-") or "workspace"
    return f"{slug}-{hashlib.sha256(identity.encode(errors='backslashreplace')).hexdigest()[:8]}"
