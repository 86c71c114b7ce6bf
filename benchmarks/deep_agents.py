"""Replays recorded runs through Deep Agents' middleware and through ctxfs's, and compares the cost.

    python benchmarks/deep_agents.py DATA [--window TOKENS]... [--plot FILE]

DATA holds `trajectories/*/*.json`, and logs in `logchunks/*.log` and `logdx/*/raw.log`. Both sides
run in a real LangChain agent, with a model that repeats the recorded turns. docs/evaluation.md
gives the rules of the comparison.
"""

import dataclasses
import html
import json
import os
import random
import re
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click
from deepagents import FilesystemMiddleware
from deepagents.backends import StateBackend
from deepagents.middleware.summarization import create_summarization_middleware
from langchain.agents import create_agent
from langchain.agents.middleware import wrap_tool_call
from langchain_core.exceptions import ContextOverflowError
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, ToolMessage, convert_to_openai_messages
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.utils.function_calling import convert_to_openai_tool
from langgraph.checkpoint.memory import InMemorySaver

from ctxfs.server.api import Ctxfs
from ctxfs.server.langchain import CtxfsMiddleware
from ctxfs.storage import tokens
from ctxfs.storage.database import URL_VARIABLE
from ctxfs.storage.text import decode
from ctxfs.summarizer.evaluation import chat, read_backs, retention, runs
from ctxfs.summarizer.evaluation.costs import Cost, Meter
from ctxfs.summarizer.evaluation.report.tables import percent
from ctxfs.summarizer.evaluation.runs import Run
from ctxfs.summarizer.evaluation.tools import list_size, stored_texts
from ctxfs.summarizer.formats import read_messages
from ctxfs.summarizer.messages import Entry, Message
from ctxfs.summarizer.summary import summarize

THEIRS, OURS = "Deep Agents", "ctxfs"
DRAWS = 3  # of logs for each run: their sizes differ a hundredfold, so one draw would be luck
THEIR_SUMMARY_TOKENS = 1000  # half of what ctxfs allows itself; a shorter one costs them less
GOAL_WORDS = 50
TEST_COMMAND = re.compile(r"\b(?:pytest|mypy|python3? (?:-m \w|\S+\.py))")
# Deep Agents shortens the old arguments of its own two writing tools only.
THEIR_WRITERS = {"create": "write_file", "str_replace": "edit_file", "insert": "edit_file"}


@dataclass(frozen=True)
class Result:
    cost: Cost
    cost_of_requests: int
    """With caching, as if summaries were free."""
    cost_of_messages: int
    """With caching, as if the tool list were free too."""
    windows: list[int]
    read_backs: int
    drifts: int
    recoverable: float
    tool_tokens: int


class Script:
    """The model's side of a recorded run. It meters each request, and reads back what it lacks."""

    def __init__(self, run: Run) -> None:
        self.run, self.at = run, 0
        self.meter, self.bare_meter, self.names = Meter(), Meter(), read_backs.Names()
        said = (e.text for message in run.messages for e in message.entries if e.kind == "user")
        # Besides what ctxfs itself takes for the goal, so that it does not mark its own work.
        self.unstated = [" ".join(next(said, "").split()[:GOAL_WORDS]), run.goal, *run.rules]
        self.stated: set[str] = set()
        self.replies = {m.raw.get("tool_call_id"): m.raw["content"] for m in run.messages}
        self.windows: list[int] = []
        self.window: list[Message] = []
        self.summary_tokens: list[tuple[int, int]] = []
        self.read_backs = self.drifts = self.tool_tokens = 0
        self.has_read_back = False

    def told(self) -> list[Message]:
        """Advances to the model's next turn, and returns what users said on the way."""
        start, messages = self.at, self.run.messages
        while self.at < len(messages) and chat.role(messages[self.at]) != "assistant":
            self.names.note(messages[self.at])
            self.at += 1
        said = [message for message in messages[start : self.at] if chat.role(message) == "user"]
        before, self.unstated = self.unstated, retention.absent(self.unstated, said)
        self.stated |= set(before) - set(self.unstated)
        return said

    def answer(self, request: Sequence[Any]) -> AIMessage:
        following = (m for m in self.run.messages[self.at :] if chat.role(m) != "tool")
        turn = next(following, None)
        if turn is None or chat.role(turn) != "assistant":
            return AIMessage("")  # the recording has no request here: a call handed the turn back
        self.told()
        self.window = read_messages(convert_to_openai_messages(request))
        size = self.meter.request(self.window, self.tool_tokens)
        self.bare_meter.request(self.window, 0)
        self.drifts += bool(retention.absent(list(self.stated), self.window))
        if self.has_read_back:
            self.windows[-1] = max(size, self.windows[-1])
        else:
            self.windows.append(size)
            if needed := self.names.needed(turn, self.window):
                return self._read_back(needed)
        self.has_read_back = False
        self.names.note(turn)
        self.at += 1
        calls = [_tool_call(entry) for entry in turn.entries if entry.kind == "call"]
        return AIMessage(turn.raw["content"], tool_calls=calls)

    def summary(self, request: Sequence[Any]) -> AIMessage:
        text = summarize(runs.cited(self.run.messages[: self.at]), THEIR_SUMMARY_TOKENS).text
        sent = sum(tokens.count(message.text) for message in request)
        self.summary_tokens.append((sent, tokens.count(text)))
        return AIMessage(text)

    def _read_back(self, needed: read_backs.ReadBack) -> AIMessage:
        self.read_backs += 1
        self.has_read_back = True
        call_id = f"{read_backs.TOOL}_{self.read_backs}"
        call, _ = chat.exchange(call_id, read_backs.TOOL, {"names": needed.names}, "")
        self.replies[call_id] = needed.text
        for meter in (self.meter, self.bare_meter):
            meter.extra(written=chat.size([call]))
        return AIMessage("", tool_calls=[_tool_call(call.entries[0])])


