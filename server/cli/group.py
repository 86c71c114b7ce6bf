"""The table of commands, and the one place where a failure becomes a message."""

import importlib
import io
import sys
from typing import cast

import click

from ...storage.errors import CtxfsError
from ...storage.text import printable

# Each command's module, which is imported only when that command is used.
_MODULES = {
    "serve": "serving",
    "demo": "demo",
    "offload": "storing",
    "run": "running",
    "cat": "reading",
    "ls": "reading",
    "search": "reading",
    "summarize": "storing",
    "wrap": "serving",
    "hook": "serving",
    "install": "hosts",
    "uninstall": "hosts",
    "doctor": "hosts",
    "eval": "evaluating",
    "semantic": "semantic",
    "stats": "stats",
    "rm": "erasing",
    "prune": "erasing",
    "export": "moving",
    "import": "moving",
    "token": "tokens",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        module = importlib.import_module(f".{_MODULES[cmd_name]}", __package__)
        return next(command for command in module.COMMANDS if command.name == cmd_name)

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except CtxfsError as error:
            raise click.ClickException(printable(str(error))) from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="ctxfs", message="ctxfs %(version)s")
def ctxfs() -> None:
    """A context filesystem for agents: less in the window, nothing lost."""
    stdout = cast(object, sys.stdout)
    if isinstance(stdout, io.TextIOWrapper):
        # A pipe on Windows would otherwise get the local code page, which lacks most characters.
        stdout.reconfigure(encoding="utf-8", errors="replace")
