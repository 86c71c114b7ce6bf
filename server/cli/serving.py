"""The commands that a host starts."""

from pathlib import Path

import click

from .options import FOLDER, Place, in_workspace


@click.command()
@click.option("--allow", type=FOLDER, multiple=True, help="Let file= read here too. Repeatable.")
@click.argument("folders", type=FOLDER, nargs=-1, metavar="")
@in_workspace
def serve(place: Place, allow: tuple[Path, ...], folders: tuple[Path, ...]) -> None:
    """Run the MCP server on standard input and output."""
    from ..mcp import stdio

    # A bundle's folder picker can only append its choices: `--allow A B`.
    if folders and not allow:
        raise click.UsageError(f"To let file= read {folders[0]}, put --allow before it.")
    stdio.serve(place.workspace, place.project, place.home, [*allow, *folders])


# `main` hands these two over before click is imported. They stand here for the help page.
wrap = click.Command("wrap", help="Run another MCP server, storing its large results.")
hook = click.Command("hook", help="Answer one hook event of a coding agent.")

COMMANDS = [serve, wrap, hook]
