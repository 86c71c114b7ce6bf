"""The steps of compaction, cheapest first. Each takes a plan and returns one for a smaller window.

There is no loop: every step runs at most once, and none changes what it has already changed.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from ...storage.store import File, Store
from ..messages import Message
from ..summary import Writer
from ..transcripts.summaries import summary_of
from . import placing, sizes, window
from .moving import Pointers, dead_pointers, stand_ins
from .plan import Edits, Place, Plan, Step
from .rewriting import Piece, pieces
from .settings import Budget, Settings
from .window import Row

_POINTER_TOKENS = 35
# A smaller text saves too little to be worth the chance that it must be read back.
_FEWEST_MOVED_TOKENS = 120


@dataclass(frozen=True)
class _Movable:
    turn: int
    piece: Piece
    size: int

    @property
    def of_tool(self) -> bool:
        return self.piece.entry.kind in ("call", "result")


@dataclass(frozen=True)
class Ladder:
    store: Store
    transcript: File
    keys: Sequence[str]
    """Of the transcript's turns."""
    rows: Sequence[Row]
    settings: Settings
    budget: Budget
    place: Place
    like: Message
    """Messages that compaction adds are written in the format of this one."""
    writer: Writer | None

    def climb(self, plan: Plan) -> Plan:
        plan = plan.editing(stand_ins(self.store, self._kept(plan), plan))
        plan = plan.editing(dead_pointers(self.store, self.transcript, self.rows, plan))
        turns = [row.turn for row in self._kept(plan) if row.turn is not None]
        too_many = len(turns) > (self.settings.max_turns or len(turns))
        if not turns or not (too_many or self.size(plan) > self.budget.limit):
            return plan
        starts = window.starts(self._kept(plan)) or turns[:1]
        first_recent = turns[-self.settings.kept_turns :][0]
        recent = max((turn for turn in starts if turn <= first_recent), default=turns[0])
        pointers = Pointers(self.store, self.transcript)
        older = [m for m in self._movable(plan) if m.of_tool and m.turn < recent]
        pointed_size = self.size(plan) - sum(m.size - _POINTER_TOKENS for m in older)
        summarised = plan
        if recent > turns[0] and (too_many or pointed_size > self.budget.target):
            summarised = self.cutting(plan, recent)
        if summarised is not plan and (too_many or self.size(summarised) < pointed_size):
            plan = summarised
        else:
            plan = plan.editing(_pointed(older, pointers, "pointers"))
        return self._within_recent(plan, starts, pointers)

    def cutting(self, plan: Plan, cut: int) -> Plan:
        summary = summary_of(self.store, self.transcript, self.budget.summary, self.writer, cut)
        return plan.cutting(cut, summary, self.place)

    def shown(self, plan: Plan) -> tuple[list[Message], list[Row]]:
        """What is sent: the opening, and the kept rows."""
        prompts, kept = window.split(self.rows, plan)
        return placing.opening(prompts, plan, self.transcript.path, self.keys, self.like), kept

    def size(self, plan: Plan) -> int:
        opening, kept = self.shown(plan)
        return sum(map(sizes.of_message, opening)) + window.size(kept)

    def _within_recent(self, plan: Plan, starts: Sequence[int], pointers: Pointers) -> Plan:
        """Even the recent messages are too large. What the model has not answered yet goes last."""
        if self.size(plan) > self.budget.crowded:
            answered = [m for m in self._movable(plan) if m.of_tool and m.turn < starts[-1]]
            enough = _enough(answered, self.size(plan) - self.budget.target, _POINTER_TOKENS)
            plan = plan.editing(_pointed(enough, pointers, "recent"))
        if self.size(plan) > self.budget.limit:
            plan = plan.editing(self._clipped(plan, pointers))
        if self.size(plan) > self.budget.limit and starts[-1] > plan.cut:
            plan = min(plan, self.cutting(plan, self._later_cut(plan, starts)), key=self.size)
        return plan

    def _clipped(self, plan: Plan, pointers: Pointers) -> Edits:
        left = self.budget.clipped + _POINTER_TOKENS
        large = [m for m in self._movable(plan) if m.size > left + _FEWEST_MOVED_TOKENS]
        large.sort(key=lambda m: (m.piece.entry.kind == "user", -m.size))
        others = [m for m in large if m.piece.entry.kind != "user"]
        if self.size(plan) - sum(m.size - left for m in others) <= self.settings.context_window:
            large = others
        edits: Edits = {}
        for m in _enough(large, self.size(plan) - self.budget.crowded, left):
            if m.piece.entry.kind == "call":  # half an argument would look like content
                text = pointers.whole(m.turn, m.piece)
            else:
                text = pointers.middle(m.turn, m.piece, self.budget.clipped)
            edits.setdefault(str(m.turn), {})[m.piece.name] = ("recent", text)
        return edits

    def _later_cut(self, plan: Plan, starts: Sequence[int]) -> int:
        """The earliest cut that leaves the window uncrowded, or else the last there is."""
        excess = self.size(plan) - self.budget.crowded
        excess += 0 if plan.cut else self.budget.summary + 2 * _POINTER_TOKENS
        possible = set(starts)
        for row in self._kept(plan):
            if excess <= 0 and row.turn is not None and row.turn in possible:
                return row.turn
            excess -= 0 if row.is_prompt else sizes.of_message(row.message)
        return starts[-1]

    def _kept(self, plan: Plan) -> list[Row]:
        return window.split(self.rows, plan)[1]

    def _movable(self, plan: Plan) -> list[_Movable]:
        return [
            _Movable(row.turn, piece, size)
            for row in self._kept(plan)
            if row.turn is not None
            for piece in pieces(row.message)
            if (size := sizes.of_text(piece.text)) >= _FEWEST_MOVED_TOKENS
        ]


def _enough(movable: Sequence[_Movable], excess: int, left: int) -> list[_Movable]:
    """The first ones that together save `excess` tokens, if `left` tokens stay of each."""
    chosen: list[_Movable] = []
    for each in movable:
        if excess <= 0:
            break
        chosen.append(each)
        excess -= each.size - left
    return chosen


def _pointed(movable: Sequence[_Movable], pointers: Pointers, step: Step) -> Edits:
    edits: Edits = {}
    for m in movable:
        edits.setdefault(str(m.turn), {})[m.piece.name] = (step, pointers.whole(m.turn, m.piece))
    return edits
