"""Calls and outputs written as text, by agents whose model has no function calling."""

import re
from collections.abc import Iterator

from ..messages import Entry, Slot
from . import outcome
from .context import Context
from .values import Record, digest, parsed, record, string

_NAME = r"""(?:=| name=")([\w.:-]{1,100})"?>"""
_CALL = re.compile(rf"^[ \t]*<(?:(function|invoke){_NAME}|(tool_call)>)", re.MULTILINE)
_PARAMETER = re.compile(rf"<parameter{_NAME}")
_REACT = re.compile(r"^Action: *([\w.-]{1,100}) *\r?\nAction Input:", re.MULTILINE)

# How harnesses label output. No person opens a message in one of these ways.
_LABEL = re.compile(
    r"\s*(?:OBSERVATION:|EXECUTION RESULT of \[[^\]\n]{1,100}\]:|(?=<returncode>)"
    r"|<(tool_response|tool_result|tool_output|function_results|observation)>)\s?"
)
# A person might open with these, so they count only after a call.
_WEAK_LABEL = re.compile(r"\s*(?:observation|(?:tool )?(?:output|result)):\s?", re.IGNORECASE)
# These calls hand the turn back, so unlabelled text after them is the user's.
_HANDS_BACK = re.compile(r"finish|submit|final_answer|attempt_completion|ask_\w+")


def assistant(text: str, slot: Slot, context: Context) -> list[Entry]:
    """An assistant's text, with the calls in it set apart."""
    entries: list[Entry] = []
    at = 0
    for start, end, tool, arguments in _calls(text):
        call_id = f"text-{digest(text[start:end])}"
        entries.append(Entry("assistant", text[at:start].strip(), slots=(slot,)))
        entries.append(Entry("call", "", tool, call_id, arguments, slots=(slot,)))
        at = end
    context.written_calls = [entry.call_id for entry in entries if entry.kind == "call"]
    if not entries:
        return [Entry("assistant", text, slots=(slot,))]
    entries.append(Entry("assistant", text[at:].strip(), slots=(slot,)))
    return [entry for entry in entries if entry.text or entry.kind == "call"]


def output(text: str, slot: Slot, context: Context) -> Entry | None:
    """The result that a text in the user's role is, if it is one."""
    call_id = context.written_calls.pop(0) if context.written_calls else ""
    if label := _LABEL.match(text):
        body = text[label.end() :]
        text = body.rstrip().removesuffix(f"</{label[1]}>") if label[1] else body
    elif call_id and (label := _WEAK_LABEL.match(text)):
        text = text[label.end() :]
    elif not call_id or _HANDS_BACK.fullmatch(context.tools.get(call_id, "")):
        return None
    return Entry("result", text, call_id=call_id, failed=outcome.failed(text), slots=(slot,))


def _calls(text: str) -> Iterator[tuple[int, int, str, Record]]:
    at = 0
    fences = 0
    while "<" in text and (opening := _CALL.search(text, at)):
        fences += text.count("```", at, opening.start())
        tag, at = opening[1] or opening[3], opening.end()
        if fences % 2 or (tag == "tool_call" and text[at : at + 20].lstrip()[:1] != "{"):
            continue  # an example in a code block, or a wrapper around <function=…>
        # The closing tag is often the stop sequence, and so is missing.
        end = text.find(f"</{tag}>", at)
        body, at = (text[at:], len(text)) if end < 0 else (text[at:end], end + len(tag) + 3)
        if opening[2]:
            yield opening.start(), at, opening[2], _parameters(body)
        elif tool := string((call := record(parsed(body))).get("name")):
            yield opening.start(), at, tool, record(call.get("arguments"))
    if not at and "Action Input:" in text and (action := _REACT.search(text)):
        given = text[action.end() :].strip()
        yield action.start(), len(text), action[1], record(parsed(given)) or {"input": given}


def _parameters(body: str) -> Record:
    _, *pieces = _PARAMETER.split(body)
    values = (piece.rsplit("</parameter>", 1)[0] for piece in pieces[1::2])
    trimmed = (value.removeprefix("\n").removesuffix("\n") for value in values)
    return dict(zip(pieces[::2], trimmed, strict=True))
