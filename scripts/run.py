"""Runs a command in the checkout's own environment, `.venv`, setting that up first if need be.

    python3 scripts/run.py ctxfs demo
    python3 scripts/run.py pytest

It needs only Python and pip, and prints nothing of its own to standard output, so a host can start
the server through it.
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
ENVIRONMENT = CHECKOUT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")

# The extras that a command needs. `ctxfs` itself needs none.
EXTRAS = {"pytest": "[test]", "ruff": "[dev]", "pyright": "[dev]", "lint-imports": "[dev]"}


def set_up(extras: str) -> None:
    recipe = b"".join((CHECKOUT / f).read_bytes() for f in ("pyproject.toml", "constraints.txt"))
    wanted = hashlib.sha256(recipe + os.fsencode(CHECKOUT)).hexdigest()
    stamp = ENVIRONMENT / f"installed{extras}"
    if stamp.exists() and stamp.read_text() == wanted:
        return
    print(f"Installing ctxfs{extras} in {ENVIRONMENT} ...", file=sys.stderr)
    if not any(PROGRAMS.glob("pip*")):
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    pip = [PROGRAMS / "python", "-m", "pip", "install", "-q", "--disable-pip-version-check"]
    install = [*pip, "-c", "constraints.txt", "-e", f".{extras}"]
    if subprocess.call(install, cwd=CHECKOUT, stdin=subprocess.DEVNULL, stdout=sys.stderr):
        sys.exit("pip could not install ctxfs; its message is above.")
    for done in {stamp, ENVIRONMENT / "installed"}:
        done.write_text(wanted)


def main(arguments: list[str]) -> None:
    if not arguments:
        sys.exit(__doc__)
    set_up(EXTRAS.get(arguments[0], ""))
    command = [str(PROGRAMS / arguments[0]), *arguments[1:]]
    if os.name == "nt":  # which has no true exec
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)


if __name__ == "__main__":
    main(sys.argv[1:])
