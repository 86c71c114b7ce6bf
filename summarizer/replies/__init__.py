"""Bringing text back: reads, listings and searches, each within its token budget."""

from typing import Literal

from ...storage import limits, paths, tokens
from ...storage.errors import FolderError
from ...storage.store import File, Store
from ...storage.text import encodable
from . import listing, reading, wording

Mode = Literal["ranked", "exact", "regex"]


def check_budget(max_tokens: int) -> None:
    if not limits.FEWEST_REPLY_TOKENS <= max_tokens <= limits.MOST_REPLY_TOKENS:
        raise wording.BudgetError(max_tokens)


def read_file(
    store: Store,
    path: str,
    start_line: int | None,
    end_line: int | None,
    column: int | None,
    query: str | None,
    budget: int,
) -> str:
    check_budget(budget)
    scope, workspace = paths.normalize(path), store.workspace.name
    named_as_folder = store.inside(scope) if path.endswith("/") else []
    file = None if named_as_folder else store.find(scope)
    if file and query:
        from ..query import run_query

        heading = wording.query_heading(file.address) + "\n"
        return heading + run_query(store.text(file), query, budget - tokens.count(heading) - 1)
    if file:
        return reading.read_lines(store, file, start_line, end_line, column, budget)
    if not (files := named_as_folder or store.inside(scope)):
        if scope != "/":
            raise store.unknown(scope)
        return wording.nothing_stored(workspace)
    if query:
        raise FolderError(scope, files[0].path)
    return listing.list_files(workspace, scope, files, start_line, end_line, budget)


def search(store: Store, query: str, path: str, mode: Mode, offset: int, budget: int) -> str:
    # Imported here because a read has no use for them, nor an exact search for numpy and Whoosh.
    from ...storage.search import grep, question
    from . import captures, every

    check_budget(budget)
    if not 0 < len(query) <= limits.QUERY_CHARACTERS:
        raise wording.BadQueryError
    scope, query = paths.normalize(path), encodable(query)
    if mode == "ranked" and question.terms_in(query):
        from ...storage.search.ranked import Ranking
        from . import best

        ranking = Ranking(store, query, None if scope == "/" else _files_in(store, scope))
        reply = best.reply(store, ranking, offset, budget)
    else:  # a query with no word in it, such as `=>`, can only be meant exactly
        if "\n" in (query := query.strip("\r\n")):
            raise wording.SeveralLinesError
        pattern = grep.regex(query) if mode == "regex" else grep.exact(query)
        matches = grep.matches(store, _files_in(store, scope), pattern)
        if pattern.captures:
            reply = captures.reply(scope, matches, offset, budget)
        else:
            reply = every.reply(store, scope, matches, offset, budget)
    return reply or wording.no_match(scope, mode, store.workspace.name)


def _files_in(store: Store, scope: str) -> list[File]:
    files = store.files(scope)
    if not files and scope != "/":
        raise store.unknown(scope)
    return files
