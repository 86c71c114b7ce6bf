"""A workspace's files, kept as pages. This is the only truth: everything else is derived.

A write is durable when it returns. A file's lines never change: writing its path again adds a
version, and appending only adds lines.
"""

import codecs
import dataclasses
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import TypeVar

from . import limits, pages, paths, progress, schema
from .content import Content
from .errors import FolderError, StoreError, TooLargeError, UnknownPathError
from .pages import Page, Stream
from .text import split_lines
from .workspace import Workspace

FILE_COLUMNS = "files.id, path, version, newest, title, size, lines, written"
_MOST_PAGES_AT_ONCE = 256

_T = TypeVar("_T")


@dataclass(frozen=True)
class File:
    id: int
    path: str
    version: int
    newest: bool
    title: str
    size: int
    """Of the text, in bytes."""
    lines: int
    written: float

    @property
    def address(self) -> str:
        """The path that leads to this very version."""
        return self.path if self.newest else f"{self.path}@{self.version}"


class Store:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        try:
            workspace.create_folder()
        except OSError as error:
            raise StoreError(workspace.folder, error.strerror) from error
        self.database = workspace.connect()
        schema.migrate(self.database)

    def close(self) -> None:
        self.database.close()

    def between_erasures(self, read: Callable[[], _T]) -> _T:
        """What `read` gives when nothing is erased under it. Else a file could pass for empty.

        Only a second try gets a snapshot, which holds up erasures and makes SQLite's log grow.
        """
        edition = schema.edition(self.database)
        try:
            result = read()
        except Exception:
            if schema.edition(self.database) == edition:
                raise
        else:
            if schema.edition(self.database) == edition:
                return result
        with self.database.reading():
            return read()

    def writing(self) -> AbstractContextManager[None]:
        """Makes several reads and writes one atomic step, with no other writer between them."""
        return self.database.writing()

    def write(self, path: str, content: Content, title: str = "") -> File:
        """Stores a new version, unless the newest one already holds exactly this content."""
        path, text = paths.writable(path), content.utf8
        original = content.original or b""
        if len(text) > limits.FILE_BYTES:
            raise TooLargeError("The text", limits.FILE_BYTES)
        with self.writing():
            old = self.find(path)
            if old and old.size == len(text) and self._holds(old, text, original):
                # Its stand-in is in use again, so `prune` must not take it for old.
                old = dataclasses.replace(old, written=time.time())
                self.database.run("UPDATE files SET written = ? WHERE id = ?", old.written, old.id)
                return old
            streams = {Stream.TEXT: text, Stream.ORIGINAL: original}
            return self.add_version(path, streams, title, time.time())

    def add_version(
        self, path: str, streams: Mapping[Stream, bytes], title: str, written: float
    ) -> File:
        """Stores these very streams as the newest version of a writable path."""
        text = streams[Stream.TEXT]
        streams = {**streams, Stream.ORIGINAL: _kept(streams.get(Stream.ORIGINAL, b""), text)}
        with self.writing():
            self.database.require_room(sum(map(len, streams.values())))
            outdated = self.database.run(
                "UPDATE files SET newest = 0 WHERE path = ? AND newest = 1 RETURNING version", path
            )
            version = outdated[0][0] + 1 if outdated else 1
            columns = (path, version, True, title, len(text), _count_lines(text), written)
            [(file_id,)] = self.database.run(
                "INSERT INTO files (path, version, newest, title, size, lines, written)"
                " VALUES (?, ?, CAST(? AS INTEGER), ?, ?, ?, ?) RETURNING id",
                *columns,
            )
            for stream, data in streams.items():
                self._add_pages(file_id, stream, data, 1)
        return File(file_id, *columns)

    def append(self, file: File, lines: str, messages: bytes = b"") -> File:
        """Adds whole lines, and the messages behind them. Find `file` in the same `writing`."""
        text = lines.encode()
        size, count, now = file.size + len(text), file.lines + _count_lines(text), time.time()
        with self.writing():
            self.database.require_room(len(text) + len(messages))
            self._extend(file.id, Stream.TEXT, text)
            self._extend(file.id, Stream.MESSAGES, messages)
            self.database.run(
                "UPDATE files SET size = ?, lines = ?, written = ? WHERE id = ?",
                *(size, count, now, file.id),
            )
        return dataclasses.replace(file, size=size, lines=count, written=now)

    def set_title(self, file: File, title: str) -> File:
        with self.writing():
            self.database.run("UPDATE files SET title = ? WHERE id = ?", title, file.id)
        return dataclasses.replace(file, title=title)

    def find(self, path: str) -> File | None:
        """The newest version of a path, or the one that `path@2` names."""
        path, version = paths.split_version(paths.normalize(path))
        rows = self.database.run(
            f"SELECT {FILE_COLUMNS} FROM files WHERE path = ? AND version BETWEEN ? AND ?"
            " ORDER BY version DESC LIMIT 1",
            *(path, version or 1, 2**31 - 1 if version is None else version),
        )
        return File(*rows[0]) if rows else None

    def versions(self, path: str) -> list[File]:
        """Oldest first."""
        rows = self.database.run(
            f"SELECT {FILE_COLUMNS} FROM files WHERE path = ? ORDER BY version", path
        )
        return [File(*row) for row in rows]

    def get(self, path: str) -> File:
        if file := self.find(path):
            return file
        if inside := self.inside(path):
            raise FolderError(paths.normalize(path), inside[0].path)
        raise self.unknown(path)

    def unknown(self, path: str) -> UnknownPathError:
        from rapidfuzz import fuzz, process

        path = paths.normalize(path)
        stored = [file.path for file in self.files("/")]
        nearest = process.extractOne(path, stored, scorer=fuzz.WRatio, score_cutoff=88)
        return UnknownPathError(path, self.workspace.name, nearest[0] if nearest else None)

    def files(self, scope: str) -> list[File]:
        """The file, or the newest versions in the folder or glob, in order of path."""
        file = self.find(scope)
        return ([file] if file else []) + self.inside(scope)

    def inside(self, scope: str) -> list[File]:
        """As `files`, but never the file of that very name."""
        scope = paths.normalize(scope)
        start = "/" if paths.is_glob(scope) and scope.count("/") == 1 else paths.fixed_start(scope)
        rows = self.database.run(
            f"SELECT {FILE_COLUMNS} FROM files WHERE path >= ? AND path < ? AND newest = 1"
            " ORDER BY path",
            *(start, start + "\U0010ffff"),
        )
        if paths.is_glob(scope):
            import re2

            matches = re2.compile(paths.glob_pattern(scope)).fullmatch
            rows = [row for row in rows if matches(row[1])]
        return [File(*row) for row in rows]

    def page_at(self, file: File, line: int) -> Page:
        """The page that holds a line which the file has."""
        [(page, first, *row)] = self.database.run(
            "SELECT page, start, hash, body FROM links JOIN pages ON pages.id = page"
            " WHERE file = ? AND links.stream = 0 AND start <= ? ORDER BY start DESC LIMIT 1",
            *(file.id, line),
        )
        return Page(page, first, self.checked(file, *row))

    def pages(self, file: File, line: int = 1) -> Iterator[Page]:
        """The pages from the one that holds `line`, fetched only as they are consumed."""
        [(start,)] = self.database.run(
            "SELECT max(start) FROM links WHERE file = ? AND stream = 0 AND start <= ?",
            *(file.id, line),
        )
        wanted = 2
        while start is not None:
            rows = self.database.run(
                "SELECT page, start, hash, body FROM links JOIN pages ON pages.id = page"
                " WHERE file = ? AND links.stream = 0 AND start >= ? ORDER BY start LIMIT ?",
                *(file.id, start, wanted),
            )
            yield from (Page(page, first, self.checked(file, *row)) for page, first, *row in rows)
            start = rows[-1][1] + 1 if len(rows) == wanted else None
            wanted = min(wanted * 4, _MOST_PAGES_AT_ONCE)

    def lines(self, file: File, start: int = 1) -> Iterator[str]:
        for page in self.pages(file, start):
            yield from split_lines(page.text)[max(0, start - page.first_line) :]

    def text(self, file: File) -> str:
        return self.stream(file, Stream.TEXT).decode()

    def original(self, file: File) -> bytes:
        return self.stream(file, Stream.ORIGINAL) or self.stream(file, Stream.TEXT)

    def stream(self, file: File, stream: Stream) -> bytes:
        rows = self.database.run(
            "SELECT hash, body FROM links JOIN pages ON pages.id = page"
            " WHERE file = ? AND links.stream = ? ORDER BY start",
            *(file.id, stream.value),
        )
        data = b"".join(self.checked(file, *row) for row in rows)
        if stream is Stream.ORIGINAL and data == codecs.BOM_UTF8:
            return data + self.stream(file, Stream.TEXT)
        return data

    def memo(self, file: File, name: str) -> str | None:
        """A small value kept with a file and deleted with it, such as its cached summary."""
        rows = self.database.run(
            "SELECT value FROM memos WHERE file = ? AND name = ?", file.id, name
        )
        return rows[0][0] if rows else None

    def set_memo(self, file: File, name: str, value: str) -> None:
        with self.writing():
            self.database.run(
                "INSERT INTO memos SELECT id, ?, ? FROM files WHERE id = ?"
                " ON CONFLICT (file, name) DO UPDATE SET value = excluded.value",
                *(name, value, file.id),
            )

    def checked(self, file: File, digest: bytes, body: bytes) -> bytes:
        """The body of one of the file's pages, unless it has changed on the disk."""
        if pages.digest(body) != digest:
            raise StoreError(self.workspace.folder, f"{file.address} has a damaged page")
        return body

    def _holds(self, file: File, text: bytes, original: bytes) -> bool:
        stored = self.database.run(
            "SELECT hash FROM links JOIN pages ON pages.id = page"
            " WHERE file = ? ORDER BY links.stream, start",
            file.id,
        )
        streams = ((Stream.TEXT, text), (Stream.ORIGINAL, _kept(original, text)))
        given = [pages.digest(body) for s, data in streams for _, body in pages.cut(s, data, 1)]
        return [digest for (digest,) in stored] == given

    def _add_pages(self, file_id: int, stream: Stream, data: bytes, start: int) -> None:
        done, kind = 0, stream.value
        for batch in pages.batches(stream, data, start):
            progress.report("Storing", done, len(data))
            new: list[object] = []
            links: list[object] = []
            for first, body in batch:
                done += len(body)
                new += kind, (digest := pages.digest(body)), body
                links += first, digest
            self.database.run(
                f"INSERT INTO pages (stream, hash, body) VALUES {_rows('?, ?, ?', len(batch))}"
                " ON CONFLICT DO NOTHING",
                *new,
            )
            # For a join, PostgreSQL would read the whole table.
            self.database.run(
                "INSERT INTO links SELECT ?, ?, column1,"
                " (SELECT id FROM pages WHERE hash = column2 AND stream = ?)"
                f" FROM (VALUES {_rows('?, ?', len(batch))}) AS given",
                *(file_id, kind, kind, *links),
            )

    def _extend(self, file_id: int, stream: Stream, data: bytes) -> None:
        """Appends to a stream. A short last page is replaced, so that small turns share pages."""
        if not data:
            return
        last = self.database.run(
            "SELECT start, page, body FROM links JOIN pages ON pages.id = page"
            " WHERE file = ? AND links.stream = ? ORDER BY start DESC LIMIT 1",
            *(file_id, stream.value),
        )
        start, page, body = last[0] if last else (1, 0, b"")
        self.database.run(
            "DELETE FROM links WHERE file = ? AND stream = ? AND start = ?",
            *(file_id, stream.value, start),
        )
        self._add_pages(file_id, stream, body + data, start)
        self.database.run(
            "DELETE FROM pages WHERE id = ? AND NOT EXISTS (SELECT 1 FROM links WHERE page = ?)",
            *(page, page),
        )


def _rows(marks: str, count: int) -> str:
    return ", ".join([f"({marks})"] * count)


def _kept(original: bytes, text: bytes) -> bytes:
    """Of an original that is the text after a byte order mark, the mark is enough."""
    mark = codecs.BOM_UTF8
    is_marked = original.startswith(mark) and len(original) == len(mark) + len(text)
    return mark if is_marked and original.endswith(text) else original


def _count_lines(text: bytes) -> int:
    return text.count(b"\n") + (text[-1:] not in (b"", b"\n"))
