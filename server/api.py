"""The Python API: the five tools as methods. The MCP server and the command line call these."""

from __future__ import annotations

import copy
import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from ..storage import content as contents
from ..storage import tokens, usage
from ..storage import workspace as workspaces
from ..storage.errors import CtxfsError
from ..storage.store import Store
from ..summarizer import defaults, replies
from ..summarizer.replies import Mode
from . import access, wording

if TYPE_CHECKING:
    from ..summarizer.compaction import Compacted
    from ..summarizer.summary import Writer

__all__ = ["Ctxfs", "CtxfsError"]

# Each method imports what only it needs, so that no way in pays for the others' features.


class Ctxfs:
    """One workspace. Threads may share it. Every failure is a `CtxfsError`."""

    def __init__(
        self,
        workspace: str | None = None,
        *,
        project: str | Path | None = None,
        home: str | Path | None = None,
        allow: Iterable[str | Path] = (),
        writer: Writer | None = None,
    ) -> None:
        self.store = Store(workspaces.resolve(workspace, project, home))
        self._allowed = [Path(folder).expanduser().resolve() for folder in allow]
        self._writer = writer

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.store.close()

    def offload(
        self,
        content: str | None = None,
        *,
        file: str | Path | None = None,
        path: str | None = None,
        focus: str | None = None,
    ) -> str:
        """Stores text or a file, and returns its stand-in."""
        from ..summarizer import offloading

        if file is not None and content is None:
            source = self._permitted(file)
            read = offloading.read(access.read(source))
            stand_in = offloading.offload(
                self.store, read, name=source.name, path=path, focus=focus
            )
            usage.record(self.store, "offload", kept_out=stand_in.saved)
            return stand_in.text
        if content is None or file is not None:
            raise wording.ContentOrFileError(both=file is not None)
        if path and not focus:
            return offloading.save_note(self.store, contents.from_text(content), path)
        return offloading.offload(
            self.store, contents.from_text(content), path=path, focus=focus
        ).text

    def read_file(
        self,
        path: str = "/",
        *,
        start_line: int | None = None,
        end_line: int | None = None,
        column: int | None = None,
        query: str | None = None,
        max_tokens: int = defaults.READ_TOKENS,
    ) -> str:
        """Numbered lines of a file, a listing of a folder or glob, or a JMESPath result."""
        return self._read_back(
            "read_file",
            lambda: replies.read_file(
                self.store, path, start_line, end_line, column, query, max_tokens
            ),
        )

    def search(
        self,
        query: str,
        *,
        path: str | None = None,
        mode: Mode = "ranked",
        offset: int = 0,
        max_tokens: int = defaults.SEARCH_TOKENS,
    ) -> str:
        """The best lines, or with `exact` and `regex` every line."""
        return self._read_back(
            "search",
            lambda: replies.search(self.store, query, path or "/", mode, offset, max_tokens),
        )

    def summarize_transcript(
        self,
        messages: object = None,
        *,
        file: str | Path | None = None,
        session: str | None = None,
        notes: str | None = None,
        max_tokens: int = defaults.SUMMARY_TOKENS,
    ) -> str:
        """Stores a conversation whole, and returns its summary."""
        from ..summarizer.transcripts import summarize_transcript

        replies.check_budget(max_tokens)
        return summarize_transcript(
            self.store,
            messages=messages,
            file=None if file is None else self._permitted(file),
            session=session,
            notes=notes,
            max_tokens=max_tokens,
            writer=self.writer,
        )

    def compact_transcript(
        self,
        messages: object,
        *,
        context_window: int,
        system: object = None,
        session: str | None = None,
        trigger: float = defaults.TRIGGER,
        keep_recent: int = defaults.KEEP_RECENT,
        max_turns: int | None = None,
    ) -> Compacted:
        """Stores a history, and returns it in its own format, small enough to send."""
        from ..summarizer.compaction import compact

        return compact(
            self.store,
            messages,
            context_window=context_window,
            system=system,
            session=session,
            trigger=trigger,
            keep_recent=keep_recent,
            max_turns=max_turns,
            writer=self.writer,
        )

    def original(self, path: str) -> bytes:
        """The very bytes that were stored."""
        return self.store.between_erasures(lambda: self.store.original(self.store.get(path)))

    def messages(self, session: str) -> list[Any]:
        """A transcript's original messages."""
        from ..summarizer.transcripts import export_messages

        return self.store.between_erasures(lambda: export_messages(self.store, session))

    @property
    def writer(self) -> Writer | None:
        """The model that helps with summaries: the one given, else the one in CTXFS_MODEL."""
        from ..summarizer.summary.endpoint import from_environment

        return self._writer or from_environment(os.environ)

    def with_writer(self, writer: Writer) -> Self:
        """The same workspace, with another model."""
        other = copy.copy(self)
        other._writer = writer
        return other

    def _permitted(self, file: str | Path) -> Path:
        return access.permitted(file, self.store.workspace.project, self._allowed)

    def _read_back(self, tool: str, read: Callable[[], str]) -> str:
        reply = self.store.between_erasures(read)
        usage.record(self.store, tool, read_back=tokens.count(reply))
        return reply
