"""The commands that give and take access to the HTTP service."""

import contextlib
import dataclasses
import json
import time

import click

from ...storage import workspace
from ..http.tokens import Tokens
from .options import Place, in_workspace


def _tokens(place: Place) -> contextlib.closing[Tokens]:
    return contextlib.closing(Tokens(workspace.data_folder(place.home)))


def _name(place: Place) -> str:
    return workspace.resolve(place.workspace, place.project, place.home).name


@click.group()
def token() -> None:
    """Create, list and revoke the bearer tokens of `serve --http`."""


@token.command()
@click.option("--label", default="", help="Who or what it is for.")
@in_workspace
def create(place: Place, label: str) -> None:
    """Print a new token that opens one workspace."""
    with _tokens(place) as tokens:
        made, secret = tokens.create(_name(place), label)
    click.echo(secret)
    click.echo(f"Token {made.id} opens workspace {made.workspace}. It is shown once.", err=True)


@token.command("list")
@click.option("--json", "as_json", is_flag=True, help="One JSON array.")
@in_workspace
def list_tokens(place: Place, as_json: bool) -> None:
    """List every token, or those of --workspace or --project."""
    only = _name(place) if place.workspace or place.project else None
    with _tokens(place) as tokens:
        found = [known for known in tokens.all() if only in (None, known.workspace)]
    if as_json:
        click.echo(json.dumps(list(map(dataclasses.asdict, found))))
    elif not found:
        click.echo("There are no tokens. `ctxfs token create` makes one.", err=True)
    else:
        width = max(len(known.workspace) for known in found)
        for known in found:
            created = time.strftime("%Y-%m-%d %H:%M", time.localtime(known.created))
            click.echo(f"{known.id}  {known.workspace:{width}}  {created}  {known.label}".rstrip())


@token.command()
@click.argument("which", metavar="ID")
@in_workspace
def revoke(place: Place, which: str) -> None:
    """Revoke a token at once, on every replica. Give its id, or the token itself."""
    with _tokens(place) as tokens:
        revoked = tokens.revoke(which)
    click.echo(f"Revoked token {revoked.id} of workspace {revoked.workspace}.")


COMMANDS = [token]
