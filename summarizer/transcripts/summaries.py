"""A transcript's summary, always built from its original messages and kept until they change."""

import functools

from ...storage.store import File, Store
from ..formats import rewinds
from ..formats.values import digest
from ..summary import Cited, Writer, summarize
from . import carrying, catalogue, journal


def summary_of(
    store: Store, file: File, max_tokens: int, writer: Writer | None, turns: int | None = None
) -> str:
    """Of the whole transcript, or of its first `turns` turns."""
    if max_tokens <= 0:
        return ""
    # A transcript only grows, so its size stands for its content.
    key = digest(repr((_version(), file.size, turns, writer and writer.identity)))
    memo = f"summary {max_tokens}"
    cached_key, _, text = (store.memo(file, memo) or "").partition("\n")
    if cached_key == key:
        return text
    entries = store.between_erasures(lambda: _entries(store, file.path, turns))
    summary = summarize([c for c in entries if not carrying.is_carried(c)], max_tokens, writer)
    carried = next(filter(carrying.is_carried, entries), None)
    text = carrying.merged(carried, summary.text, max_tokens) if carried else summary.text
    if not summary.fell_back:
        store.set_memo(file, memo, f"{key}\n{text}")
    return text


def _entries(store: Store, path: str, turns: int | None) -> list[Cited]:
    file = catalogue.named(store, path)  # one that was erased must not pass for an empty one
    history = journal.before(turns, journal.current(journal.load(store, file)))
    lines = [(m.raw, any(e.fields["kind"] == "user" for e in m.entries)) for m in history]
    return journal.cited(store, file, [history[n] for n in rewinds.standing(lines)])


@functools.cache
def _version() -> str:
    from importlib.metadata import version

    return version("ctxfs")
