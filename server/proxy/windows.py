"""Starting a server on Windows, where `npx` is a batch file and there are no process groups."""

import errno
import os
import re
import shutil
import sys

from . import wording

# cmd.exe expands %NAME% even in quotes. An empty slice of %cd% after each % breaks up the name.
_PERCENT = "%%cd:~,%"


def spelled(command: list[str]) -> list[str] | str:
    """What to give `Popen`, which by itself finds only programs that end in .exe."""
    words = [shutil.which(command[0]) or command[0], *command[1:]]
    return batch_line(words) if words[0].lower().endswith((".cmd", ".bat")) else words


def batch_line(words: list[str]) -> str:
    """cmd.exe reads a batch file's arguments, so the `&` of a URL would start another command."""
    if any(re.search(r"[\r\n]", word) for word in words):
        raise OSError(errno.EINVAL, wording.LINE_BREAK)
    shell = os.environ.get("COMSPEC", "cmd.exe")
    return f'"{shell}" /d /e:on /v:off /s /c "{" ".join(map(_quoted, words))}"'


def _quoted(word: str) -> str:
    if re.fullmatch(r"[\w@+./:\\-]+", word):
        return word
    # Backslashes are special only before a quote, which includes the closing one.
    word = re.sub(r'(\\+)("|\Z)?', lambda run: run[0] if run[2] is None else run[1] + run[0], word)
    return '"' + word.replace('"', '""').replace("%", _PERCENT) + '"'


if sys.platform == "win32":

    def bind_children() -> None:
        """Joins a job that kills all its processes once this one ends, however it ends."""
        import win32api
        import win32job

        job = win32job.CreateJobObject(None, "")
        kind = win32job.JobObjectExtendedLimitInformation
        limits = win32job.QueryInformationJobObject(job, kind)
        limits["BasicLimitInformation"]["LimitFlags"] |= (
            win32job.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | win32job.JOB_OBJECT_LIMIT_BREAKAWAY_OK
        )
        win32job.SetInformationJobObject(job, kind, limits)
        win32job.AssignProcessToJobObject(job, win32api.GetCurrentProcess())
        job.Detach()  # closing the handle any earlier would kill this process too