class ScriptedModel(BaseChatModel):
    script: Any

    @property
    def _llm_type(self) -> str:
        return "scripted"

    def bind_tools(self, tools: Sequence[Any], **_: Any) -> Any:
        self.script.tool_tokens = list_size([convert_to_openai_tool(tool) for tool in tools])
        return self.bind(as_agent=True)

    def _generate(self, messages: Any, stop: Any = None, run_manager: Any = None, **bound: Any):
        answer = self.script.answer if bound.get("as_agent") else self.script.summary
        return ChatResult(generations=[ChatGeneration(message=answer(messages))])


def through_deep_agents(run: Run, window: int) -> Result:
    """With only the two tools that read back: its others also do an agent's ordinary work."""
    model = ScriptedModel(script=Script(run), profile={"max_input_tokens": window})
    backend = StateBackend()
    files = FilesystemMiddleware(backend=backend, tools=["read_file", "grep"])
    state = _play(model, [files, create_summarization_middleware(model, backend)])
    saved = [file["content"] for file in state.get("files", {}).values()]
    return _result(model.script, [form for text in saved for form in _decoded(text)])


def through_ctxfs(run: Run, window: int) -> Result:
    model = ScriptedModel(script=Script(run), profile={"max_input_tokens": window})
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home,
        Ctxfs("benchmark", home=home) as ctxfs,
    ):
        _play(model, [CtxfsMiddleware(ctxfs)])
        return _result(model.script, stored_texts(ctxfs.store))


def with_logs(run: Run, logs: Sequence[Path], draw: int) -> Run | None:
    """A log goes before each test command's output, which stays since later calls depend on it."""
    choose = random.Random(f"{run.name} {draw}").choice
    calls = (entry for message in run.messages for entry in message.entries)
    tests = {e.call_id for e in calls if TEST_COMMAND.search(str(e.arguments.get("command")))}
    raws = [
        {**raw, "content": f"{decode(choose(logs).read_bytes())}\n{raw['content']}"}
        if raw.get("tool_call_id") in tests
        else raw
        for raw in (message.raw for message in run.messages)
    ]
    return dataclasses.replace(run, messages=read_messages(raws)) if tests else None


def _play(model: ScriptedModel, middleware: list[Any]) -> dict[str, Any]:
    script: Script = model.script

    @wrap_tool_call
    def recorded(request: Any, _: Any) -> ToolMessage:
        call = request.tool_call
        return ToolMessage(script.replies[call["id"]], tool_call_id=call["id"], name=call["name"])

    prompts = (m.raw["content"] for m in script.run.messages if chat.role(m) == "system")
    agent = create_agent(
        model,
        system_prompt="\n\n".join(prompts) or None,
        middleware=[*middleware, recorded],
        checkpointer=InMemorySaver(),
    )
    state: dict[str, Any] = {}
    while (said := script.told()) and script.at < len(script.run.messages):
        configuration: Any = {"configurable": {"thread_id": "run"}, "recursion_limit": 100_000}
        state = agent.invoke({"messages": [message.raw for message in said]}, configuration)
    if script.at < len(script.run.messages):
        raise click.ClickException(f"{script.run.name} cannot be replayed past {script.at}.")
    return state


def _tool_call(call: Entry) -> dict[str, Any]:
    name = THEIR_WRITERS.get(str(call.arguments.get("command")), call.tool)
    return {"name": name, "args": dict(call.arguments), "id": call.call_id}


def _decoded(text: str) -> Iterator[str]:
    """Their history file is XML with arguments as JSON. What a reader can decode is not lost."""
    yield text
    yield (unescaped := html.unescape(text))
    for quoted in re.findall(r'"(?:[^"\\\n]|\\["\\/bfnrtu])*"', unescaped):
        if "\\" in quoted and "\\u" not in re.sub(r"\\\\|\\u[0-9a-f]{4}", "", quoted):
            yield json.loads(quoted, strict=False)


