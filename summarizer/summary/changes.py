"""Which files a call wrote, by an editing tool, a patch or the shell."""

import itertools
import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from ..formats.values import items, record, string
from .steps import Step

Action = Literal["written", "edited", "deleted", "failed", "unconfirmed"]

_OLD = ("old_string", "oldString", "old_str", "oldText", "old_text")
_NEW = ("new_string", "newString", "new_str", "newText", "new_text", "new_source")
_WHOLE = ("content", "file_text", "contents", "text")
_VERB = re.compile(
    r"(delete|remove)|(write|create(?! ?dir)|save)|edit|replace|insert|patch|append|update"
)
_PATCH_HEADER = re.compile(r"^\*\*\* (Add|Update|Delete) File: (.+)", re.MULTILINE)
_PATCH_ACTIONS: dict[str, Action] = {"Add": "written", "Update": "edited", "Delete": "deleted"}
_MAY_WRITE = re.compile(r">(?!&| ?/dev/)|\b(?:rm|mv|cp|tee|touch|sed)\b")
_HERE_DOCUMENT = re.compile(r"<<-? ?['\"]?(\w+)['\"]?([^\n]*)\n.*?(?:\n\1$|\Z)", re.M | re.DOTALL)
_LONGEST_COMMAND = 1000  # characters; past that it is a script, and shlex is slow
_PLAIN_PATH = re.compile(r"(?!/dev/|\d+$|-)[\w.~/\\: -]*\w/?")


@dataclass(frozen=True)
class Change:
    path: str
    action: Action
    step: Step
    old: str
    new: str

    @property
    def name(self) -> str:
        return self.path.rstrip("/").rpartition("/")[2]

    @property
    def is_made(self) -> bool:
        return self.action not in ("failed", "unconfirmed")


def changes(steps: Sequence[Step]) -> list[Change]:
    found: list[Change] = []
    for step in steps:
        for path, action, old, new in _attempted(step):
            outcome = "failed" if step.failed else action if step.result else "unconfirmed"
            # A command may fail after it has written, so nothing is known of its files.
            if not (step.failed and step.command):
                found.append(Change(path.replace("\\", "/"), outcome, step, old, new))
    return found


def _attempted(step: Step) -> Iterator[tuple[str, Action, str, str]]:
    command = step.command
    patch = step.argument("input", "patch", "patchText") or command
    if "*** Begin Patch" in patch:
        yield from _patched(patch)
    elif command and _MAY_WRITE.search(command):
        for path, action in _by_shell(command):
            yield path, action, "", ""
    elif step.path and (verb := _VERB.search(step.verb)):
        arguments = step.call.entry.arguments
        edits = [arguments, *map(record, items(arguments.get("edits")))]
        old, new = (
            "\n".join(string(edit.get(name)) for edit in edits for name in names)
            for names in (_OLD, _NEW + _WHOLE)
        )
        yield step.path, "deleted" if verb[1] else "written" if verb[2] else "edited", old, new


def _patched(patch: str) -> Iterator[tuple[str, Action, str, str]]:
    parts = _PATCH_HEADER.split(patch)
    for verb, path, body in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        lines = body.split("\n")
        old, new = ("\n".join(x[1:] for x in lines if not x.startswith(s)) for s in "+-")
        yield path.strip(), _PATCH_ACTIONS[verb], old, new


def _by_shell(command: str) -> Iterator[tuple[str, Action]]:
    script = _HERE_DOCUMENT.sub(r"\2", command).replace("\n", " ; ")
    lexer = shlex.shlex(script[:_LONGEST_COMMAND], posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    try:
        words = list(lexer)
    except ValueError:
        return
    for is_joint, group in itertools.groupby(words, lambda word: word in (";", "&&", "||", "|")):
        if not is_joint:
            yield from (w for w in _written(list(group)) if _PLAIN_PATH.fullmatch(w[0]))


def _written(words: list[str]) -> Iterator[tuple[str, Action]]:
    for sign, target in itertools.pairwise(words):
        if sign in (">", ">>"):
            yield target, "written" if sign == ">" else "edited"
    own = itertools.takewhile(lambda word: not word.startswith((">", "<")), words)
    match [word for word in own if not word.startswith("-") and word != "git"]:
        case ["rm", *paths]:
            for path in paths:
                yield path, "deleted"
        case ["touch" | "tee", *paths]:
            for path in paths:
                yield path, "written"
        case ["mv", source, target]:
            yield source, "deleted"
            yield target, "written"
        case ["cp", _, target]:
            yield target, "written"
        case ["sed", _, *_, path] if any(word.startswith(("-i", "--in-place")) for word in words):
            yield path, "edited"
        case _:
            pass
