"""The commands that a host starts."""

from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from ...storage import workspace
from .options import FOLDER, Place, in_workspace


@click.command()
@click.option("--allow", type=FOLDER, multiple=True, help="Let file= read here too. Repeatable.")
@click.argument("folders", type=FOLDER, nargs=-1, metavar="")
@click.option("--http", is_flag=True, help="Serve Streamable HTTP at /mcp.")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
@click.option(
    "--allow-host", "names", metavar="NAME", multiple=True, help="Answer to this name. Repeatable."
)
@click.option("--no-auth", is_flag=True, help="Ask for no token. Only on loopback.")
@in_workspace
def serve(
    place: Place, allow: tuple[Path, ...], folders: tuple[Path, ...], http: bool, **options: Any
) -> None:
    """Run the MCP server, on standard input and output or with --http."""
    # A bundle's folder picker can only append its choices: `--allow A B`.
    if folders and not allow:
        raise click.UsageError(f"To let file= read {folders[0]}, put --allow before it.")
    if http and allow:
        raise click.UsageError("file= is off over HTTP, so --allow does not go with --http.")
    if http:
        _serve_http(place, **options)
        return
    source = click.get_current_context().get_parameter_source
    if any(source(option) is not ParameterSource.DEFAULT for option in options):
        raise click.UsageError("--host, --port, --allow-host and --no-auth need --http.")
    from ..mcp import stdio

    stdio.serve(place.workspace, place.project, place.home, [*allow, *folders])


def _serve_http(place: Place, host: str, port: int, names: tuple[str, ...], no_auth: bool) -> None:
    from ..http import service

    here = workspace.resolve(place.workspace, place.project, place.home)
    only = here.name if no_auth or place.workspace or place.project else None
    hosts = [name.strip("[]") for name in names]
    service.serve(
        host.strip("[]"), port, here.home, only=only, needs_token=not no_auth, names=hosts
    )


# `main` hands these two over before click is imported. They stand here for the help page.
wrap = click.Command("wrap", help="Run another MCP server, storing its large results.")
hook = click.Command("hook", help="Answer one hook event of a coding agent.")

COMMANDS = [serve, wrap, hook]
