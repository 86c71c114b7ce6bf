"""The words of stand-ins, and of the replies to reads and searches."""

from collections.abc import Mapping, Sequence

from ...storage import limits
from ...storage.errors import CtxfsError
from ..policy import SIGNATURE

GAP = "…"
HIDDEN = "; colour codes and CI timestamps hidden"
AS_STORED = " (column=1 shows a line as stored)"


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 'es' if noun.endswith('ch') else 's'}"


def arguments(**values: object) -> str:
    given = ((name, value) for name, value in values.items() if value is not None)
    return ", ".join(f'{n}="{v}"' if isinstance(v, str) else f"{n}={v}" for n, v in given)


# Stand-ins.

THE_REST = "Nothing is lost: ctxfs search or read_file with that path brings back any part."
ONLY_CR = "; its lines end in CR alone (shown as ␍), so it counts as one"
NOT_IN_FOCUS = "No line matches the focus."


def stored(path: str, lines: int, tokens: int) -> str:
    return f"{SIGNATURE}{path} stored: {plural(lines, 'line')}, ~{tokens:,} tokens"


def saved(path: str, lines: int) -> str:
    return f"{SIGNATURE}{path} saved: {plural(lines, 'line')}"


def replaced(path: str, version: int) -> str:
    return f"; the earlier text is kept as {path}@{version}"


def undecodable(count: int) -> str:
    return (
        f"; {plural(count, 'byte')} not decodable, shown as \ufffd and kept in the original"
        " (Windows-1252 or another encoding? `ctxfs offload --encoding` reads it)"
    )


# Reading.


def lines_heading(path: str, first: int, last: int, total: int, column: int | None) -> str:
    within = f", from column {column}" if column else ""
    return f"{SIGNATURE}{path} lines {first}-{last} of {total}{within}"


def empty(path: str) -> str:
    return f"{SIGNATURE}{path} is empty."


def next_read(path: str | None, **values: object) -> str:
    """Without a path where the budget has no room to repeat it."""
    return f"Next: read_file({arguments(path=path) or 'the same path'}, {arguments(**values)})"


def clipped(characters: int, line: int, column: int) -> str:
    rest = arguments(start_line=line, end_line=line, column=column)
    return f"{GAP} [{characters:,} more characters: {rest}]"


def query_heading(path: str) -> str:
    return f"{SIGNATURE}{path} query result"


def listing_heading(scope: str, files: int, workspace: str) -> str:
    return f"{SIGNATURE}{scope} holds {plural(files, 'file')}, newest first (workspace {workspace})"


def nothing_stored(workspace: str) -> str:
    return f"{SIGNATURE}/ is empty: nothing is stored in workspace {workspace} yet."


def folders(counts: Mapping[str, int]) -> str:
    return "Folders: " + ", ".join(f"{folder} ({count:,})" for folder, count in counts.items())


def listed(path: str, lines: int, version: int, date: str, title: str) -> str:
    facts = [plural(lines, "line"), *([f"version {version}"] if version > 1 else []), date]
    return f"{path} ({', '.join(facts)}) {title}".rstrip()


# Searching.

KINDS = "By kind (# varies):"
FILES = "By file:"
IN_ORDER = "In order:"
SHARED_STARTS = "An indented line continues the one above that is indented less; 1× unless marked:"
FOR_THE_LINES = "For the lines themselves, write groups as (?:…)."


def best_heading(path: str, line: int) -> str:
    return f"{SIGNATURE}{path} best: line {line}"


def count_heading(where: str, lines: int, matches: int, files: int) -> str:
    counted = plural(lines, "matching line")
    if matches > lines:
        counted += f", {plural(matches, 'match')}"
    return f"{SIGNATURE}{where} has {counted}" + (f" in {files:,} files" if files > 1 else "")


def captures_heading(heading: str, distinct: int) -> str:
    return f"{heading}; {plural(distinct, 'distinct capture')}, with counts"


def counted(count: int, what: str, line: int | None = None) -> str:
    return f"{count}× {what}" + (f" (line {line})" if line else "")


def branch(text: str, count: int) -> str:
    return (text or "(itself)") + (f" ({count}×)" if count > 1 else "")


def uncounted(kinds: int, lines: int) -> str:
    return f"{GAP} {plural(lines, 'more line')}" + (f" of {plural(kinds, 'kind')}" if kinds else "")


def repeats(others: Sequence[int], complete: bool) -> str:
    lines = ", ".join(map(str, others[:3])) + (GAP if others[3:] else "")
    return f" [{'' if complete else 'at least '}{len(others) + 1}× alike; also line {lines}]"


def at_column(column: int) -> str:
    return f" [column={column}]"


def at_json_path(path: str) -> str:
    return f" [at {path}]"


def next_search(offset: int) -> str:
    return f"More: offset={offset}"


def corrections(corrected: Mapping[str, str]) -> str:
    return "".join(f'; no "{word}", took words like "{term}"' for word, term in corrected.items())


def absent(words: Sequence[str]) -> str:
    return "; not found: " + ", ".join(word[:30] for word in words[:4]) if words else ""


def meaning_covers(share: float | None) -> str:
    return "" if share is None or share >= 1 else f"; meaning covers {int(share * 100)}% so far"


def no_match(scope: str, mode: str, workspace: str) -> str:
    advice = {
        "ranked": 'Try other words, or mode="exact" for part of a word or for punctuation.',
        "exact": 'Case counts here: try mode="regex" with (?i), or mode="ranked" for any word.',
        "regex": 'A match lies within one line. Try (?i), a looser pattern, or mode="ranked".',
    }[mode]
    return f"{SIGNATURE}{scope} has no match (workspace {workspace}). {advice}"


class PastTheEndError(CtxfsError):
    def __init__(self, name: str, value: int, what: str, last: int) -> None:
        super().__init__(f"{name}={value} is past the end of {what}. The last is {name}={last}.")


class BackwardRangeError(CtxfsError):
    def __init__(self, start: int, end: int) -> None:
        super().__init__(
            f"end_line={end} is before start_line={start}. It is a line number, not a count: "
            f"use {arguments(start_line=start, end_line=start + max(end, 1) - 1)}, or leave it out."
        )


class BudgetError(CtxfsError):
    def __init__(self, given: int) -> None:
        super().__init__(
            f"max_tokens={given} is out of range: use {limits.FEWEST_REPLY_TOKENS} to "
            f"{limits.MOST_REPLY_TOKENS}."
        )


class NoRoomError(CtxfsError):
    def __init__(self) -> None:
        super().__init__("max_tokens leaves no room beside this path. Use max_tokens=500.")


class BadQueryError(CtxfsError):
    def __init__(self) -> None:
        super().__init__(
            f"query needs 1 to {limits.QUERY_CHARACTERS} characters, such as "
            'query="connection refused". To list files, use read_file(path="/").'
        )


class SeveralLinesError(CtxfsError):
    def __init__(self) -> None:
        super().__init__("A match lies within one line. Search for one line of this query.")


class ReservedPathError(CtxfsError):
    def __init__(self, path: str) -> None:
        super().__init__(
            f'{path} is written by ctxfs alone. Choose another, such as path="/notes/plan.md"; '
            "summarize_transcript records a transcript."
        )
