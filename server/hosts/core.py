"""What every host's hooks do. Nothing heavy is imported until there is something to store."""

from __future__ import annotations

from contextlib import ExitStack, closing

from .. import results
from . import wording

TYPE_CHECKING = False
if TYPE_CHECKING:
    from contextlib import AbstractContextManager
    from pathlib import Path

    from ...storage.store import Store

# Under Codex's cut of added context (2,500 tokens) and Claude Code's (10,000 characters).
SUMMARY_TOKENS = 1500


class Core:
    def __init__(self, home: str | None, workspace: str | None, project: str | None) -> None:
        self._home, self._workspace, self._project = home, workspace, project

    def within(self, project: str | None) -> Core:
        """The same, in the host's project unless the command line named one."""
        return Core(self._home, self._workspace, self._project or project)

    def stand_in(self, text: str, tool: str, arguments: object, *, cut: bool = False) -> str | None:
        """None lets the result pass. `cut` says that the host has dropped part of it."""
        ending = wording.CUT_BY_HOST if cut else ""
        with ExitStack() as opened:
            return results.stand_in_for(
                text, tool, arguments, lambda: opened.enter_context(self._store()), ending
            )

    def record(self, session: str, transcript: str | None) -> None:
        from ...summarizer.transcripts import record_file

        if file := _written(transcript):
            with self._store() as store:
                record_file(store, file, session)

    def summary(self, session: str, transcript: str | None, messages: object = None) -> str | None:
        """What to put back after a compaction, once the transcript or messages are recorded."""
        with self._store() as store:
            return _summary(store, session, _written(transcript), messages)

    def lasting_summary(self, session: str, transcript: str | None, occasion: str) -> str | None:
        """The same words for as long as `occasion` is the same, so that prompt caches hold."""
        import hashlib

        from ...summarizer.transcripts import path_of

        name = "restored " + hashlib.sha256(occasion.encode(errors="replace")).hexdigest()
        with self._store() as store:
            file = store.find(path_of(session))
            if file and (summary := store.memo(file, name)):
                return summary
            if summary := _summary(store, session, _written(transcript)):
                store.set_memo(store.get(path_of(session)), name, summary)
            return summary

    def _store(self) -> AbstractContextManager[Store]:
        from ...storage import workspace
        from ...storage.store import Store

        return closing(Store(workspace.resolve(self._workspace, self._project, self._home)))


def full_copy(path: str | None) -> str | None:
    """The text of the file in which a host kept the whole of a result that it cut."""
    if not path:
        return None
    from pathlib import Path

    from ...storage import limits, text
    from ..credentials import is_credential

    file = Path(path).resolve()
    if not file.is_file() or is_credential(file) or file.stat().st_size > limits.FILE_BYTES:
        return None
    return text.decode(file.read_bytes())


def _summary(store: Store, session: str, file: Path | None, messages: object = None) -> str | None:
    from ...summarizer.transcripts import path_of, summarize_transcript

    if not (file or messages or store.find(path_of(session))):
        return None
    summary = summarize_transcript(
        store, messages=messages, file=file, session=session, max_tokens=SUMMARY_TOKENS
    )
    return wording.AFTER_COMPACTION.format(summary=summary)


def _written(transcript: str | None) -> Path | None:
    """A host may name no transcript, or one that it has not created. Reading refuses a FIFO."""
    from pathlib import Path

    return Path(transcript) if transcript and Path(transcript).exists() else None
