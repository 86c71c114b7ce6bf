"""A recorded run, and what is expected of an agent that has been through it."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from importlib import resources

import pydantic

from ...storage.errors import CtxfsError
from ...storage.text import decode, one_line
from .. import formats
from ..formats.values import parsed, record
from ..messages import Cited, Message
from ..summary.requests import goal
from ..summary.rules import in_force, rules
from ..summary.steps import steps
from . import chat, wording

_NAME_WIDTH = 80
_AMPLE_TOKENS = 2000
# A long request is shortened in any summary. Its opening says what the work is.
_GOAL_WORDS = 50


class Question(pydantic.BaseModel, frozen=True, str_strip_whitespace=True, str_min_length=1):
    question: str
    keywords: list[str] = pydantic.Field(min_length=1)
    reasons: list[str] = []
    """The keywords that say why. Summaries lose these first, so they are also counted apart."""

    @property
    def expected(self) -> list[str]:
        return list(dict.fromkeys([*self.keywords, *self.reasons]))


class Labels(pydantic.BaseModel, frozen=True, str_strip_whitespace=True, str_min_length=1):
    questions: list[Question] = []
    goal: str | None = None
    rules: list[str] | None = None


@dataclass(frozen=True)
class Run:
    name: str
    messages: Sequence[Message]
    questions: Sequence[Question]
    goal: str
    rules: Sequence[str]


def bundled(labels: Labels | None = None) -> Run:
    file = resources.files(str(__package__)) / "discussion.json"
    return read(wording.BUNDLED, file.read_bytes(), labels)


def read(name: str, data: bytes, labels: Labels | None = None) -> Run:
    """Without `labels`, those in the transcript's own JSON are used, if it has any."""
    name, text = one_line(name, _NAME_WIDTH), decode(data)
    try:
        messages = chat.converted(formats.read_file(text))
    except CtxfsError as error:
        raise CtxfsError(f"{name}: {error}") from error
    if not any(chat.role(message) == "assistant" for message in messages):
        raise CtxfsError(wording.NO_TURNS.format(name=name))
    if labels is None:
        fields = record(parsed(text))
        labels = _validated(name, fields) if "questions" in fields else Labels()
    found_goal, found_rules = _standing(messages)
    stated = found_rules if labels.rules is None else labels.rules
    return Run(name, messages, labels.questions, labels.goal or found_goal, stated)


def read_labels(name: str, data: bytes) -> Labels:
    """From a JSON list of questions, or an object with `questions`, `goal` and `rules`."""
    try:
        value = json.loads(decode(data))
    except (ValueError, RecursionError) as error:
        raise CtxfsError(wording.BAD_QUESTIONS.format(name=name, problem=error)) from None
    labels = _validated(name, record(value) or {"questions": value})
    if labels == Labels():
        raise CtxfsError(wording.BAD_QUESTIONS.format(name=name, problem=wording.NOTHING_TO_ASK))
    return labels


def cited(messages: Sequence[Message]) -> list[Cited]:
    """The entries, numbered as a transcript would number them."""
    entries: list[Cited] = []
    line = 1
    for entry in (entry for message in messages for entry in message.entries):
        entries.append(Cited(entry, line))
        line += entry.text.count("\n") + 2
    return entries


def _validated(name: str, fields: object) -> Labels:
    try:
        return Labels.model_validate(fields)
    except pydantic.ValidationError as error:
        first = error.errors()[0]
        problem = f"{'.'.join(map(str, first['loc']))}: {first['msg'].lower()}"
        raise CtxfsError(wording.BAD_QUESTIONS.format(name=name, problem=problem)) from None


def _standing(messages: Sequence[Message]) -> tuple[str, list[str]]:
    """The goal and the rules that a summary with all the room it wants would hold."""
    entries = cited(messages)
    ruled = in_force(rules(entries, steps(entries)), entries)
    requests, _ = goal(entries, _AMPLE_TOKENS, ruled)
    opening = requests[0].text if requests else ""
    return " ".join(opening.split()[:_GOAL_WORDS]), [item.text for item in ruled]
