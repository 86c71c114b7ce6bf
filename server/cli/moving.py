"""The commands that move a workspace between stores."""

from pathlib import Path

import click

from ...storage import workspace
from ...storage.errors import CtxfsError
from ...storage.limits import MEGABYTE
from ...summarizer.replies.wording import plural
from .options import Place, in_workspace
from .terminal import progress_bar, show


@click.command()
@click.argument("archive", type=click.Path(dir_okay=False, path_type=Path))
@in_workspace
def export(place: Place, archive: Path) -> None:
    """Write the workspace, with versions and transcripts, to a new zip ARCHIVE."""
    from ..archive.packing import pack

    wanted = workspace.resolve(place.workspace, place.project, place.home)
    store = place.open().store if wanted.exists() else None
    if not store or not store.files("/"):
        others = [name for name in workspace.names_in(wanted.home) if name != wanted.name]
        choice = f" Choose one with --workspace: {', '.join(others)}." if others else ""
        raise CtxfsError(f"Workspace {wanted.name} holds no files to export.{choice}")
    with progress_bar():
        count = pack(store, archive)
    show(f"Exported {plural(count, 'file')} of workspace {store.workspace.name} to {archive}.")


@click.command("import")
@click.argument("archive", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--max-mb",
    type=click.IntRange(1),
    default=4096,
    show_default=True,
    help="Refuse an archive that unpacks to more.",
)
@in_workspace
def import_archive(place: Place, archive: Path, max_mb: int) -> None:
    """Add an exported ARCHIVE to the workspace. Nothing in it is overwritten."""
    from ..archive.merging import merge
    from ..archive.unpacking import opened

    with progress_bar(), opened(archive, max_mb * MEGABYTE) as verified:
        store = place.open().store
        placed = merge(store, verified)
    new = sum(file.is_new for file in placed)
    held = f" It already held {len(placed) - new} more." if new < len(placed) else ""
    show(f"Imported {plural(new, 'file')} into workspace {store.workspace.name}.{held}")
    for file in placed:
        if file.path != file.wanted:
            show(f"{file.wanted} holds other text here, so the archive's is at {file.path}.")


COMMANDS = [export, import_archive]