def _result(script: Script, stored: Sequence[str]) -> Result:
    of_requests = script.meter.cost.with_caching
    for sent, written in script.summary_tokens:
        script.meter.extra(sent=sent, written=written)
    turns = [n for n, m in enumerate(script.run.messages) if chat.role(m) == "assistant"]
    sent_so_far = script.run.messages[: turns[-1]]
    share = retention.recoverable(sent_so_far, [*chat.texts(script.window), *stored])
    return Result(
        cost=script.meter.cost,
        cost_of_requests=of_requests,
        cost_of_messages=script.bare_meter.cost.with_caching,
        windows=script.windows,
        read_backs=script.read_backs,
        drifts=script.drifts,
        recoverable=share,
        tool_tokens=script.tool_tokens,
    )


def _both(run: Run, window: int) -> tuple[Result, Result] | None:
    try:
        return through_deep_agents(run, window), through_ctxfs(run, window)
    except ContextOverflowError:
        click.echo(f"Left out, since {THEIRS} cannot fit it in {window:,}: {run.name}", err=True)
        return None


def _row(name: str, window: int, pairs: Sequence[tuple[Result, Result]]) -> dict[str, str]:
    def sums(value: Any) -> tuple[int, int]:
        return sum(value(pair[0]) for pair in pairs), sum(value(pair[1]) for pair in pairs)

    def ratio(value: Any) -> str:
        theirs, ours = sums(value)
        return f"{ours / theirs:.2f}"

    each = [ours.cost.with_caching / theirs.cost.with_caching for theirs, ours in pairs]
    least = (min(pair[side].recoverable for pair in pairs) for side in (1, 0))
    return {
        "runs": f"{name} ({len(pairs)})",
        "window": f"{window:,}",
        "cost with caching": ratio(lambda result: result.cost.with_caching),
        "range over runs": f"{min(each):.2f} to {max(each):.2f}",
        "summaries free": ratio(lambda result: result.cost_of_requests),
        "tool lists free too": ratio(lambda result: result.cost_of_messages),
        "no caching": ratio(lambda result: result.cost.without_caching),
        "read-backs": "{1} / {0}".format(*sums(lambda result: result.read_backs)),
        "least recoverable": " / ".join(map(percent, least)),
        "ctxfs requests with drift": str(sums(lambda result: result.drifts)[1]),
    }


def _plot(pairs: Sequence[tuple[Result, Result]], window: int, file: Path) -> None:
    """Of the run whose ratio is the median, so that it is neither the best nor the worst."""
    from ctxfs.summarizer.evaluation.report import plots

    ranked = sorted(pairs, key=lambda pair: pair[1].cost.with_caching / pair[0].cost.with_caching)
    theirs, ours = ranked[len(ranked) // 2]
    sizes = {
        f"{name}: cost {result.cost.with_caching:,}": result.windows
        for name, result in ((THEIRS, theirs), (OURS, ours))
    }
    title = f"The median coding run with CI logs, window {window:,}"
    file.write_bytes(plots.windows(sizes, title, plots.COLOURS[1::2]))


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--window", "windows", multiple=True, default=(32_000, 128_000), show_default=True)
@click.option("--plot", type=click.Path(dir_okay=False, path_type=Path), help="An SVG to write.")
def main(data: Path, windows: Sequence[int], plot: Path | None) -> None:
    os.environ.pop(URL_VARIABLE, None)  # each store must go with its temporary folder
    files = sorted(data.glob("trajectories/*/*.json"))
    logs = sorted([*data.glob("logchunks/*.log"), *data.glob("logdx/*/raw.log")])
    plain = [runs.read(f"{file.parent.name}/{file.name}", file.read_bytes()) for file in files]
    drawn = (with_logs(run, logs, draw) for run in plain for draw in range(DRAWS) if logs)
    if not (logged := [run for run in drawn if run]):
        raise click.BadParameter("it holds no logs, or no run that runs tests", param_hint="DATA")
    rows: list[dict[str, str]] = []
    pairs: list[tuple[Result, Result]] = []
    for name, chosen in (("as recorded", plain), ("with logs", logged)):
        for window in windows:
            if pairs := [pair for run in chosen if (pair := _both(run, window))]:
                rows.append(_row(name, window, pairs))
    if not pairs:
        raise click.BadParameter("no run with logs fits", param_hint="--window")
    for cells in (rows[0], ["---"] * len(rows[0]), *(row.values() for row in rows)):
        click.echo(f"| {' | '.join(cells)} |")
    click.echo(f"\nRatios are {OURS} to {THEIRS}; pairs are {OURS} / {THEIRS}.")
    click.echo(f"Tool lists: {pairs[0][1].tool_tokens} / {pairs[0][0].tool_tokens} tokens.")
    if plot:
        _plot(pairs, windows[-1], plot)


if __name__ == "__main__":
    main()
