"""The options by which every command chooses its workspace."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from ..api import Ctxfs

FOLDER = click.Path(file_okay=False, path_type=Path)


@dataclass(frozen=True)
class Place:
    workspace: str | None
    project: Path | None
    home: Path | None

    def open(self) -> Ctxfs:
        """Closed when the command ends."""
        ctxfs = Ctxfs(self.workspace, project=self.project, home=self.home)
        return click.get_current_context().with_resource(ctxfs)


def in_workspace(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the options, and passes them to the command as its first argument."""

    @click.option("--workspace", metavar="NAME", help="A named workspace.  [env: CTXFS_WORKSPACE]")
    @click.option("--project", type=FOLDER, help="The project, if it is not the current folder's.")
    @click.option("--home", type=FOLDER, help="The data folder.  [env: CTXFS_HOME]")
    @functools.wraps(command)
    def placed(workspace: str | None, project: Path | None, home: Path | None, **rest: Any) -> None:
        command(Place(workspace, project, home), **rest)

    return placed
