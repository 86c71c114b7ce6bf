"""Storing a text and making its stand-in. No stand-in is returned before the text is durable."""

import hashlib
import re
from collections.abc import Callable
from dataclasses import dataclass

from ..storage import content, paths, tokens
from ..storage.content import Content
from ..storage.errors import FolderError
from ..storage.search import shelf
from ..storage.store import File, Store
from ..storage.text import excerpt_of, one_line, undecorated
from .documents import read_document
from .documents.pages import MARKER
from .replies import wording

STAND_IN_TOKENS = 500

Frame = Callable[[str], str]
"""What the model gets for a stand-in, once lines are added or numbered. `str` adds nothing."""

_HASH_DIGITS = 12
_OPENING_BYTES = 4000
_SLOW_TO_COMMIT = 1 << 19  # bytes
_TITLE_WIDTH = 80
_AUTOMATIC = re.compile(rf"(?:{paths.OUTPUTS}|{paths.INPUTS}).*-[0-9a-f]{{{_HASH_DIGITS}}}\.\w+")


@dataclass(frozen=True)
class StandIn:
    text: str
    file: File
    saved: int
    """About how many tokens fewer than the original."""


def read(data: bytes, encoding: str = "utf-8") -> Content:
    """A file's bytes as text, be it a document or plain."""
    return read_document(data) or content.from_bytes(data, encoding)


def offload(
    store: Store,
    content: Content,
    *,
    name: str = "",
    title: str = "",
    path: str | None = None,
    focus: str | None = None,
    folder: str = paths.OUTPUTS,
    ending: str = "",
    frame: Frame = str,
) -> StandIn:
    """Stores the content at `path`, or in `folder` under `name` and its hash.

    `ending` replaces the stand-in's last line, which says how to get the rest. The stand-in
    leaves room for its `frame`, which is for the caller or the host to add.
    """
    path = _chosen(store, path) if path else _automatic(folder, name, content)
    if focus or len(content.utf8) < _SLOW_TO_COMMIT:
        file = _write(store, content, path, title)
        stand_in = _stand_in(store, file, content, focus, ending, frame)
    else:
        from concurrent.futures import ThreadPoolExecutor

        # The preview is made while the commit waits for the disk.
        with ThreadPoolExecutor(1) as meanwhile, store.writing():
            file = _write(store, content, path, title)
            made = meanwhile.submit(_stand_in, store, file, content, None, ending, frame)
        stand_in = made.result()
    shelf.keep_up(store)
    return stand_in


def save_note(store: Store, content: Content, path: str) -> str:
    """Stores the caller's own text, which it needs no preview of."""
    file = _write(store, content, _chosen(store, path), "")
    shelf.keep_up(store)
    return wording.saved(file.path, file.lines) + _remarks(file, content)


def _stand_in(
    store: Store, file: File, content: Content, focus: str | None, ending: str, frame: Frame
) -> StandIn:
    size = tokens.estimate(content.utf8)
    heading = wording.stored(file.path, file.lines, size) + _remarks(file, content)
    start = _opening(content).replace("\r", "")
    heading += wording.HIDDEN if len(undecorated(start)) < len(start) else ""
    bare = max(tokens.count(frame(f"{heading}\n\n{last}")) for last in {wording.THE_REST, ending})
    room = STAND_IN_TOKENS - bare - 1
    while True:
        shown = _preview(store, file, content, focus, room)
        text = "\n".join(filter(None, (heading, shown, ending or wording.THE_REST)))
        if room <= 0 or (used := tokens.count(frame(text))) <= STAND_IN_TOKENS:
            return StandIn(text, file, max(0, size - tokens.count(text)))
        # Line numbers grow with the preview, so they shrink with it too.
        room = room * (STAND_IN_TOKENS - bare) // (used - bare)


def _preview(store: Store, file: File, content: Content, focus: str | None, room: int) -> str:
    from . import previews

    if focus and (shown := _in_focus(store, file, focus, room)) is not None:
        return shown
    lead = wording.NOT_IN_FOCUS + "\n" if focus else ""
    return lead + previews.of_content(content, file.path, room - tokens.count(lead))


def _write(store: Store, content: Content, path: str, title: str) -> File:
    opening = undecorated(_opening(content)).split("\n")
    telling = (line for line in opening if re.search(r"\w", line) and not MARKER.match(line))
    return store.write(
        path, content, one_line(title or next(telling, "").lstrip("# "), _TITLE_WIDTH)
    )


def _opening(content: Content) -> str:
    return excerpt_of(content.utf8, 0, _OPENING_BYTES)


def _chosen(store: Store, path: str) -> str:
    path = paths.writable(path)
    if f"{path}/".startswith(paths.TRANSCRIPTS) or _AUTOMATIC.fullmatch(path):
        raise wording.ReservedPathError(path)
    if not store.find(path) and store.inside(path):
        raise FolderError(path, f"{path}/notes.md")
    return path


def _automatic(folder: str, name: str, content: Content) -> str:
    text = content.utf8
    digest = hashlib.sha256(content.original or b"")
    digest.update(text)
    if named := re.fullmatch(r"(.+)\.([A-Za-z][A-Za-z0-9]{0,7})", name):
        name, suffix = named[1], named[2].lower()
    else:
        ends = text[:100].lstrip()[:1] + text[-100:].rstrip()[-1:]
        is_json = ends in (b"{}", b"[]") and re.match(rb'\s*[\[{]\s*["\[{]', text)
        suffix = "json" if is_json else "txt"
    return f"{folder}{paths.slug(name) or 'text'}-{digest.hexdigest()[:_HASH_DIGITS]}.{suffix}"


def _remarks(file: File, content: Content) -> str:
    remarks = wording.replaced(file.path, file.version - 1) if file.version > 1 else ""
    if file.lines == 1 and _opening(content).count("\r") > 1:
        remarks += wording.ONLY_CR
    return remarks + (wording.undecodable(content.undecodable) if content.undecodable else "")


def _in_focus(store: Store, file: File, focus: str, room: int) -> str | None:
    from ..storage.search.ranked import Ranking
    from .replies import best, layout

    results, _ = store.between_erasures(
        lambda: best.choose(store, Ranking(store, focus, [file], meaning=False), 0, room)
    )
    pages = ("\n".join(layout.render(results[:n], file)) for n in range(len(results), 0, -1))
    return next((page for page in pages if tokens.fits(page, room)), None)
