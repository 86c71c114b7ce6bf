"""The only commands that delete."""

import math
import time
from collections.abc import Sequence

import click

from ...storage import erasure, paths
from ...storage.store import File, Store
from ...summarizer.replies.wording import plural
from .. import faults
from .options import Place, in_workspace
from .terminal import progress_bar, show

_DAY_SECONDS = 24 * 3600
_yes = click.option("--yes", "-y", is_flag=True, help="Do not ask.")


@click.command()
@click.argument("scopes", metavar="PATH...", nargs=-1, required=True)
@_yes
@in_workspace
def rm(place: Place, scopes: tuple[str, ...], yes: bool) -> None:
    """Erase files, folders or globs for good, with all their versions."""
    store = place.open().store
    files: set[File] = set()
    for scope in map(_all_versions, scopes):
        if not (found := store.files(scope)):
            raise store.unknown(scope)
        files.update(found)
    all_named = {file.path for file in files} <= set(map(paths.normalize, scopes))
    _erase(store, list(files), ask=not (yes or all_named))


@click.command()
@click.argument("scopes", metavar="[PATH]...", nargs=-1)
@click.option(
    "--older-than", "days", type=click.FloatRange(0), default=30, show_default=True, metavar="DAYS"
)
@click.option("--dry-run", is_flag=True, help="Only list what would be erased.")
@_yes
@in_workspace
def prune(place: Place, scopes: tuple[str, ...], days: float, dry_run: bool, yes: bool) -> None:
    """Erase old files for good. Without PATH: only in /outputs and /inputs."""
    store, before = place.open().store, time.time() - days * _DAY_SECONDS
    found = (
        file
        for scope in map(_all_versions, scopes or (paths.OUTPUTS, paths.INPUTS))
        for file in store.files(scope)
    )
    old = sorted({file for file in found if file.written < before}, key=lambda file: file.path)
    if dry_run:
        show("\n".join([*(file.path for file in old), f"Would erase {plural(len(old), 'file')}."]))
    else:
        _erase(store, old, ask=bool(old) and not yes, written_before=before)


def _all_versions(scope: str) -> str:
    path, version = paths.split_version(paths.normalize(scope))
    if version is not None:
        raise click.UsageError(f"A file is erased with all its versions: name {path}.")
    return path


def _erase(
    store: Store, files: Sequence[File], ask: bool, written_before: float = math.inf
) -> None:
    if ask:
        count = plural(len(files), "file")
        click.confirm(f"Erase {count} for good? (--yes skips this question)", abort=True, err=True)
    if files:
        faults.forget(store.workspace.home)
    with progress_bar():
        erased, holders = erasure.erase(store, files, written_before)
    show(f"Erased {plural(len(erased), 'file')}.")
    if holders:
        show("\n".join(["Some of the same text is still in:", *holders]))


COMMANDS = [rm, prune]
