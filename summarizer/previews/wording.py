"""The words of previews, other than those of logs."""

from collections import Counter
from collections.abc import Sequence

from ..query.notation import Json, brief, compact

JSON, JSON_LINES = "JSON", "JSON Lines, queried as one array"
STAND_OUT = "These stand out:"

_DELIMITERS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}
_VALUE_WIDTH = 40


def _many(count: int, noun: str, plural: str = "") -> str:
    return f"1 {noun}" if count == 1 else f"{count} {plural or noun + 's'}"


def more(count: int) -> str:
    return f"… {count} more"


def at(text: str, line: int, column: int | None = None) -> str:
    return f"{text} (line {line}, column {column})" if column else f"{text} (line {line})"


def counted(name: str, count: int) -> str:
    return f"{name} ×{count}"


def counts(name: str, values: Counter[Json]) -> str:
    listed = (counted(brief(value, _VALUE_WIDTH), count) for value, count in values.most_common())
    return f"Counts of {name}: {', '.join(listed)}"


def _outline(noun: str, shown: int, total: int) -> str:
    return _many(total, noun) if shown == total else f"the main {shown} of {total} {noun}s"


def source(shown: int, total: int) -> str:
    return f"Source code, {_outline('definition', shown, total)}:"


def headings(shown: int, total: int) -> str:
    return f"Outline, {_outline('heading', shown, total)}:"


def html(shown: int, total: int) -> str:
    return f"HTML, {_outline('heading', shown, total)}:"


def text_begins(words: str) -> str:
    return f"The text begins: {words}"


def document(
    pages: int, textless: int, exact: bool, has_headings: bool, shown: int, total: int
) -> str:
    size = _many(pages, "page") if exact else f"at least {pages} pages (by its page breaks alone)"
    gaps = f", {textless} without text" if textless else ""
    what = _outline("heading", shown, total) if has_headings else "how some pages begin"
    return f"Document of {size}{gaps}; {what}:"


def on_page(text: str, page: int) -> str:
    return f"{text} (p. {page})"


def long_line(line: int, length: int, column: int) -> str:
    return f"Line {line} has {length} characters. Read on with start_line={line}, column={column}"


def diff(commits: int, files: int, added: int, removed: int) -> str:
    over = f" in {commits} commits" if commits > 1 else ""
    return f"Diff of {_many(files, 'file')}{over}, +{added} -{removed}, largest first:"


def changed_file(path: str, added: int, removed: int, change: str, line: int) -> str:
    return at(f"{path} +{added} -{removed} {change}".rstrip(), line)


def matches(count: int, files: int) -> str:
    return f"{_many(count, 'matching line')} in {_many(files, 'file')}:"


def listing(count: int, root: str, types: Sequence[tuple[str, int]], all_types: int) -> str:
    under = f" under {root}" if root not in ("", "./") else ""
    listed = [counted(*item) for item in types] + ["…"] * (all_types > len(types))
    by_type = f" ({', '.join(listed)})" if listed else ""
    return f"Listing of {_many(count, 'entry', 'entries')}{under}{by_type}:"


def table(rows: int, columns: int, delimiter: str, has_header: bool) -> str:
    size = f"{_many(rows, 'row')} and {_many(columns, 'column')}"
    return (
        f"Table of {size}, separated by {_DELIMITERS[delimiter]}{', no header' * (not has_header)}."
    )


def uneven_rows(count: int, line: int) -> str:
    return f"{_many(count, 'row')} with another number of cells, the first at line {line}."


def column(number: int) -> str:
    return f"column {number}"


def stands_out(name: str, value: Json, count: int) -> str:
    return f"  ← {name} is {brief(value, _VALUE_WIDTH)}" + (f", ×{count}" if count > 1 else "")


def envelope(shape: str) -> str:
    return f"JSON envelope: {shape}"


def json_inside(path: str) -> str:
    return "JSON in a string" if path == "@" else f"JSON in {path}, which query reads directly"


def text_inside(path: str) -> str:
    return "Text in a JSON string:" if path == "@" else f"Text in {path}:"


def not_json(count: int) -> str:
    return "1 line is not JSON:" if count == 1 else f"{count} lines are not JSON, among them:"


def record(path: str, line: int | None, count: int, shown: str) -> str:
    where = at(path, line) if line else path
    return f"{counted(where, count) if count > 1 else where}: {shown}"


def sample(path: str, shown: str) -> str:
    return f"Sample: {shown}" if path == "@" else f"Sample {path}: {shown}"


def query(expression: str) -> str:
    return f"Try query={compact(expression)}"
