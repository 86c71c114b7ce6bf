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

_PATHS = "file_path filePath path absolute_path notebook_path target_file filename"
_LABEL_CHARACTERS = 90
_VERDICT_CHARACTERS = 400
# Commands that show or move files. An error in what they print is not their own.
_PLUMBING = re.compile(
    r"(?:cat|grep|rg|git|head|tail|sed|nl|ls|find|tree|wc|pwd|cd|echo|which|rm|mv|cp|mkdir|touch"
    r"|chmod|sleep|ps|p?kill|apply_patch|C-[a-z])(?!\S)"
)
_LOOKING = re.compile(r"\b(?:get|list|ls|search|read|view|open|find|fetch|grep|glob)\b")
_BOOKKEEPING = re.compile(
    r"\b(?:think|todo\w*|plan|task (?:create|update)|output|kill|calculate)\b"
)
_WORD_BREAK = re.compile(r"[_-]|(?<=[a-z])(?=[A-Z])")
_READING = re.compile(r"read|view|open")
_SEARCHING = re.compile(r"grep|search file")
_LONGEST_LOOK = 300  # characters; a longer command does more than look
_SHELL_READ = re.compile(r"(?:cat|head|tail|nl|sed -n) (?:[^|<>;&]* )?([\w./-]+)(?: \|[^<>;&]*)?")
_SHELL_SEARCH = re.compile(r"""(?:grep|rg) (?:-\S+ (?:\d+ )?)*(?:"([^"]+)"|'([^']+)'|(\w\S*))""")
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
        if self.failed or not self.runs:
            return self.failed
        return bool(_FAILING.search(self.output[-_VERDICT_CHARACTERS:]))

    @property
    def runs(self) -> bool:
        """Whether it runs a program, such as a build or a test."""
        return bool(self.command) and not _PLUMBING.match(self.command)

    @functools.cached_property
    def verb(self) -> str:
        """What the tool, or an editor's `command`, says that it does, in lower-case words."""
        name = (self.path and self.argument("command")) or self.tool.rpartition("__")[2]
        return _WORD_BREAK.sub(" ", name[:_LABEL_CHARACTERS]).lower()

    @property
    def is_passive(self) -> bool:
        """Whether it only looks, or keeps the agent's own books."""
        return bool(_LOOKING.search(self.verb) or _BOOKKEEPING.search(self.verb))

    @property
    def viewed(self) -> str:
        """The path of the file that it showed, if it showed one."""
        shell = _SHELL_READ.fullmatch(self.command[:_LONGEST_LOOK])
        path = shell[1] if shell else self.path if _READING.search(self.verb) else ""
        # Folders are viewed too, and may have a version at the end of their name.
        is_file = "." in path and path.rpartition(".")[2].isalpha()
        return path if is_file and self.output and not self.failed else ""

    @property
    def sought(self) -> str:
        """The pattern that it searched the text of files for, if it did."""
        if shell := _SHELL_SEARCH.match(self.command[:_LONGEST_LOOK]):
            return shell[1] or shell[2] or shell[3]
        return self.argument("pattern", "query") if _SEARCHING.search(self.verb) else ""

    @property
    def declined(self) -> bool:
        return self.failed and bool(_DECLINED.match(self.output))

    @functools.cached_property
    def path(self) -> str:
        return self.argument(*_PATHS.split())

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
