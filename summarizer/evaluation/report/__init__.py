"""The results of an evaluation, for a terminal, a program and a browser."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass

from ...formats.values import Record
from .. import costs, read_backs
from ..comparison import Comparison, by_strategy, recall
from . import wording


@dataclass(frozen=True)
class Report:
    runs: Sequence[Comparison]
    model: str | None
    """The one that answered."""
    tool_tokens: int
    seed: int

    @property
    def method(self) -> str:
        """What the figures measure, which every form of the report must say."""
        return wording.WITH_MODEL.format(model=self.model) if self.model else wording.WITHOUT_MODEL

    @property
    def notes(self) -> list[str]:
        outcomes = [outcome for run in self.runs for outcome in run.outcomes]
        errors = [answer.error for o in outcomes for answer in o.answers if answer.error]
        errors += [error for o in outcomes for trial in o.needles for error in trial.errors]
        notes: list[str] = []
        if errors:
            causes = ", ".join(sorted(set(errors)))
            notes.append(wording.UNANSWERED.format(count=len(errors), causes=causes))
        if unwritten := sum(outcome.failed_summaries for outcome in outcomes):
            notes.append(wording.UNWRITTEN.format(count=unwritten))
        if not any(outcome.answers for outcome in outcomes):
            notes.append(wording.NO_QUESTIONS)
        return [
            *notes,
            wording.BASELINES.format(tools=self.tool_tokens),
            wording.COST.format(read=costs.CACHE_READ, write=costs.CACHE_WRITE, out=costs.OUTPUT),
            wording.READ_BACKS.format(page=read_backs.PAGE_TOKENS),
        ]

    def as_json(self) -> Record:
        grouped = by_strategy(self.runs).items()
        recalls = {name: dataclasses.asdict(recall(outcomes)) for name, outcomes in grouped}
        return {
            "method": self.method,
            "notes": self.notes,
            "recall": recalls,
            **dataclasses.asdict(self),
        }
