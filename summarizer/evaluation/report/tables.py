"""The results as rows of text, which the terminal and the page both show."""

import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ..comparison import Comparison, Outcome, by_strategy, recall
from ..needles import Trial
from ..questions import Answer
from . import wording

Outcomes = Sequence[Outcome]


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    labels: int = 1
    """How many of the first columns hold words. The others hold figures."""


def heading(run: Comparison) -> str:
    return wording.RUN.format_map(vars(run))


def totals(runs: Sequence[Comparison]) -> Table:
    grouped = by_strategy(runs)
    rows = [[name, *map(measure, grouped.values())] for name, measure in _MEASURES.items()]
    shown = [row for row in rows if set(row[1:]) != {wording.NOT_CHECKED}]
    return Table("Totals", ["", *grouped], shown)


def questions(run: Comparison) -> Table:
    asked = zip(*(outcome.answers for outcome in run.outcomes), strict=True)
    rows = [[answers[0].question, *map(_answer, answers)] for answers in asked]
    return Table("Keywords found for each question", _columns(run), rows)


def needles(run: Comparison) -> Table:
    planted = zip(*(outcome.needles for outcome in run.outcomes), strict=True)
    rows = [[trials[0].place, *map(_trial, trials)] for trials in planted]
    return Table("Needles, by where they were planted", _columns(run), rows)


def events(outcome: Outcome) -> Table:
    rows = [
        [
            str(event.turn),
            ", ".join(event.steps),
            "\n".join(event.drifted) or "nothing",
            f"{event.tokens_before:,}",
            f"{event.tokens_after:,}",
        ]
        for event in outcome.replay.events
    ]
    columns = ["turn", "steps", "missing of goal and rules", "before", "after"]
    return Table(f"Compactions: {outcome.strategy}", columns, rows, labels=3)


def answers(outcome: Outcome) -> Table:
    rows = [[a.question, ", ".join(a.missed), a.error or a.text] for a in outcome.answers]
    title = wording.ANSWERS.format(strategy=outcome.strategy)
    return Table(title, ["question", "missed", "answer or search reply"], rows, labels=3)


def _columns(run: Comparison) -> list[str]:
    return ["", *(outcome.strategy for outcome in run.outcomes)]


def _answer(answer: Answer) -> str:
    found = answer.error or f"{len(answer.found)}/{len(answer.found) + len(answer.missed)}"
    return f"{found}\n{answer.tokens:,} tokens\n{_time(answer.seconds)}"


def _trial(trial: Trial) -> str:
    if not trial.left:
        return "still in window"
    stayed = f"\n{trial.planted - trial.left} stayed" if trial.left < trial.planted else ""
    return f"{trial.recovered}/{trial.left} recovered{stayed}\n({', '.join(trial.steps)})"


def percent(share: float | None) -> str:
    """Rounded down, so that 100% means all."""
    return wording.NOT_CHECKED if share is None else f"{int(share * 1000 + 1e-9) / 10:g}%"


def _time(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:.1f} s"


def _mean(values: Sequence[float], show: Callable[[float], str] = "{:,.0f}".format) -> str:
    return show(statistics.fmean(values)) if values else wording.NOT_CHECKED


def _drift(outcomes: Outcomes) -> str:
    drifted = [bool(event.drifted) for outcome in outcomes for event in outcome.replay.events]
    return f"{sum(drifted)} of {len(drifted)}" if any(drifted) else "none"


def _sum(value: Callable[[Outcome], int]) -> Callable[[Outcomes], str]:
    return lambda outcomes: f"{sum(map(value, outcomes)):,}"


def _answers(outcomes: Outcomes) -> list[Answer]:
    return [answer for outcome in outcomes for answer in outcome.answers]


_MEASURES: dict[str, Callable[[Outcomes], str]] = {
    "Keyword recall": lambda each: percent(recall(each).keywords),
    "Recall of reasons": lambda each: percent(recall(each).reasons),
    "Tokens a question": lambda each: _mean([a.tokens for a in _answers(each)]),
    "Latency a question": lambda each: _mean([a.seconds for a in _answers(each)], _time),
    "Summary build time": lambda each: _mean([s for o in each if (s := o.summary_seconds)], _time),
    "Needle recall": lambda each: percent(recall(each).needles),
    "Recoverable text": lambda each: _mean([o.replay.recoverable for o in each], percent),
    "Compactions": _sum(lambda outcome: len(outcome.replay.events)),
    "Goal drift": _drift,
    "Read-backs": _sum(lambda outcome: outcome.replay.read_backs),
    "Peak window": lambda each: f"{max(outcome.replay.peak for outcome in each):,}",
    "Total input tokens": _sum(lambda outcome: outcome.replay.cost.input_tokens),
    "Cost, no caching": _sum(lambda outcome: outcome.replay.cost.without_caching),
    "Cost with caching": _sum(lambda outcome: outcome.replay.cost.with_caching),
}
