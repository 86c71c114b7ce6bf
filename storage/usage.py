"""How many tokens stayed out of the window, and how many were read back, by day and tool."""

import datetime
from dataclasses import dataclass

from .store import Store


@dataclass(frozen=True)
class Usage:
    day: str
    tool: str
    calls: int
    kept_out: int
    read_back: int


def record(store: Store, tool: str, *, kept_out: int = 0, read_back: int = 0) -> None:
    store.database.run_cheaply(
        "INSERT INTO usage VALUES (?, ?, 1, ?, ?) ON CONFLICT (day, tool) DO UPDATE SET"
        " calls = usage.calls + 1, kept_out = usage.kept_out + excluded.kept_out,"
        " read_back = usage.read_back + excluded.read_back",
        *(datetime.date.today().isoformat(), tool, kept_out, read_back),
    )


def history(store: Store) -> list[Usage]:
    return [Usage(*row) for row in store.database.run("SELECT * FROM usage ORDER BY day, tool")]
