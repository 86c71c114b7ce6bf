"""A full disk and a read-only one, as a small file system that only these tests can see."""

import dataclasses
import random
import shutil
import subprocess
import sys
from subprocess import PIPE

import pytest

pytestmark = pytest.mark.sqlite

LOG = b"".join(b"step %d: compiled module_%d\n" % (n, n) for n in range(2000))


@pytest.fixture
def disk(command, home, project):
    """The command, where the data folder is a disk of 32 MB."""
    if not (shutil.which("unshare") and shutil.which("nsenter")):
        pytest.skip("needs Linux's mount namespaces")
    home.mkdir()
    script = 'mount -t tmpfs -o size=32m small "$0" && echo && cat'
    line = ["unshare", "-rm", "sh", "-c", script, home]
    with subprocess.Popen(line, stdin=PIPE, stdout=PIPE) as holder:
        if not holder.stdout.readline():
            pytest.skip("may not make a mount namespace")
        enter = ("nsenter", f"-t{holder.pid}", "-U", "-m", "--preserve-credentials", "-w")
        yield dataclasses.replace(command, prefix=enter)


def shell(disk, script):
    subprocess.run([*disk.prefix, "sh", "-c", script], capture_output=True, check=True)


@pytest.mark.parametrize(
    ("spoil", "mend", "cause"),
    [
        ('cat /dev/zero > "$CTXFS_HOME/x"; true', 'rm "$CTXFS_HOME/x"', b"is full"),
        (
            'mount -o remount,bind,ro "$CTXFS_HOME"',
            'mount -o remount,bind,rw "$CTXFS_HOME"',
            b"read-only",
        ),
    ],
    ids=["full", "read-only"],
)
def test_the_cause_is_named_the_original_passes_and_nothing_is_lost(
    disk, project, shell_event, spoil, mend, cause
):
    (project / "note.txt").write_bytes(b"kept")
    (project / "build.log").write_bytes(LOG)
    disk("offload", "note.txt", "--path", "/note.txt")
    shell(disk, spoil)
    refused = disk("offload", "build.log")
    assert (refused.returncode, refused.stdout, cause in refused.stderr) == (1, b"", True)
    piped = disk("offload", stdin=LOG)
    assert (piped.returncode, piped.stdout, cause in piped.stderr) == (0, LOG, True)
    ran = disk(
        "run", "--", sys.executable, "-c", "print(open('build.log').read(), end=''); exit(3)"
    )
    assert (ran.returncode, ran.stdout) == (3, LOG)
    hooked = disk("hook", "claude-code", stdin=shell_event(LOG.decode()))
    assert (hooked.returncode, hooked.stdout) == (0, b"")
    shell(disk, mend)
    assert disk("cat", "/note.txt").stdout == b"kept"


def test_erasing_on_a_nearly_full_disk_says_what_is_left_and_prune_finishes_it(disk, home):
    fill = (
        "import random; from ctxfs.server.api import Ctxfs; from ctxfs.storage.content import *\n"
        "for path in ('/a', '/b'):\n"
        "    Ctxfs().store.write(path, Content(random.Random(path).randbytes(2**20).hex()))"
    )
    subprocess.run([*disk.prefix, sys.executable, "-c", fill], check=True)
    shell(disk, 'cd "$CTXFS_HOME"; cat /dev/zero > x; truncate -s -1M x')
    assert b"deleted, but their text is still inside" in disk("rm", "/a").stderr
    shell(disk, 'rm "$CTXFS_HOME/x"')
    assert disk("prune").returncode == 0
    for path, status in (("/a", 1), ("/b", 0)):
        search = ["grep", "-rqF", random.Random(path).randbytes(2**20).hex()[:40], home]
        assert subprocess.run([*disk.prefix, *search]).returncode == status
