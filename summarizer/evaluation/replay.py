"""A run played again turn by turn, as the requests that a strategy would have sent."""

from dataclasses import dataclass

from ...storage import progress
from ..messages import Message
from . import chat, read_backs, retention, wording
from .costs import Cost, Meter
from .runs import Run
from .strategies import Agent, Strategy, started
from .tools import stored_texts


@dataclass(frozen=True)
class Event:
    """A turn at which the strategy changed the history."""

    turn: int
    steps: list[str]
    tokens_before: int
    tokens_after: int
    drifted: list[str]
    """The goal and the rules, of those stated so far, that are no longer in the window."""


@dataclass(frozen=True)
class Replay:
    windows: list[int]
    """The largest request of each turn, in tokens, with the tool list."""
    peak: int
    events: list[Event]
    read_backs: int
    cost: Cost
    recoverable: float
    failed_summaries: int


def replay(run: Run, strategy: Strategy) -> Replay:
    with started(strategy) as agent:
        loop = _Loop(run, agent)
        for done, message in enumerate(run.messages):
            progress.report(wording.REPLAYING.format(name=strategy.name), done, len(run.messages))
            loop.take(message)
        return loop.finish()


class _Loop:
    def __init__(self, run: Run, agent: Agent) -> None:
        self._run, self._agent = run, agent
        self._meter, self._names = Meter(), read_backs.Names()
        self._window: list[Message] = []
        self._sizes: list[int] = []
        self._events: list[Event] = []
        self._read_backs = 0
        self._standing = [statement for statement in (run.goal, *run.rules) if statement]
        self._unstated = self._standing

    def take(self, message: Message) -> None:
        if chat.role(message) == "assistant":
            size = self._request()
            if needed := self._names.needed(message, self._window):
                size = max(size, self._read_back(needed))
            self._sizes.append(size)
        elif chat.role(message) != "tool":
            self._unstated = retention.absent(self._unstated, [message])
        self._names.note(message)
        self._window = [*self._window, message]

    def finish(self) -> Replay:
        tools, writing = self._agent.tools, self._agent.writing
        self._meter.extra(sent=writing.sent, written=writing.written)
        readable = [*chat.texts(self._window), *(stored_texts(tools.store) if tools else [])]
        return Replay(
            self._sizes,
            max(self._sizes),
            self._events,
            self._read_backs,
            self._meter.cost,
            retention.recoverable(self._run.messages, readable),
            writing.failures,
        )

    def _request(self) -> int:
        tool_tokens, given = self._agent.tool_tokens, self._window
        if not given:  # the model speaks first
            return tool_tokens
        fitted = self._agent.fit(given)
        self._window = fitted.messages
        size = self._meter.request(self._window, tool_tokens)
        if fitted.steps:
            stated = [statement for statement in self._standing if statement not in self._unstated]
            drifted = retention.absent(stated, self._window)
            before = tool_tokens + chat.size(given)
            self._events.append(Event(len(self._sizes) + 1, [*fitted.steps], before, size, drifted))
        return size

    def _read_back(self, needed: read_backs.ReadBack) -> int:
        self._read_backs += 1
        call_id = f"{read_backs.TOOL}_{self._read_backs}"
        call, reply = chat.exchange(call_id, read_backs.TOOL, {"names": needed.names}, needed.text)
        self._meter.extra(written=chat.size([call]))
        self._window = [*self._window, call, reply]
        return self._request()
