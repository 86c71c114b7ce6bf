"""The commands that bring stored text back."""

import json
import sys
import typing

import click

from ...storage import paths
from ...summarizer import defaults
from ...summarizer.replies import Mode, listing
from .options import Place, in_workspace
from .terminal import progress_bar, show


@click.command()
@click.argument("path")
@click.option("--text", is_flag=True, help="The text as it is searched, say of a PDF.")
@click.option("--messages", is_flag=True, help="A transcript's original messages, as JSON.")
@in_workspace
def cat(place: Place, path: str, text: bool, messages: bool) -> None:
    """Print the original bytes of PATH."""
    ctxfs = place.open()
    if messages:
        data = json.dumps(ctxfs.messages(path), indent=1).encode() + b"\n"
    elif text:
        store = ctxfs.store
        data = store.between_erasures(lambda: store.text(store.get(path))).encode()
    else:
        data = ctxfs.original(path)
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()


@click.command()
@click.argument("path", default="/")
@in_workspace
def ls(place: Place, path: str) -> None:
    """List the files in a folder or glob, newest first."""
    store = place.open().store
    if files := store.files(path):
        show("\n".join(map(listing.describe, listing.newest_first(files))))
    elif paths.normalize(path) != "/":
        raise store.unknown(path)
    else:
        click.echo(f"Nothing is stored in workspace {store.workspace.name} yet.", err=True)


@click.command()
@click.argument("query", nargs=-1, required=True)
@click.option("--path", help="A file, folder or glob.")
@click.option(
    "--mode", type=click.Choice(typing.get_args(Mode)), default="ranked", show_default=True
)
@click.option("--offset", default=0, help="Skip this many results.")
@click.option("--max-tokens", default=defaults.SEARCH_TOKENS, show_default=True)
@in_workspace
def search(
    place: Place, query: tuple[str, ...], path: str | None, mode: Mode, offset: int, max_tokens: int
) -> None:
    """Search the stored files."""
    with progress_bar():
        reply = place.open().search(
            " ".join(query), path=path, mode=mode, offset=offset, max_tokens=max_tokens
        )
    show(reply)


COMMANDS = [cat, ls, search]
