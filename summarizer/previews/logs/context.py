"""The lines around a failure that explain it, and how much each is worth."""

from collections.abc import Iterator

from .lines import Lines
from .roles import Role, role_of

_REACH = 60  # lines; enough to get through a framework's part of a stack trace
_WORTHLESS = 0.05
_LINE = 60  # characters. Worth fades with the text passed, so a run of short lines comes whole.
_FRAME_FADE = 0.85  # a trace is one thought, in whichever direction it is read
_LIBRARY_WORTH = 0.35
_BLANK_FADE = 0.95
_NEW_SUBJECT_FADE = 0.3
_NEW_SUBJECTS = (Role.PASSED, Role.WARNING)


class Context:
    """Judges each line once, since the surroundings of failures overlap."""

    def __init__(self, lines: Lines) -> None:
        self._lines = lines
        self._judged: dict[int, tuple[str, Role]] = {}

    def text(self, number: int) -> str:
        return self._judge(number)[0]

    def role(self, number: int) -> Role:
        text, role = self._judge(number)
        # Python quotes the source under each frame.
        if number > 1 and role is not Role.NOISE and text.startswith("    "):
            above, role_above = self._judge(number - 1)
            if above.startswith('  File "'):
                return role_above
        return role

    def around(
        self, number: int, worth: float, direction: int, fade: float
    ) -> Iterator[tuple[int, float]]:
        """Lines after (direction 1) or before (-1), each worth less, within the same command."""
        for near in range(number + direction, number + direction * _REACH, direction):
            if not 1 <= near <= self._lines.total or worth < _WORTHLESS:
                return
            role = self.role(near)
            if role in (Role.STEP, Role.EXIT):
                return
            if role is Role.NOISE:
                worth *= _BLANK_FADE
            elif role is Role.LIBRARY_FRAME:
                yield near, worth * _LIBRARY_WORTH
            elif role is Role.ROUTINE:
                worth *= _NEW_SUBJECT_FADE
            else:
                worth *= _NEW_SUBJECT_FADE if role in _NEW_SUBJECTS else 1
                rate = max(fade, _FRAME_FADE) if role is Role.FRAME else fade
                yield near, worth * rate
                worth *= rate ** (0.5 + min(len(self.text(near).strip()) / _LINE, 3) / 2)

    def _judge(self, number: int) -> tuple[str, Role]:
        if number not in self._judged:
            text = self._lines[number]
            self._judged[number] = text, role_of(text)
        return self._judged[number]
