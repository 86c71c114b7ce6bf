"""The ways to keep a history in a window: three baselines, and ctxfs."""

import contextlib
import dataclasses
from collections.abc import Generator, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from ...storage import tokens
from ..compaction import compact, settings
from ..formats import read_messages
from ..messages import Message
from ..summary import ModelError, Prompt, Writer, summarize
from . import chat, runs, wording
from .tools import Toolbox, Tools, list_size, throwaway_store

Method = Literal["full", "sliding", "rolling", "ctxfs"]

SLIDING_MESSAGES = 12


@dataclass(frozen=True)
class Configuration:
    window: int
    trigger: float
    keep_recent: int
    writer: Writer | None = None

    def settings(self, tool_tokens: int = 0) -> settings.Settings:
        return settings.Settings(self.window - tool_tokens, self.trigger, self.keep_recent, None)


@dataclass(frozen=True)
class Strategy:
    name: str
    method: Method
    configuration: Configuration
    toolbox: Toolbox


@dataclass(frozen=True)
class Fitted:
    messages: list[Message]
    steps: Sequence[str] = ()
    """Empty if the messages are those that were given."""


class Fit(Protocol):
    def __call__(self, messages: list[Message], force: bool = False) -> Fitted:
        """Takes its last window and what was added since. `force` acts below the trigger too."""
        ...


@dataclass
class Writing:
    """What a model that writes summaries has been sent, and has answered, in tokens."""

    sent: int = 0
    written: int = 0
    failures: int = 0


@dataclass(frozen=True)
class Agent:
    """A strategy at work on one conversation."""

    fit: Fit
    writing: Writing
    tools: Tools | None = None
    tool_tokens: int = 0


@contextlib.contextmanager
def started(strategy: Strategy) -> Generator[Agent]:
    writing = Writing()
    chosen = strategy.configuration
    chosen = dataclasses.replace(chosen, writer=chosen.writer and _metered(chosen.writer, writing))
    match strategy.method:
        case "full":
            yield Agent(lambda messages, force=False: Fitted(messages), writing)
        case "sliding":
            yield Agent(_slide, writing)
        case "rolling":
            yield Agent(_RollingSummary(chosen), writing)
        case "ctxfs":
            with throwaway_store() as store:
                tools = Tools(strategy.toolbox, store)
                size = list_size(strategy.toolbox.definitions)
                yield Agent(_Compaction(chosen, tools, size), writing, tools, size)


def _slide(messages: list[Message], force: bool = False) -> Fitted:
    prompts, older, recent = _split(messages, SLIDING_MESSAGES)
    return Fitted([*prompts, *recent], [wording.DROPPED] if older else [])


class _RollingSummary:
    """The best case of its kind: it has ctxfs's summariser and budget, and reads the originals."""

    def __init__(self, configuration: Configuration) -> None:
        self._configuration = configuration
        self._dropped: list[Message] = []
        self._summary: Message | None = None

    def __call__(self, messages: list[Message], force: bool = False) -> Fitted:
        chosen = self._configuration
        originals = [message for message in messages if message is not self._summary]
        prompts, older, recent = _split(originals, max(1, chosen.keep_recent))
        budget = settings.budget(chosen.settings(), chat.size(prompts))
        # If the recent messages alone pass the trigger, it would break the cache on every turn.
        due = chat.size(messages) > budget.limit and len(older) >= chosen.keep_recent
        if not older or not (force or due):
            return Fitted(messages)
        self._dropped += older
        summary = summarize(runs.cited(self._dropped), budget.summary, chosen.writer)
        self._summary = chat.said("user", wording.ROLLING.format(summary=summary.text))
        return Fitted([*prompts, self._summary, *recent], ["summary"])


@dataclass(frozen=True)
class _Compaction:
    configuration: Configuration
    tools: Tools
    tool_tokens: int

    def __call__(self, messages: list[Message], force: bool = False) -> Fitted:
        chosen = self.configuration.settings(self.tool_tokens)
        if force:
            chosen = dataclasses.replace(chosen, max_turns=max(2, chosen.keep_recent + 1))
        compacted = compact(
            self.tools.store,
            [message.raw for message in messages],
            session="run",
            writer=self.configuration.writer,
            **dataclasses.asdict(chosen),
        )
        if not compacted.steps:
            return Fitted(messages)
        return Fitted(read_messages(compacted.messages), compacted.steps)


def _split(
    messages: Sequence[Message], keep: int
) -> tuple[list[Message], list[Message], list[Message]]:
    """The prompts before the last `keep` messages, the others before them, and those last."""
    start = max(0, len(messages) - keep)
    while start and chat.role(messages[start]) == "tool":  # a result keeps its call
        start -= 1
    prompts = [message for message in messages[:start] if chat.role(message) == "system"]
    older = [message for message in messages[:start] if chat.role(message) != "system"]
    return prompts, older, list(messages[start:])


def _metered(writer: Writer, writing: Writing) -> Writer:
    def complete(prompt: Prompt) -> str:
        writing.sent += tokens.count(prompt.system) + tokens.count(prompt.text)
        try:
            answer = writer.complete(prompt)
        except ModelError:
            writing.failures += 1
            raise
        writing.written += tokens.count(answer)
        return answer

    return dataclasses.replace(writer, complete=complete)
