"""`ctxfs run`: a command whose output is stored if it is large, and passed on if it is not."""

import os
import shlex
import signal
import subprocess
import sys
import threading
from pathlib import Path
from typing import IO, BinaryIO

import click

from ...storage import content, limits, usage
from ...storage.text import printable
from ...summarizer import offloading, policy
from ..faults import failing_open
from ..proxy import windows
from .options import Place, in_workspace
from .terminal import show

# The shells' exit statuses.
_NOT_RUNNABLE, _NOT_FOUND, _BY_SIGNAL = 126, 127, 128
_CHUNK = 1 << 16
_WINDOWS = sys.platform == "win32"


class _Output:
    """What the command prints, in order, with where each piece belongs. Too much is passed on."""

    def __init__(self) -> None:
        self._pieces: list[tuple[BinaryIO, bytes]] = []
        self._size = 0
        self._turn = threading.Lock()

    def collect(self, source: IO[bytes], target: BinaryIO) -> None:
        while piece := os.read(source.fileno(), _CHUNK):
            with self._turn:
                self._pieces.append((target, piece))
                self._size += len(piece)
                if self._size > limits.FILE_BYTES:
                    self.pass_on()

    def joined(self) -> bytes:
        """Both streams as one, switching only between lines."""
        lines: list[bytes] = []
        unfinished: dict[BinaryIO, list[bytes]] = {}
        for target, piece in self._pieces:
            done, newline, rest = piece.rpartition(b"\n")
            if newline:
                lines += [*unfinished.pop(target, []), done, newline]
            unfinished.setdefault(target, []).append(rest)
        return b"".join([*lines, *(rest for rests in unfinished.values() for rest in rests)])

    def pass_on(self) -> None:
        for target, piece in self._pieces:
            target.write(piece)
            target.flush()
        self._pieces.clear()


@click.command(context_settings={"allow_interspersed_args": False})
@click.argument("command", nargs=-1, required=True)
@click.option("--focus", help="What the preview should show.")
@in_workspace
def run(place: Place, command: tuple[str, ...], focus: str | None) -> None:
    """Run COMMAND. Large output is stored and replaced by its stand-in; the exit status is kept."""
    if sys.stderr.isatty():  # or a command that asks a question would seem to hang
        click.secho("ctxfs run: the output follows when the command ends.", dim=True, err=True)
    output = _Output()
    status = _execute(command, output)
    reply = None
    with failing_open("run", place.home):
        reply = _stand_in(place, command, output.joined(), focus)
    if reply:
        show(reply)
    else:
        output.pass_on()
    sys.exit(status)


def _execute(command: tuple[str, ...], output: _Output) -> int:
    # Where both streams end up in one place, one pipe keeps their exact order.
    together = os.path.sameopenfile(sys.stdout.fileno(), sys.stderr.fileno())
    try:
        child = subprocess.Popen(
            windows.spelled([*command]) if _WINDOWS else command,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT if together else subprocess.PIPE,
        )
    except OSError as error:
        click.echo(printable(f"ctxfs run: {command[0]}: {error.strerror}"), err=True)
        return _NOT_FOUND if isinstance(error, FileNotFoundError) else _NOT_RUNNABLE
    # Outlive the command, so that what it printed before it was stopped is not lost.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda received, _: _forward(child, received))
    streams = ((child.stdout, sys.stdout.buffer), (child.stderr, sys.stderr.buffer))
    readers = [
        threading.Thread(target=output.collect, args=s, daemon=True) for s in streams if s[0]
    ]
    for reader in readers:
        reader.start()
    status = child.wait()
    for reader in readers:
        # What a stopped command left running may hold the pipe open for ever.
        reader.join(1 if status < 0 else None)
    return _BY_SIGNAL - status if status < 0 else status


def _forward(child: "subprocess.Popen[bytes]", number: int) -> None:
    # Windows cannot send Ctrl+C to one process. Its console has sent it to the command already.
    if not (_WINDOWS and number == signal.SIGINT):
        child.send_signal(number)


def _stand_in(place: Place, command: tuple[str, ...], data: bytes, focus: str | None) -> str | None:
    if len(data) <= policy.LARGE_RESULT_TOKENS:
        return None
    printed = content.from_bytes(data)
    if not policy.is_large(printed.text):
        return None
    store, name = place.open().store, Path(command[0]).stem.replace(".", "-")
    stand_in = offloading.offload(
        store, printed, name=f"{name}.log", title=shlex.join(command), focus=focus
    )
    usage.record(store, "run", kept_out=stand_in.saved)
    return stand_in.text


COMMANDS = [run]
