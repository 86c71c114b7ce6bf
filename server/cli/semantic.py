"""The commands that turn search by meaning on and off."""

import contextlib
import os
from pathlib import Path

import click

from ...storage import workspace
from ...storage.search import shelf
from ...storage.search.meaning import switch, wording
from ...storage.store import Store
from .options import Place, in_workspace
from .terminal import progress_bar


@click.group()
def semantic() -> None:
    """Search by meaning as well as by words, with a local model."""


@semantic.command()
@click.option(
    "--from",
    "source",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help=f"A copy of {switch.REPOSITORY}, to use instead of the network.",
)
@in_workspace
def on(place: Place, source: Path | None) -> None:
    """Download the model (24 MB). Every workspace of the data folder then uses it."""
    switch.turn_on(workspace.data_folder(place.home), source)
    shelf.wake(place.open().store.workspace)
    click.echo("Search by meaning is on. Text is embedded in the background.")


@semantic.command()
@in_workspace
def off(place: Place) -> None:
    """Delete the model and every workspace's vectors. No text is lost."""
    home = workspace.data_folder(place.home)
    switch.turn_off(home)
    shelf.discard_vectors(home)
    click.echo("Search by meaning is off.")


@semantic.command()
@click.option("--wait", is_flag=True, help="First embed all that is waiting.")
@in_workspace
def status(place: Place, wait: bool) -> None:
    """Say whether it is on, and how much of the workspace is embedded."""
    home = workspace.data_folder(place.home)
    if not switch.folder(home).exists():
        click.echo("Search by meaning is off. `ctxfs semantic on` turns it on.")
        return
    from ...storage.search.meaning import model

    if not switch.has_libraries():
        raise wording.NoExtraError
    if not model.load(home):
        raise wording.UnusableModelError
    store = place.open().store
    if wait:
        _embed_now(store)
    click.echo(f"Search by meaning is on. {_progress(store)}")


def _embed_now(store: Store) -> None:
    from ...storage.search import indexer

    os.umask(0o077)
    # After an erasure, the indexer that it starts does the rest.
    with contextlib.suppress(indexer.ErasedError), progress_bar(), shelf.lock(store.workspace):
        indexer.catch_up_with_meaning(store)


def _progress(store: Store) -> str:
    from ...storage.search.meaning import coverage, sheets

    covered = coverage.of_workspace(store)
    waiting = sheets.missing(covered.pages, sheets.of(store))
    share = int(100 * covered.share_without(len(waiting)))
    said = f"{share}% of workspace {store.workspace.name} is embedded."
    if waiting:
        shelf.wake(store.workspace)
        return f"{said} More is on its way."
    return said if covered.share == 1 else f"{said} The rest is past the limits."


COMMANDS = [semantic]
