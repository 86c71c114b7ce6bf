"""The part of a summary that a model writes: what it is asked, and what is made of its answers.

No prompt depends on an answer, so a caller may collect all the answers before it summarises.
"""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from ...storage import tokens
from ...storage.errors import CtxfsError
from ...storage.text import one_line
from ..messages import Cited
from . import wording
from .layout import Item, shortened

DEFAULT_WINDOW = 8192

_USABLE_WINDOW = 0.75  # other tokenizers need more tokens than o200k, and chat templates add some
_ANSWER_SHARE = 0.25  # of the usable window, at most
_SHORTEST_ANSWER = 120  # tokens: about three decisions
_ROOM_TO_THINK = 4096  # tokens; a model's reasoning counts against its limit
_SMALLEST_PART = 100  # tokens
_WORDS_PER_TOKEN = 0.6
_TOOL_CHARACTERS = 200  # enough to tell what was tried; decisions are in what people say
_ROW_TOKENS = 120
_LONGEST_REFUSAL = 300  # characters

_THOUGHTS = re.compile(r"\A\s*<think>.*?(?:</think>|\Z)", re.DOTALL)
_REFUSAL = re.compile(
    r"\W*(?:(?:i['’]m |i am )?sorry|i apologi[sz]e|as an ai"
    r"|i(?: can['’]?t| cannot| won['’]t| will not|(?: am|['’]m) (?:unable|not able)))\b",
    re.IGNORECASE,
)
_BULLET = re.compile(r"^(?:[-*•]|\d{1,3}[.)])\s+")
_CITATION = re.compile(r" ?[(\[]L(\d{1,9})[L\d, -]{0,40}[)\]]")
_SOURCE_LINE = re.compile(r"^L(\d+) (.*)", re.MULTILINE)
_NUMBER = re.compile(r"\d+")
_WORD = re.compile(r"\w{4,}")


@dataclass(frozen=True)
class Prompt:
    system: str
    text: str
    max_tokens: int


@dataclass(frozen=True)
class Writer:
    """A model that writes decisions and next steps."""

    complete: Callable[[Prompt], str]
    """Gives the model's answer, or raises `ModelError`."""
    model: str
    """Tells this model from others. It holds no key."""
    window: int = DEFAULT_WINDOW
    prompt: str = wording.PROMPT

    @property
    def identity(self) -> str:
        """Equal for writers whose summaries may stand in for each other."""
        return json.dumps([self.model, self.window, self.prompt])


class ModelError(CtxfsError):
    """A model gave no usable answer. The message, a few words, goes into the summary."""


def prompts(
    entries: Sequence[Cited],
    max_tokens: int,
    window: int = DEFAULT_WINDOW,
    prompt: str = wording.PROMPT,
) -> list[Prompt]:
    """All that `summarize` will ask of a writer with this window and prompt, in order."""
    usable = int(window * _USABLE_WINDOW)
    longest_answer = int(usable * _ANSWER_SHARE)
    room = usable - longest_answer - tokens.count(prompt + wording.PART)
    if room < _SMALLEST_PART:
        return []
    parts = list(_parts(entries, room))
    answer = min(longest_answer, max(_SHORTEST_ANSWER, max_tokens // max(len(parts), 1)))
    limit = max(answer, min(longest_answer, _ROOM_TO_THINK))
    words = int(answer * _WORDS_PER_TOKEN)
    return [
        Prompt(prompt, wording.PART.format(number=n, count=len(parts), text=t, words=words), limit)
        for n, t in enumerate(parts, 1)
    ]


def written(entries: Sequence[Cited], max_tokens: int, writer: Writer) -> list[Item]:
    """The model's rows, the first of every part before the second of any."""
    asked = prompts(entries, max_tokens, writer.window, writer.prompt)
    if not asked and any(_said(entries)):
        raise ModelError(wording.SMALL_WINDOW)
    items = [
        Item(text, line, place=(part, rank))
        for part, prompt in enumerate(asked)
        for rank, (text, line) in enumerate(_rows(writer.complete(prompt), prompt).items())
    ]
    return sorted(items, key=lambda item: (item.place[1], -item.place[0]))


def _said(entries: Sequence[Cited]) -> Iterator[tuple[int, str, str]]:
    """The line, speaker and text of all that the model is shown."""
    for cited in entries:
        entry = cited.entry
        speaker = wording.SPEAKERS.get(entry.kind)
        if speaker and entry.kind in ("call", "result"):
            values = (str(value)[:_TOOL_CHARACTERS] for value in entry.arguments.values())
            text = one_line(" ".join([entry.tool, *values, entry.text]), _TOOL_CHARACTERS)
            yield cited.line, speaker, json.dumps(text, ensure_ascii=False)
        elif speaker:
            for number, line in enumerate(entry.text.split("\n"), cited.line + 1):
                if line.strip():
                    yield number, speaker, " ".join(line.split())


def _parts(entries: Sequence[Cited], room: int) -> Iterator[str]:
    lines: list[str] = []
    spent = 0
    for number, speaker, text in _said(entries):
        for piece in _pieces(text, room // 2):
            line = wording.SAID.format(line=number, speaker=speaker, text=piece)
            cost = tokens.count(line) + 1
            if spent + cost > room:
                yield "\n".join(lines)
                lines, spent = [], 0
            lines.append(line)
            spent += cost
    if lines:
        yield "\n".join(lines)


def _pieces(text: str, budget: int) -> Iterator[str]:
    at = 0
    while at < len(text):
        piece = tokens.clip(text[at : at + budget * 8], budget)
        yield piece
        at += len(piece)


def _rows(answer: str, prompt: Prompt) -> dict[str, int]:
    """The distinct lines of an answer, each with the transcript line that it rests on."""
    answer = _THOUGHTS.sub("", answer).strip()
    if len(answer) < _LONGEST_REFUSAL and _REFUSAL.match(answer):
        raise ModelError(wording.REFUSED)
    sources: dict[int, set[str]] = {}
    for number, said in _SOURCE_LINE.findall(prompt.text):
        sources.setdefault(int(number), set()).update(_WORD.findall(said.lower()))
    numbers = set(_NUMBER.findall(prompt.text))
    rows: dict[str, int] = {}
    for line in answer.split("\n"):
        text = _CITATION.sub("", _BULLET.sub("", line.strip())).replace("**", "")
        if not any(map(str.isalnum, text)) or text.startswith(("#", "```")) or text.endswith(":"):
            continue
        text = shortened(text, _ROW_TOKENS)
        words = set(_WORD.findall(text.lower()))
        cited = [int(n) for n in _CITATION.findall(line) if words & sources.get(int(n), set())]
        if unknown := [n for n in _NUMBER.findall(text) if n not in numbers]:
            text += wording.UNKNOWN_NUMBER.format(numbers=", ".join(unknown))
        rows[text] = cited[0] if cited else max(sources, key=lambda n: len(words & sources[n]))
    if not rows:
        raise ModelError(wording.EMPTY)
    return rows
