"""Facts planted early in a run, pushed out of the window, and then asked for.

Each trial uses settings under which one mechanism of compaction moves the facts.
"""

import dataclasses
import random
from collections.abc import Sequence
from dataclasses import dataclass

from ...storage import progress, tokens
from .. import policy
from ..messages import Message
from . import chat, wording
from .questions import Model, ask, mentioned
from .runs import Question, Run
from .strategies import SLIDING_MESSAGES, Strategy, started

_NEEDLES = 3
_ENDLESS_WINDOW = 10**9
_SMALLEST_RUN = 2000  # tokens; a window made from less would have no room for a haystack
# In sizes of the run. The window overflows, and is half empty once the argument is a pointer.
_ARGUMENT, _WINDOW_FOR_POINTERS = 4, 3


@dataclass(frozen=True)
class Trial:
    place: str
    steps: list[str]
    """What the strategy really did."""
    planted: int
    left: int
    """How many were no longer in the window."""
    recovered: int
    """Of those that left."""
    errors: list[str]


@dataclass(frozen=True)
class _Haystack:
    place: str
    messages: list[Message]
    window: int = _ENDLESS_WINDOW
    summarised: bool = False


def trials(run: Run, strategy: Strategy, model: Model | None, seed: int) -> list[Trial]:
    facts = _Facts(seed)
    talk = _long_enough(run.messages, max(SLIDING_MESSAGES, strategy.configuration.keep_recent))
    at = next(n for n, message in enumerate(talk) if chat.role(message) == "assistant")
    haystacks = _haystacks(facts, max(_SMALLEST_RUN, chat.size(talk)))
    found: list[Trial] = []
    for done, haystack in enumerate(haystacks):
        progress.report(wording.PLANTING.format(name=strategy.name), done, len(haystacks))
        messages = [*talk[:at], *haystack.messages, *talk[at:]]
        found.append(_trial(haystack, messages, facts.questions, strategy, model))
    return found


class _Facts:
    """The needles lie among lines of the same form, so that only their names can find them."""

    def __init__(self, seed: int) -> None:
        self._random = random.Random(seed)
        names = [f"{colour} {bird}" for colour in wording.COLOURS for bird in wording.BIRDS]
        self._random.shuffle(names)
        self._others = names[_NEEDLES:]
        self._needles = {name: self._code() for name in names[:_NEEDLES]}
        self.questions = [
            Question(question=wording.NEEDLE_QUESTION.format(name=name), keywords=[code])
            for name, code in self._needles.items()
        ]

    def haystack(self, padding: int = 0) -> str:
        """Equally hard to search in every run, however many tokens of padding surround it."""
        facts = [(name, self._code()) for name in self._others]
        for needle in self._needles.items():
            facts.insert(self._random.randrange(len(facts) // 4, len(facts) * 3 // 4), needle)
        lines = (wording.NEEDLE.format(name=name, code=code) for name, code in facts)
        return "\n".join([_padding(padding // 2), *lines, _padding(padding // 2)]).strip()

    def _code(self) -> str:
        return f"{self._random.getrandbits(32):08x}"


def _haystacks(facts: _Facts, run_tokens: int) -> list[_Haystack]:
    def exchange(content: str, reply: str) -> list[Message]:
        return chat.exchange("needle", wording.NEEDLE_TOOL, {"content": content}, reply)

    padding, window = run_tokens * _ARGUMENT, run_tokens * _WINDOW_FOR_POINTERS
    told = [chat.said("assistant", facts.haystack()), chat.said("user", wording.GO_ON)]
    large = facts.haystack(policy.LARGE_RESULT_TOKENS)
    return [
        _Haystack(wording.IN_MESSAGE, told, summarised=True),
        _Haystack(wording.IN_ARGUMENT, exchange(facts.haystack(padding), wording.DONE), window),
        _Haystack(wording.IN_OLD_RESULT, exchange(_padding(padding), facts.haystack()), window),
        _Haystack(wording.IN_LARGE_RESULT, exchange("", large)),
    ]


def _padding(size: int) -> str:
    """At least this many tokens."""
    lines = size // tokens.count(wording.PADDING.format(number=0))
    return "\n".join(wording.PADDING.format(number=n) for n in range(lines))


def _trial(
    haystack: _Haystack,
    messages: list[Message],
    questions: Sequence[Question],
    strategy: Strategy,
    model: Model | None,
) -> Trial:
    is_baseline = strategy.method != "ctxfs"  # it has only one mechanism
    if not (is_baseline or haystack.summarised):
        alone = dataclasses.replace(strategy.configuration, window=haystack.window, trigger=1)
        strategy = dataclasses.replace(strategy, configuration=alone)
    with started(strategy) as agent:
        fitted = agent.fit(messages, force=is_baseline or haystack.summarised)
        shown = ["\n".join(chat.texts(fitted.messages))]
        left = [question for question in questions if not mentioned(question.keywords, shown)]
        answers = [ask(question, fitted.messages, agent, model) for question in left if agent.tools]
    recovered = sum(not answer.missed for answer in answers)
    errors = [answer.error for answer in answers if answer.error]
    return Trial(haystack.place, [*fitted.steps], len(questions), len(left), recovered, errors)


def _long_enough(messages: Sequence[Message], recent: int) -> list[Message]:
    """A short run is lengthened, or the needles would still be among its recent messages."""
    more = [chat.said("user", wording.GO_ON), chat.said("assistant", wording.DONE)]
    first = next(n for n, message in enumerate(messages) if chat.role(message) == "assistant")
    turns = sum(message.is_turn for message in messages[first:])
    return [*messages, *more * ((recent + 2 - turns) // 2)]
