"""Asks about a run after compaction, and counts the keywords that come back."""

import re
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ..formats import read_messages
from ..formats.values import Record
from ..messages import Message
from ..summary import ModelError
from . import chat, wording
from .runs import Question
from .strategies import Agent

Model = Callable[[Sequence[Record], Sequence[Record]], Record]
"""Gives the next message for these messages and tools, or raises `ModelError`."""

_MOST_TOOL_ROUNDS = 4  # enough to search twice and read twice; then the model must answer


@dataclass(frozen=True)
class Answer:
    question: str
    found: list[str]
    missed: list[str]
    reasons: list[str]
    tokens: int
    """The input of the last request, which holds the tool list and every reply."""
    seconds: float
    tool_calls: int
    text: str
    """What the model said or, without one, what the search gave."""
    error: str


@dataclass
class _Talk:
    messages: list[Message]
    text: str = ""
    tool_calls: int = 0
    error: str = ""


def ask(question: Question, window: Sequence[Message], agent: Agent, model: Model | None) -> Answer:
    """Without a model, a keyword counts if it is in the window or in one search's reply."""
    talk = _Talk([*window, chat.said("user", wording.ASK.format(question=question.question))])
    start = time.perf_counter()
    if model:
        _converse(talk, agent, model)
    else:
        _search(talk, agent, question.question)
    seconds = time.perf_counter() - start
    found = mentioned(question.expected, [talk.text, *([] if model else chat.texts(window))])
    return Answer(
        question=question.question,
        found=found,
        missed=[keyword for keyword in question.expected if keyword not in found],
        reasons=question.reasons,
        tokens=agent.tool_tokens + chat.size(talk.messages),
        seconds=seconds,
        tool_calls=talk.tool_calls,
        text=talk.text,
        error=talk.error,
    )


def mentioned(keywords: Sequence[str], texts: Sequence[str]) -> list[str]:
    """Whatever the case and spacing. A keyword may be a stem, but "5 s" is not in "15 s"."""
    text = _plain("\0".join(texts))
    return [keyword for keyword in keywords if re.search(_pattern(_plain(keyword)), text)]


def _plain(text: str) -> str:
    return " ".join(text.casefold().split())


def _pattern(keyword: str) -> str:
    opening = r"(?<![a-z0-9])" if keyword[0].isascii() and keyword[0].isalnum() else ""
    return opening + re.escape(keyword) + (r"(?!\d)" if keyword[-1].isdigit() else "")


def _search(talk: _Talk, agent: Agent, query: str) -> None:
    if agent.tools:
        talk.text, talk.tool_calls = agent.tools.call("search", {"query": query}), 1
        talk.messages += chat.exchange("question", "search", {"query": query}, talk.text)


def _converse(talk: _Talk, agent: Agent, model: Model) -> None:
    for rounds in range(_MOST_TOOL_ROUNDS + 1):
        tools = agent.tools if rounds < _MOST_TOOL_ROUNDS else None
        sent = [message.raw for message in talk.messages]
        try:
            [reply] = read_messages([model(sent, tools.toolbox.definitions if tools else [])])
        except ModelError as error:
            talk.error = str(error)
            return
        talk.text = reply.raw["content"]
        calls = [entry for entry in reply.entries if entry.kind == "call"]
        if not tools or not reply.raw.get("tool_calls"):
            return
        results = [chat.result(c.call_id, tools.call(c.tool, c.arguments)) for c in calls]
        talk.messages += [reply, *read_messages(results)]
        talk.tool_calls += len(calls)
