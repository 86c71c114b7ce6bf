"""The framing: one message a line, moved from one descriptor to another."""

import contextlib
import itertools
import os
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping

from ...storage import limits
from .. import spelling

_BUFFER = 1 << 20


def encode(message: Mapping[str, object]) -> bytes:
    """In ASCII, which also carries a lone surrogate."""
    return spelling.dumps(message, ensure_ascii=True, separators=(",", ":")).encode() + b"\n"


class Outlet:
    """Where lines go. Threads may share it. Once its reader has gone, lines are dropped."""

    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor
        self._turn = threading.Lock()

    def send(self, line: bytes) -> None:
        self.send_pieces([line])

    def send_pieces(self, pieces: Iterable[bytes]) -> None:
        with self._turn:
            for rest in map(memoryview, pieces):
                with contextlib.suppress(OSError):
                    while rest:
                        rest = rest[os.write(self._descriptor, rest) :]


class Pump(threading.Thread):
    """Sends on what `translate` makes of each line. One too long to store streams past it."""

    def __init__(
        self,
        source: int,
        translate: Callable[[bytes], bytes],
        outlet: Outlet,
        longest: int = limits.FILE_BYTES,
        afterwards: Callable[[], None] = lambda: None,
    ) -> None:
        super().__init__(daemon=True)
        self._source = open(source, "rb", _BUFFER, closefd=False)  # noqa: SIM115
        self._translate, self._outlet, self._longest = translate, outlet, longest
        self._afterwards = afterwards
        self._is_busy = False
        self._moved = 0

    def run(self) -> None:
        while line := self._read():
            self._is_busy = True
            if len(line) == self._longest and not line.endswith(b"\n"):
                self._outlet.send_pieces(itertools.chain([line], self._rest_of_line()))
            else:
                self._outlet.send(self._translate(line))
                self._afterwards()
            self._moved += 1
            self._is_busy = False

    def has_settled(self, seconds: float) -> bool:
        """Waits, and tells whether the source has ended or had nothing in all that time."""
        moved = self._moved
        self.join(seconds)
        return not self.is_alive() or (not self._is_busy and moved == self._moved)

    def _rest_of_line(self) -> Iterator[bytes]:
        while piece := self._read():
            yield piece
            if piece.endswith(b"\n"):
                return

    def _read(self) -> bytes:
        try:
            return self._source.readline(self._longest)
        except OSError:  # Node's pipes are sockets, which may end with a reset
            return b""
