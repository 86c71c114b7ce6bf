"""OpenCode's exports: each message is `info` and `parts`, and a tool's part holds its result."""

from ..messages import Entry, Kind
from . import blocks, wording
from .context import Context
from .values import Record, items, record, string

_REJECTION = (
    "The user rejected permission to use this specific tool call with the following feedback:"
)


def read(message: Record, context: Context) -> list[Entry] | None:
    info = record(message.get("info"))
    if "parts" not in message or (kind := blocks.ROLES.get(string(info.get("role")))) is None:
        return None
    # On a user's message `summary` is an object, which holds a title.
    kind = "host" if info.get("summary") is True else kind
    parts = [record(part) for part in items(message["parts"])]
    entries = [entry for part in parts for entry in _part(part, kind, context)]
    context.written_calls = []
    return entries


def _part(part: Record, kind: Kind, context: Context) -> list[Entry]:
    if part.get("type") == "tool":
        return _tool(part)
    if part.get("type") in ("text", "reasoning", "file"):
        return blocks.read("host" if part.get("synthetic") else kind, part, (), context)
    return []


def _tool(part: Record) -> list[Entry]:
    state, call_id = record(part.get("state")), part.get("callID")
    details, error = record(state.get("metadata")), string(state.get("error"))
    if state.get("status") == "pending":
        return []
    entries = [blocks.call(part.get("tool"), call_id, state.get("input"))]
    if state.get("status") in ("completed", "error"):
        failed = state["status"] == "error" or bool(details.get("exit"))
        entries.append(blocks.result(error or state.get("output"), call_id, failed=failed))
    diff = record(details.get("filediff"))
    for change in map(record, items(details.get("files")) or [diff]):
        if before := string(change.get("before")):
            path = string(change.get("file") or change.get("filePath"))
            entries.append(Entry("host", before, label=wording.before_edit(path)))
    if error.removeprefix("Error: ").startswith(_REJECTION):
        entries.append(Entry("user", error.partition(_REJECTION)[2].strip()))
    if part.get("tool") == "question":
        questions = map(record, items(record(state.get("input")).get("questions")))
        for question, answer in zip(questions, items(details.get("answers")), strict=False):
            entries.append(Entry("assistant", string(question.get("question"))))
            entries.append(Entry("user", ", ".join(map(string, items(answer)))))
    return entries
