"""The turns that a user took back. A host's log keeps them, and only says where it went back to."""

from collections.abc import Sequence

from .values import Record, record, string


def standing(lines: Sequence[tuple[object, bool]]) -> list[int]:
    """The numbers of those that still count. With each comes whether it has the user's words."""
    kept: list[int] = []
    first_with: dict[tuple[str, str], int] = {}
    for number, (raw, typed) in enumerate(lines):
        line = record(raw)
        back_to = number
        if "$rewindTo" in line:  # Gemini CLI names the first message to go
            back_to = first_with.get(("id", string(line["$rewindTo"])), number)
        elif turns := rolled_back(line):
            back_to = _start_of_last(turns, kept, lines)
        elif typed and line.get("type") == "user" and (parent := string(line.get("parentUuid"))):
            # Claude Code's lines are a tree: a second request after one parent replaces the first.
            first = first_with.setdefault(("parent", parent), number)
            back_to = number if record(lines[first][0]).get("uuid") == line.get("uuid") else first
        first_with.setdefault(("id", string(line.get("id"))), number)
        while kept and kept[-1] >= back_to:
            kept.pop()
        kept.append(number)
    return kept


def rolled_back(line: Record) -> int:
    """How many of the user's turns this line of Codex's takes back."""
    event = record(line.get("payload"))
    turns = event.get("num_turns") if event.get("type") == "thread_rolled_back" else 0
    return turns if isinstance(turns, int) and turns > 0 else 0


def _start_of_last(turns: int, kept: list[int], lines: Sequence[tuple[object, bool]]) -> int:
    for number in reversed(kept):
        if not (turns := turns - lines[number][1]):
            return number
    return 0
