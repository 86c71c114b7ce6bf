"""What every host's hooks do. Nothing heavy is imported until there is something to store."""

from __future__ import annotations

from .. import results
from . import wording

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pathlib import Path

    from ...storage.store import Store
    from ...summarizer.offloading import Frame

# Under Codex's cut of added context (2,500 tokens) and Claude Code's (10,000 characters).
SUMMARY_TOKENS = 1500


class Core:
    """For one event. Close it once the host has its answer."""

    def __init__(self, home: str | None, workspace: str | None, project: str | None) -> None:
        self._home, self._workspace, self._project = home, workspace, project
        self._stand_ins = results.StandIns()
        self._open_store: Store | None = None

    def move_to(self, project: str | None) -> None:
        """The host's project, unless the command line named one."""
        self._project = self._project or project

    def count_savings(self) -> None:
        self._stand_ins.count_savings()

    def close(self) -> None:
        if self._open_store:
            self._open_store.close()

    def stand_in(
        self, text: str, tool: str, arguments: object, *, cut: bool = False, frame: Frame = str
    ) -> str | None:
        """None lets the result pass. `cut` says that the host has dropped part of it.

        The stand-in leaves room for its `frame`, but comes without it.
        """
        ending = wording.CUT_BY_HOST if cut else ""
        return self._stand_ins.make(text, tool, arguments, self._store, ending, frame)

    def command_stand_in(
        self, output: str, tool: str, arguments: object, *, cut: bool, code: object
    ) -> str | None:
        """For a host in which it also takes the place of the line that gives the exit code."""

        def frame(text: str) -> str:
            return text if code is None else f"{text}\n{wording.EXIT_CODE.format(code=code)}"

        text = self.stand_in(output, tool, arguments, cut=cut, frame=frame)
        return text and frame(text)

    def record(self, session: str, transcript: str | None) -> None:
        from ...summarizer.transcripts import record_file

        if file := _written(transcript):
            record_file(self._store(), file, session)

    def summary(self, session: str, transcript: str | None, messages: object = None) -> str | None:
        """What to put back after a compaction, once the transcript or messages are recorded."""
        return _summary(self._store(), session, _written(transcript), messages)

    def lasting_summary(self, session: str, transcript: str | None, occasion: str) -> str | None:
        """The same words for as long as `occasion` is the same, so that prompt caches hold."""
        import hashlib

        from ...summarizer.transcripts import path_of

        name = "restored " + hashlib.sha256(occasion.encode(errors="replace")).hexdigest()
        store = self._store()
        file = store.find(path_of(session))
        if file and (summary := store.memo(file, name)):
            return summary
        if summary := _summary(store, session, _written(transcript)):
            store.set_memo(store.get(path_of(session)), name, summary)
        return summary

    def _store(self) -> Store:
        from ...storage import workspace
        from ...storage.store import Store

        if not self._open_store:
            self._open_store = Store(workspace.resolve(self._workspace, self._project, self._home))
        return self._open_store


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
