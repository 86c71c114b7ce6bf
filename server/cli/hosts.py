"""The commands `install`, `uninstall` and `doctor`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..hosts import MODULES, load, wording

if TYPE_CHECKING:
    from ..hosts.install import Change

_COLOURS = {"+": "green", "-": "red", "ok": "green", "note": "yellow", "problem": "red"}

_host = click.argument("host", type=click.Choice(list(MODULES)))
_dry_run = click.option("--dry-run", is_flag=True, help="Show the changes and write nothing.")
_home = click.option("--home", metavar="DIR", help="The data folder. Default: CTXFS_HOME.")


@click.command()
@_host
@click.option("--wrap", is_flag=True, help="Put the host's other stdio servers behind the proxy.")
@click.option(
    "--allow",
    multiple=True,
    metavar="DIR",
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    help="A folder besides the project whose files the model may store. Repeatable.",
)
@click.option("--workspace", metavar="NAME", help="One workspace for all projects in this host.")
@_home
@_dry_run
def install(
    host: str,
    wrap: bool,
    allow: tuple[Path, ...],
    workspace: str | None,
    home: str | None,
    dry_run: bool,
) -> None:
    """Add ctxfs's server and hooks to a host."""
    from ..hosts.install import continuing, obstacles, plan_install

    setup = continuing(host, home, workspace, allow)
    changes = plan_install(setup, wrap=wrap)
    _carry_out(changes, dry_run, host, wording.INSTALLED if changes else wording.ALREADY_INSTALLED)
    for obstacle in obstacles(setup):
        if obstacle != wording.HOOKS_UNTRUSTED:  # the next step has just said so
            click.secho(obstacle, fg="yellow", err=True)
    if setup.is_temporary:
        click.secho(wording.TEMPORARY_PROGRAM.format(title=load(host).TITLE), fg="yellow", err=True)


@click.command()
@_host
@_dry_run
def uninstall(host: str, dry_run: bool) -> None:
    """Remove from a host what install added."""
    from ..hosts.install import plan_uninstall
    from ..hosts.installation import Installation

    changes = plan_uninstall(Installation(host, _data_folder(None)))
    _carry_out(changes, dry_run, host, wording.UNINSTALLED if changes else wording.NOT_INSTALLED)


@click.command()
@_home
def doctor(home: str | None) -> None:
    """Check the hosts and the store, and show logged faults."""
    from ...storage.text import printable
    from ..hosts.doctor import examine

    healthy = True
    for finding in examine(_data_folder(home)):
        level = click.style(f"{finding.level:<7}", fg=_COLOURS[finding.level])
        click.echo(f"{level} {printable(f'{finding.subject}: {finding.text}')}")
        healthy &= finding.level != "problem"
    if not healthy:
        raise click.exceptions.Exit(1)


def _data_folder(home: str | None) -> Path:
    from ...storage import workspace

    return workspace.data_folder(home)


def _carry_out(changes: "list[Change]", dry_run: bool, host: str, outcome: str) -> None:
    from ..hosts.install import apply

    if not dry_run:
        apply(changes)
    for change in changes:
        _show(change)
    done = outcome.format(title=load(host).TITLE, next_step=load(host).NEXT_STEP)
    click.echo(wording.DRY_RUN if dry_run and changes else done)


def _show(change: "Change") -> None:
    from ...storage.text import printable

    state = "delete" if change.new is None else "create" if change.old is None else "change"
    click.secho(f"{state} {change.path}", bold=True)
    if change.new is not None and not change.is_record:
        for line in change.diff():
            click.secho(printable(line), fg=_COLOURS.get(line[0]))


COMMANDS = [install, uninstall, doctor]
