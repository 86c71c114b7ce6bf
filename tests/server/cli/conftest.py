import subprocess
import sys

import pytest


@pytest.fixture
def ctxfs():
    """Runs the real command."""

    def run(*words, stdin=b"", status=0, **options):
        command = [sys.executable, "-m", "ctxfs.server.cli", *map(str, words)]
        done = subprocess.run(command, input=stdin, capture_output=True, timeout=120, **options)
        assert done.returncode == status, done.stderr.decode()
        return done

    return run
