"""Every check, for every strategy, on one run."""

import dataclasses
import math
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ...storage import progress
from . import chat, needles, wording
from .questions import Answer, Model, ask
from .replay import Replay, replay
from .runs import Run
from .strategies import SLIDING_MESSAGES, Method, Strategy, started

_SMALLEST_WINDOW = 8000  # tokens; at a low trigger, less leaves no room for a useful summary
_WINDOW_PER_PROMPT = 10  # at a trigger of 0.2, the system prompt then takes half of the room


@dataclass(frozen=True)
class Outcome:
    strategy: str
    answers: list[Answer]
    summary_seconds: float | None
    """To compact the whole run at once, where that takes a summary."""
    replay: Replay
    needles: list[needles.Trial]
    failed_summaries: int
    """How often the model that writes summaries gave no answer, so that they were extracted."""


@dataclass(frozen=True)
class Comparison:
    run: str
    messages: int
    tokens: int
    window: int
    trigger: float
    goal: str
    rules: list[str]
    outcomes: list[Outcome]


@dataclass(frozen=True)
class Recall:
    """Shares from 0 to 1. None where nothing of the kind was asked."""

    keywords: float | None
    reasons: float | None
    needles: float


def window_for(run: Run) -> int:
    """A window that the run just fits in, so that any trigger forces compaction."""
    prompt = chat.prompt_size(run.messages)
    least = max(_SMALLEST_WINDOW, chat.size(run.messages), prompt * _WINDOW_PER_PROMPT)
    return math.ceil(least / 1000) * 1000


def baselines(ctxfs: Strategy) -> list[Strategy]:
    """The usual strategies, with the configuration of this one."""
    names: dict[Method, str] = {
        "full": wording.FULL,
        "sliding": wording.SLIDING.format(messages=SLIDING_MESSAGES),
        "rolling": wording.ROLLING_NAME.format(messages=ctxfs.configuration.keep_recent),
    }
    return [dataclasses.replace(ctxfs, name=name, method=method) for method, name in names.items()]


def compare(
    run: Run, strategies: Sequence[Strategy], model: Model | None = None, seed: int = 0
) -> Comparison:
    first = strategies[0].configuration
    outcomes = [_outcome(run, strategy, model, seed) for strategy in strategies]
    sizes = len(run.messages), chat.size(run.messages), first.window
    return Comparison(run.name, *sizes, first.trigger, run.goal, [*run.rules], outcomes)


def by_strategy(comparisons: Iterable[Comparison]) -> dict[str, list[Outcome]]:
    grouped: dict[str, list[Outcome]] = {}
    for outcome in (outcome for comparison in comparisons for outcome in comparison.outcomes):
        grouped.setdefault(outcome.strategy, []).append(outcome)
    return grouped


def recall(outcomes: Sequence[Outcome]) -> Recall:
    answers = [answer for outcome in outcomes for answer in outcome.answers]
    trials = [trial for outcome in outcomes for trial in outcome.needles]
    lost = sum(trial.left - trial.recovered for trial in trials)
    return Recall(
        _share([word in a.found for a in answers for word in (*a.found, *a.missed)]),
        _share([word in a.found for a in answers for word in a.reasons]),
        1 - lost / sum(trial.planted for trial in trials),
    )


def _share(found: Sequence[bool]) -> float | None:
    return sum(found) / len(found) if found else None


def _outcome(run: Run, strategy: Strategy, model: Model | None, seed: int) -> Outcome:
    """Questions are asked right after a compaction, since that is when an agent knows least."""
    answers: list[Answer] = []
    with started(strategy) as agent:
        if agent.tools:  # so that no timing includes loading the search code
            agent.tools.call("search", {"query": wording.GO_ON})
        start = time.perf_counter()
        fitted = agent.fit([*run.messages], force=True)
        seconds = time.perf_counter() - start if "summary" in fitted.steps else None
        for done, question in enumerate(run.questions):
            progress.report(wording.ASKING.format(name=strategy.name), done, len(run.questions))
            answers.append(ask(question, fitted.messages, agent, model))
    replayed, trials = replay(run, strategy), needles.trials(run, strategy, model, seed)
    failures = agent.writing.failures + replayed.failed_summaries
    return Outcome(strategy.name, answers, seconds, replayed, trials, failures)
