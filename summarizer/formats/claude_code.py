"""Claude Code's transcripts: JSON Lines that wrap Anthropic messages, among much bookkeeping."""

import dataclasses
import re

from ..messages import Entry
from . import blocks, wording
from .context import Context
from .values import Record, record, string

_NOT_TYPED = ("isMeta", "isCompactSummary", "isSidechain")
_REJECTION = re.compile(
    r"(?:The user doesn't want to proceed with this tool use"
    r"|Permission for this tool use was denied)"
    r"\. The tool use was rejected \([^)]*\)\. "
    r"(?:The user provided the following reason for the rejection"
    r"|To tell you how to proceed, the user said|The user said):"
)
# A command that expands to a prompt has its message first; a built-in one such as /model does not.
_PROMPT_COMMAND = re.compile(
    r"<command-message>[^<]*</command-message>\s*<command-name>([^<]*)</command-name>\s*"
    r"<command-args>(.+)</command-args>",
    re.DOTALL,
)


def read(line: Record, context: Context) -> list[Entry] | None:
    kind, message = string(line.get("type")), record(line.get("message"))
    if kind in ("user", "assistant") and message:
        entries = blocks.read(blocks.ROLES[kind], message.get("content"), (), context)
        # Claude calls tools natively, so a call written as text is one that it is talking about.
        context.written_calls = []
        if any(map(line.get, _NOT_TYPED)) or line.get("isApiErrorMessage"):
            return [_as_host(entry) for entry in entries] + _before_edit(line)
        typed = [said for entry in entries for said in _said_within(entry, line, context)]
        return entries + _before_edit(line) + typed + _command(string(message.get("content")))
    if not kind or "role" in line or not line.keys() & {"uuid", "leafUuid", "sessionId"}:
        return None
    attachment = record(line.get("attachment"))
    if attachment.get("type") == "queued_command" and not line.get("isSidechain"):
        typed_meanwhile = attachment.get("commandMode", "prompt") == "prompt"
        return blocks.read(
            "user" if typed_meanwhile else "host", attachment.get("prompt"), (), context
        )
    if line.get("subtype") == "compact_boundary":
        return [Entry("host", string(line.get("content")))]
    return []


def _as_host(entry: Entry) -> Entry:
    """A subagent's calls change real files, but its dialogue is not with the user."""
    return dataclasses.replace(entry, kind="host") if entry.kind in ("user", "assistant") else entry


def _before_edit(line: Record) -> list[Entry]:
    details = record(line.get("toolUseResult"))
    text = string(details.get("originalFile") or details.get("originalFileContents"))
    label = wording.before_edit(string(details.get("filePath")))
    return [Entry("host", text, label=label)] if text else []


def _said_within(entry: Entry, line: Record, context: Context) -> list[Entry]:
    """The user's words that arrive as a result: answers, and the reason for rejecting a call."""
    if entry.kind != "result":
        return []
    tool, details = context.tools.get(entry.call_id, ""), line.get("toolUseResult")
    if tool == "AskUserQuestion" and (answers := record(record(details).get("answers"))):
        pairs = ((Entry("assistant", q), Entry("user", string(a))) for q, a in answers.items())
        return [said for pair in pairs for said in pair]
    # An MCP server chooses the whole text of its errors, so it could forge a rejection.
    by_host = entry.failed and isinstance(details, str) and not tool.startswith("mcp__")
    if by_host and (rejection := _REJECTION.match(entry.text)):
        reason = entry.text[rejection.end() :].split("<system-reminder>")[0]
        return [Entry("user", reason.strip())]
    return []


def _command(content: str) -> list[Entry]:
    command = _PROMPT_COMMAND.match(content)
    return [Entry("user", f"{command[1]} {command[2]}")] if command and command[2].strip() else []
