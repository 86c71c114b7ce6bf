"""Tool calls, each with its result."""

import functools
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ...storage.text import one_line
from ..formats.values import items, string
from ..messages import Cited
from . import wording

_PATHS = (
    "file_path",
    "filePath",
    "path",
    "absolute_path",
    "notebook_path",
    "target_file",
    "filename",
)
_LABEL_CHARACTERS = 90
_VERDICT_CHARACTERS = 400
_SHOWING = (
    "cat ",
    "grep ",
    "rg ",
    "git ",
    "head ",
    "tail ",
    "sed ",
)  # others' errors, not their own
_FAILING = re.compile(r"\b[1-9]\d{0,6} (?:failed|errors?)\b|^[\w.]*(?:Error|Exception): ", re.M)
_DECLINED = re.compile(r"(?:Error: )?The user (?:doesn't want|rejected)|\[Operation Cancelled\]")
_CHANGE_OF_FOLDER = re.compile(r"\Acd \S+ (?:&&|;) ")


@dataclass(frozen=True)
class Step:
    call: Cited
    result: Cited | None
    lead_in: Cited | None
    """What the assistant said just before the call."""

    @property
    def tool(self) -> str:
        return self.call.entry.tool

    @property
    def output(self) -> str:
        return self.result.entry.text if self.result else ""

    @property
    def failed(self) -> bool:
        return bool(self.result and self.result.entry.failed)

    @functools.cached_property
    def went_wrong(self) -> bool:
        """It failed, or its output ends as that of a failed run: a pipe hides the exit status."""
        if self.failed or not self.command or self.command.startswith(_SHOWING):
            return self.failed
        return bool(_FAILING.search(self.output[-_VERDICT_CHARACTERS:]))

    @property
    def declined(self) -> bool:
        return self.failed and bool(_DECLINED.match(self.output))

    @functools.cached_property
    def path(self) -> str:
        return self.argument(*_PATHS)

    @functools.cached_property
    def command(self) -> str:
        """The shell command that it ran, if any. An editor's `command` is not one."""
        arguments = self.call.entry.arguments
        given: Any = arguments.get("command") or arguments.get("cmd")
        if not given or self.path:
            return ""
        words = [str(word) for word in items(given)]
        text = words[-1] if words[1:2] in (["-c"], ["-lc"]) else " ".join(words) or string(given)
        return _CHANGE_OF_FOLDER.sub("", text)

    @property
    def label(self) -> str:
        """The call in a few words."""
        name = self.path.replace("\\", "/").rpartition("/")[2]
        values = self.call.entry.arguments.values()
        about = self.command or name or next((v for v in values if isinstance(v, str)), "")
        verb = self.argument("command") if self.path else ""
        tool = one_line(f"{self.tool} {verb if verb.isidentifier() else ''}", _LABEL_CHARACTERS)
        return f"{tool} {code(about)}" if about else tool

    def argument(self, *names: str) -> str:
        """The first of these arguments that is text."""
        arguments = self.call.entry.arguments
        return next((v for name in names if (v := string(arguments.get(name)))), "")


def steps(entries: Sequence[Cited]) -> list[Step]:
    found: list[Step] = []
    waiting: dict[str, list[int]] = {}
    lead_in: Cited | None = None
    for cited in entries:
        entry = cited.entry
        if entry.kind == "call":
            waiting.setdefault(entry.call_id, []).append(len(found))
            found.append(Step(cited, None, lead_in))
        elif entry.kind == "result" and (calls := waiting.get(entry.call_id)):
            at = calls.pop()
            found[at] = Step(found[at].call, cited, found[at].lead_in)
        if entry.kind in ("assistant", "user", "result"):
            lead_in = cited if entry.kind == "assistant" else None
    return found


def code(text: str, width: int = _LABEL_CHARACTERS) -> str:
    """A call's argument, short and set off from our own words."""
    return "`" + one_line(text, width).replace("`", "'") + "`"


def quoted(output: str, width: int) -> str:
    """A tool's words: short, labelled, and in quotes that they cannot close."""
    return wording.OUTPUT.format(text=one_line(output, width).replace('"', "'"))
