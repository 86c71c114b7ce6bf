"""What compaction has decided for a transcript.

It is remembered and applied again on every turn, whether the caller kept the compacted history or
sends the full one. That is what keeps the prefix, and so the provider's prompt cache, unchanged.
"""

import dataclasses
import json
from dataclasses import dataclass, field
from typing import Literal

from ...storage.store import File, Store

Step = Literal["missing", "stand-ins", "pointers", "summary", "recent", "too large"]
Place = Literal["system", "message", "opening"]
"""Where the summary goes: the `system` argument, a system message, or the first user message."""
Edits = dict[str, dict[str, tuple[Step, str]]]
"""For a turn's number and a piece's name: the step that replaced it, and its new text."""


@dataclass(frozen=True)
class Plan:
    settings: str
    reach: int = 0
    """The length of the history when this was decided. It does not hold for a shorter one."""
    cut: int = 0
    """How many turns the summary replaces."""
    summary: str = ""
    place: Place = "system"
    edits: Edits = field(default_factory=Edits)
    revisions: int = 0
    """How many times the caller had rewritten a turn when this was decided."""

    def editing(self, edits: Edits) -> "Plan":
        merged = {turn: {**self.edits.get(turn, {}), **new} for turn, new in edits.items()}
        return dataclasses.replace(self, edits={**self.edits, **merged})

    def cutting(self, cut: int, summary: str, place: Place) -> "Plan":
        edits = {turn: texts for turn, texts in self.edits.items() if int(turn) >= cut}
        return dataclasses.replace(self, cut=cut, summary=summary, place=place, edits=edits)


def load(store: Store, file: File) -> Plan | None:
    saved = store.memo(file, "plan")
    return Plan(**json.loads(saved)) if saved else None


def save(store: Store, file: File, plan: Plan) -> None:
    store.set_memo(file, "plan", json.dumps(vars(plan)))
