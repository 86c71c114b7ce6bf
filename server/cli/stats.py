"""`ctxfs stats`: what a workspace holds, and what it has saved."""

import dataclasses
import json
from collections.abc import Callable, Sequence

import click

from ...storage import usage
from ...storage.limits import MEGABYTE
from ...summarizer.replies.wording import plural
from .options import Place, in_workspace
from .terminal import show


@click.command()
@click.option("--json", "as_json", is_flag=True, help="One JSON object.")
@in_workspace
def stats(place: Place, as_json: bool) -> None:
    """Show what is stored, and the tokens kept out of the window minus those read back."""
    store = place.open().store
    files, history = store.files("/"), usage.history(store)
    size, workspace = sum(file.size for file in files), store.workspace
    if as_json:
        totals = {"workspace": workspace.name, "files": len(files), "bytes": size}
        saved = sum(row.kept_out - row.read_back for row in history)
        click.echo(
            json.dumps({**totals, "saved": saved, "usage": list(map(dataclasses.asdict, history))})
        )
        return
    show(f"Workspace {workspace.name}: {plural(len(files), 'file')}, {size / MEGABYTE:.1f} MB")
    show(f"Data folder: {workspace.folder}")
    if history:
        show(_table("tool", history, lambda row: row.tool))
        show(_table("day", history, lambda row: row.day))


def _table(title: str, history: Sequence[usage.Usage], key: Callable[[usage.Usage], str]) -> str:
    groups = {
        name: [r for r in history if key(r) == name] for name in sorted(set(map(key, history)))
    }
    width = max(map(len, [*groups, "total"]))
    lines = [
        "",
        f"{title:{width}}"
        + "".join(f"{h:>14}" for h in ("calls", "kept out", "read back", "saved")),
    ]
    for name, rows in [*groups.items(), ("total", history)]:
        out, back = sum(row.kept_out for row in rows), sum(row.read_back for row in rows)
        figures = (sum(row.calls for row in rows), out, back, out - back)
        lines.append(f"{name:{width}}" + "".join(f"{figure:>14,}" for figure in figures))
    return "\n".join(lines)


COMMANDS = [stats]
