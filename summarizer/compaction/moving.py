"""What takes the place of a text that leaves the window."""

import functools
import re
from collections.abc import Mapping, Sequence

from ...storage import paths, tokens
from ...storage.content import from_text
from ...storage.store import File, Store
from .. import policy
from ..formats.values import dump
from ..messages import Entry
from ..offloading import offload
from ..transcripts import journal, recording
from . import wording
from .plan import Edits, Plan
from .rewriting import Piece, pieces
from .window import Row

_POINTER = re.compile(
    re.escape(wording.POINTER_START) + r"[a-z ]{1,40} to /(?:inputs|transcripts)/"
)
_TO_LINES = re.compile(
    rf"^({re.escape(wording.POINTER_START)}[a-z ]{{1,40}} to )"
    r"(/transcripts/[\w.~-]{1,100}\.md), lines \d+-\d+\]$",
    re.MULTILINE,
)


def stand_ins(store: Store, rows: Sequence[Row], plan: Plan) -> Edits:
    """For the large results that the plan has not judged yet. One that passes gets no edit."""
    calls: dict[str, Entry] = {}
    edits: Edits = {}
    for row in rows:
        calls.update((e.call_id, e) for e in row.message.entries if e.kind == "call")
        if row.turn is None or str(row.turn) in plan.edits:
            continue
        for piece in pieces(row.message):
            if piece.entry.kind == "result" and policy.may_be_large(piece.text):
                call = calls.get(piece.entry.call_id, piece.entry)
                judged = edits.setdefault(str(row.turn), {})
                if text := policy.stand_in_for(store, piece.text, call.tool, call.arguments):
                    judged[piece.name] = ("stand-ins", text)
    return edits


def dead_pointers(store: Store, transcript: File, rows: Sequence[Row], plan: Plan) -> Edits:
    """For pointers that were not made in this workspace, where their lines hold other text."""

    @functools.cache
    def shortened_in(path: str) -> Mapping[str, str]:
        return recording.aliases_of(store, file) if (file := store.find(path)) else {}

    edits: Edits = {}
    for row in rows:
        if row.turn is None or row.turn < plan.cut:
            continue
        for piece in pieces(row.message):
            found = wording.POINTER_START in piece.text and _TO_LINES.search(piece.text)
            if not found or piece.name in plan.edits.get(str(row.turn), {}):
                continue
            key = journal.key_of(row.message.entries)
            if not any(key in shortened_in(path) for path in (transcript.path, found[2])):
                text = _TO_LINES.sub(rf"\1{wording.LOST}]", piece.text)
                edits.setdefault(str(row.turn), {})[piece.name] = ("missing", text)
    return edits


def copies_pointer(arguments: Mapping[str, object]) -> bool:
    """Whether a model has sent a pointer on, as if it were the text that it points to."""
    return bool(_POINTER.search(dump(arguments)))


class Pointers:
    """A result is in the transcript already. An argument gets a file, to be copied back exactly."""

    def __init__(self, store: Store, transcript: File) -> None:
        self._store, self._transcript = store, transcript

    def whole(self, turn: int, piece: Piece) -> str:
        if piece.entry.kind != "call":
            return self._lines(turn, piece, wording.result(piece.entry.failed))
        moved = offload(
            self._store, from_text(piece.text), name=piece.entry.tool, folder=paths.INPUTS
        )
        return wording.argument_pointer(moved.file.path)

    def middle(self, turn: int, piece: Piece, kept: int) -> str:
        """Keeps about `kept` tokens at the two ends, where a request or a verdict usually is."""
        start = tokens.clip(piece.text, kept // 2)
        end = piece.text[len(piece.text) - len(start) :]
        while not tokens.fits(end, kept // 2):
            end = end[len(end) // 4 + 1 :]
        return f"{start}\n{self._lines(turn, piece, wording.MIDDLE)}\n{end}".strip()

    def _lines(self, turn: int, piece: Piece, what: str) -> str:
        places = self._turns[turn].entries
        place = next((p for p in places if p.number == piece.index), places[-1])
        return wording.text_pointer(what, self._transcript.path, place.header + 1, place.last)

    @functools.cached_property
    def _turns(self) -> list[journal.Stored]:
        return journal.by_turn(journal.load(self._store, self._transcript))
