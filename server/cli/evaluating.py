"""`ctxfs eval`: what compaction costs on the user's own runs, measured in throwaway stores."""

from __future__ import annotations

import dataclasses
import importlib.util
import json
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ...storage.errors import CtxfsError
from ...storage.text import encodable, printable
from ...summarizer.evaluation import wording
from .. import access
from .terminal import progress_bar

if TYPE_CHECKING:
    from ...summarizer.evaluation.questions import Model
    from ...summarizer.evaluation.report import Report
    from ...summarizer.evaluation.runs import Run
    from ...summarizer.evaluation.strategies import Configuration, Strategy
    from ...summarizer.evaluation.tools import Toolbox
    from ...summarizer.summary import Writer

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_SMALLEST_WINDOW = 1000  # tokens: the tool list and a few messages
_SETTINGS: dict[str, click.ParamType[Any]] = {
    "window": click.IntRange(min=_SMALLEST_WINDOW),
    "trigger": click.FloatRange(0, 1, min_open=True),
    "keep-recent": click.IntRange(min=1),
    "summary": click.STRING,
}
_EXTRACTED, _BY_MODEL = "extracted", "model"


@dataclass(frozen=True)
class _Choice:
    window: int | None
    trigger: float
    keep_recent: int
    summary: str


@click.command("eval", short_help="Measure what compaction costs, on your own runs.")
@click.argument("transcripts", nargs=-1, type=_FILE, metavar="[TRANSCRIPT]...")
@click.option("--questions", type=_FILE, help="JSON: questions with keywords, a goal, rules.")
@click.option("--window", type=_SETTINGS["window"], help="Tokens.  [default: fits the run]")
@click.option(
    "--trigger",
    type=_SETTINGS["trigger"],
    default=0.2,
    show_default=True,
    help="The share of the window at which to compact.",
)
@click.option(
    "--keep-recent",
    type=_SETTINGS["keep-recent"],
    default=8,
    show_default=True,
    help="Messages that stay beside a summary.",
)
@click.option(
    "--summary",
    default=_EXTRACTED,
    metavar=f"{_EXTRACTED}|{_BY_MODEL}|FILE",
    help="Whether --model writes summaries, with the default prompt or the one in FILE.",
)
@click.option(
    "--compare",
    multiple=True,
    metavar="SETTING=VALUE",
    help=f"Add ctxfs with another {', '.join(_SETTINGS)}. Repeatable.",
)
@click.option("--model", metavar="NAME", help="A real model answers, and calls the tools.")
@click.option("--model-url", metavar="URL", help="Its API.  [env: CTXFS_MODEL_URL]")
@click.option(
    "--answer-tokens",
    type=click.IntRange(min=1),
    default=2000,
    show_default=True,
    help="The most that the model may write, its reasoning included.",
)
@click.option("--seed", default=0, help="For the needles.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON in place of tables.")
@click.option("--html", type=click.Path(dir_okay=False, path_type=Path), help="Write a report.")
@click.option(
    "--min-recall",
    type=click.FloatRange(0, 1),
    help="Exit with 1 if the keyword or needle recall of ctxfs is below this share.",
)
def evaluate(
    transcripts: Sequence[Path],
    questions: Path | None,
    compare: Sequence[str],
    model: str | None,
    model_url: str | None,
    answer_tokens: int,
    seed: int,
    as_json: bool,
    html: Path | None,
    min_recall: float | None,
    **settings: Any,
) -> None:
    """Replay each TRANSCRIPT, or a bundled discussion, through ctxfs and three baselines.

    Measures recall, tokens, cost with prompt caching, planted needles, what can be read back, and
    goal drift. Your workspace is not touched.
    """
    from ...summarizer.evaluation.report import terminal

    if html and not importlib.util.find_spec("matplotlib"):
        raise CtxfsError(wording.NO_PLOTS)
    if html and not html.parent.is_dir():
        raise click.BadParameter(f"there is no folder {html.parent}", param_hint="--html")
    if html and html.exists() and any(map(html.samefile, filter(None, [*transcripts, questions]))):
        raise click.BadParameter("it would overwrite an input", param_hint="--html")
    choices = _choices(_Choice(**settings), compare)
    runs = _runs(transcripts, questions)
    with progress_bar():
        report = _measure(runs, choices, _connected(model, model_url, answer_tokens), seed)
    if as_json:
        click.echo(json.dumps(report.as_json(), indent=1))
    else:
        terminal.show(report, list(choices))
    if html:
        _write(report, html)
    if min_recall is not None:
        _require(report, min_recall)


