"""The server's life. It ends with the host or the proxy, and its children end with it."""

import contextlib
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable

from .lines import Pump

# Once the host has hung up, the server may finish what it was asked, and then exit by itself.
_SECONDS_TO_ANSWER = 10
_SECONDS_TO_EXIT = 2
# From SIGTERM to SIGKILL. Hosts wait two seconds before they do the same to the proxy.
_SECONDS_TO_DIE = 1
_SECONDS_BETWEEN_LOOKS = 0.05
_SECONDS_OF_SILENCE = 0.5

# A proxy that is killed cannot clean up, but its end closes this shell's input. The shell leads the
# process group that the server joins, so the group's number cannot pass to a stranger meanwhile.
_WARDEN = (
    "trap '' HUP INT TERM; read -r _; "
    f"kill -s TERM 0; command -p sleep {_SECONDS_TO_DIE}; kill -s KILL 0"
)


class Server:
    """It shares the proxy's environment, folder and standard error."""

    def __init__(self, command: list[str]) -> None:
        self._host = os.getppid()
        self._signalled = False
        self._exited = threading.Event()
        reads, self.input = os.pipe()
        self.output, writes = os.pipe()
        if sys.platform == "win32":
            from . import windows

            windows.bind_children()
            self._process = subprocess.Popen(windows.spelled(command), stdin=reads, stdout=writes)
        else:
            self._warden = subprocess.Popen(
                ["/bin/sh", "-c", _WARDEN],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                process_group=0,
            )
            self._process = subprocess.Popen(
                command, stdin=reads, stdout=writes, process_group=self._warden.pid
            )
            for number in (signal.SIGHUP, signal.SIGINT, signal.SIGTERM):
                if signal.getsignal(number) != signal.SIG_IGN:
                    signal.signal(number, self._pass_on)
        os.close(reads)
        os.close(writes)

    def attend(self, requests: Pump, replies: Pump, is_awaited: Callable[[], bool]) -> int:
        """Relays until either side is done, and ends as the server did."""
        requests.start()
        replies.start()
        threading.Thread(target=self._hang_up_after, args=(requests,), daemon=True).start()
        threading.Thread(target=self._reap, daemon=True).start()

        def has_host() -> bool:
            return os.getppid() == self._host

        self._run_while(lambda: has_host() and requests.is_alive() and replies.is_alive())
        self._run_while(
            lambda: has_host() and replies.is_alive() and is_awaited(), _SECONDS_TO_ANSWER
        )
        self._run_while(lambda: True, _SECONDS_TO_EXIT)
        self._stop()
        # A daemon that the server started may hold its output open for good.
        while not replies.has_settled(_SECONDS_OF_SILENCE) and not self._signalled:
            pass
        return _mirrored(self._process.wait())

    def _run_while(self, holds: Callable[[], bool], seconds: float = float("inf")) -> None:
        deadline = time.monotonic() + seconds
        while holds() and not self._signalled and time.monotonic() < deadline:
            if self._exited.wait(_SECONDS_BETWEEN_LOOKS):
                return

    def _stop(self) -> None:
        if not self._signalled:
            self._signal(signal.SIGTERM)
        deadline = time.monotonic() + _SECONDS_TO_DIE
        if not self._exited.wait(_SECONDS_TO_DIE):
            self._process.kill()
        if sys.platform != "win32":
            # Without the warden, the group is empty as soon as the server's children have gone.
            self._warden.kill()
            self._warden.wait()
            while (remains := self._signal(0)) and time.monotonic() < deadline:
                time.sleep(_SECONDS_BETWEEN_LOOKS)
            if remains:
                self._signal(signal.SIGKILL)

    def _pass_on(self, number: int, _: object) -> None:
        self._signalled = True
        self._signal(number)

    def _signal(self, number: int) -> bool:
        """Whether any process of the group was there to get it."""
        if sys.platform != "win32":
            with contextlib.suppress(OSError):
                os.killpg(self._warden.pid, number)
                return True
        return False

    def _hang_up_after(self, requests: Pump) -> None:
        requests.join()
        os.close(self.input)

    def _reap(self) -> None:
        self._process.wait()
        self._exited.set()


def _mirrored(status: int) -> int:
    """A server that a signal ended is followed by the proxy, so that the host sees the same."""
    if status < 0:
        with contextlib.suppress(OSError):  # SIGKILL has no handler to reset
            signal.signal(-status, signal.SIG_DFL)
        os.kill(os.getpid(), -status)
    return status
