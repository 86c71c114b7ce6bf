"""The commands that store a file or a conversation."""

import shutil
import sys
from pathlib import Path

import click

from ...storage import limits, usage
from ...storage.errors import CtxfsError, StoreUnusableError
from ...summarizer import defaults, offloading, replies
from .. import access, faults
from .options import Place, in_workspace
from .terminal import progress_bar, show

_FILE = click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path)


@click.command()
@click.argument("file", type=_FILE, default="-")
@click.option("--path", help="Store it under this path, such as /notes/plan.md.")
@click.option("--focus", help="What the preview should show.")
@click.option(
    "--encoding", default="utf-8", show_default=True, help="If it has no byte order mark."
)
@in_workspace
def offload(place: Place, file: Path, path: str | None, focus: str | None, encoding: str) -> None:
    """Store FILE, or standard input, and print its stand-in."""

    def stored(data: bytes, name: str) -> str:
        store = place.open().store
        with progress_bar():
            content = offloading.read(data, encoding)
            stand_in = offloading.offload(store, content, name=name, path=path, focus=focus)
        usage.record(store, "offload", kept_out=stand_in.saved)
        return stand_in.text

    if str(file) != "-":
        show(stored(access.read(file), file.name))
        return
    data = sys.stdin.buffer.read(limits.FILE_BYTES + 1)
    try:
        reply = stored(data, "stdin")
    except Exception as fault:  # a pipe cannot be read twice, so it fails open
        sys.stdout.buffer.write(data)
        shutil.copyfileobj(sys.stdin.buffer, sys.stdout.buffer)
        click.echo(f"ctxfs passed the input through: {faults.describe(fault)}", err=True)
        with faults.failing_open("offload", place.home):
            raise
        sys.exit(isinstance(fault, CtxfsError) and not isinstance(fault, StoreUnusableError))
    show(reply)


@click.command()
@click.argument(
    "file", type=click.Path(exists=True, dir_okay=False, path_type=Path), required=False
)
@click.option("--session", help="The transcript's name. Without FILE, the one to summarise.")
@click.option("--notes", help="Your own account, kept and merged in.")
@click.option("--max-tokens", default=defaults.SUMMARY_TOKENS, show_default=True)
@in_workspace
def summarize(
    place: Place, file: Path | None, session: str | None, notes: str | None, max_tokens: int
) -> None:
    """Store the conversation in FILE whole, and print its summary."""
    from ...summarizer.transcripts import summarize_transcript

    replies.check_budget(max_tokens)
    ctxfs = place.open()
    with progress_bar():
        summary = summarize_transcript(
            ctxfs.store,
            file=file,
            session=session,
            notes=notes,
            max_tokens=max_tokens,
            writer=ctxfs.writer,
        )
    show(summary)


COMMANDS = [offload, summarize]