def toolbox() -> Toolbox:
    from ...summarizer.evaluation.tools import NAMES, Toolbox
    from ..mcp import tools
    from ..wording import DESCRIPTIONS

    functions = (
        {"name": name, "description": DESCRIPTIONS[name], "parameters": tools.schema(name)}
        for name in NAMES
    )
    return Toolbox([{"type": "function", "function": f} for f in functions], tools.validate)


def _choices(chosen: _Choice, compare: Sequence[str]) -> dict[str, _Choice]:
    """The configurations of ctxfs, by the names that their columns have."""
    choices = {wording.CTXFS: chosen}
    for change in compare:
        setting, _, value = change.partition("=")
        if setting not in _SETTINGS or not value:
            advice = f"give one of {', '.join(_SETTINGS)} and a value, such as trigger=0.5"
            raise click.BadParameter(advice, param_hint="--compare")
        changed = {setting.replace("-", "_"): _SETTINGS[setting](value)}
        name = f"{wording.CTXFS} {printable(encodable(change))}"
        choices[name] = dataclasses.replace(chosen, **changed)
    return choices


def _runs(transcripts: Sequence[Path], questions: Path | None) -> list[Run]:
    from ...summarizer.evaluation import runs

    labels = questions and runs.read_labels(questions.name, access.read(questions))
    given = [runs.read(path.name, access.read(path), labels) for path in transcripts]
    return given or [runs.bundled(labels)]


def _connected(
    name: str | None, url: str | None, answer_tokens: int
) -> tuple[Model, Writer] | None:
    from ...summarizer.evaluation.model import connect

    if not (name or url):
        return None
    url = url or os.environ.get("CTXFS_MODEL_URL")
    if not (name and url):
        raise CtxfsError(wording.NO_MODEL)
    return connect({**os.environ, "CTXFS_MODEL": name, "CTXFS_MODEL_URL": url}, answer_tokens)


def _measure(
    runs: Sequence[Run], choices: dict[str, _Choice], roles: tuple[Model, Writer] | None, seed: int
) -> Report:
    from ...summarizer.evaluation import comparison
    from ...summarizer.evaluation.report import Report
    from ...summarizer.evaluation.tools import list_size

    model, writer = roles or (None, None)
    tools = toolbox()
    results = [
        comparison.compare(run, _strategies(run, choices, writer, tools), model, seed)
        for run in runs
    ]
    return Report(results, writer and writer.model, list_size(tools.definitions), seed)


def _strategies(
    run: Run, choices: dict[str, _Choice], writer: Writer | None, tools: Toolbox
) -> list[Strategy]:
    from ...summarizer.evaluation.comparison import baselines, window_for
    from ...summarizer.evaluation.strategies import Configuration, Strategy

    def configured(choice: _Choice) -> Configuration:
        window = choice.window or window_for(run)
        return Configuration(window, choice.trigger, choice.keep_recent, _writer(choice, writer))

    ours = [Strategy(name, "ctxfs", configured(choice), tools) for name, choice in choices.items()]
    return [*baselines(ours[0]), *ours]


def _writer(choice: _Choice, writer: Writer | None) -> Writer | None:
    from ...summarizer.summary.endpoint import prompt_from

    if choice.summary == _EXTRACTED:
        return None
    if writer is None:
        raise CtxfsError(wording.SUMMARY_NEEDS_MODEL)
    if choice.summary == _BY_MODEL:
        return writer
    return dataclasses.replace(writer, prompt=prompt_from({"CTXFS_SUMMARY_PROMPT": choice.summary}))


def _write(report: Report, html: Path) -> None:
    from ...summarizer.evaluation.report.page import page

    try:
        html.write_text(page(report), "utf-8")
    except OSError as error:
        raise click.FileError(str(html), error.strerror) from error
    click.echo(f"Wrote {html}", err=True)


def _require(report: Report, least: float) -> None:
    from ...summarizer.evaluation.comparison import by_strategy, recall

    found = recall(by_strategy(report.runs)[wording.CTXFS])
    for kind, share in (("keyword", found.keywords), ("needle", found.needles)):
        if share is not None and share < least:
            raise CtxfsError(wording.LOW_RECALL.format(kind=kind, share=share, least=least))


COMMANDS = [evaluate]
