"""Sessions and their paths. A history that forks from session `plan` is session `plan~2`."""

import re
from pathlib import Path

from ...storage import paths
from ...storage.store import File, Store
from ...storage.text import encodable
from ..formats.values import digest

_LONGEST = 64
# The path is in every pointer and in the shortest reply, so a name that ctxfs makes up is short.
_MADE_UP = 20
_FORK = re.compile(r"~\d{1,6}$")
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$")


def path_of(session: str) -> str:
    """Takes a name, or the path or URI of a transcript. Two names never share a path."""
    name = re.sub(r"^(?:ctxfs://|/)?transcripts/", "", session.strip()).removesuffix(".md")
    stem = _FORK.sub("", name)
    if not stem or paths.slug(stem, _LONGEST) != stem:
        name = made_up(name, digest(name))
    return f"{paths.TRANSCRIPTS}{name}.md"


def session_of(path: str) -> str:
    return path.removeprefix(paths.TRANSCRIPTS).removesuffix(".md")


def made_up(about: str, fingerprint: str) -> str:
    words = paths.slug(encodable(about[:200]).lower(), _MADE_UP + 1)
    whole = words.rpartition("-")[0] if len(words) > _MADE_UP else words
    return f"{whole or words}-{fingerprint[:6]}".lstrip("-")


def of_file(file: Path) -> str:
    """Hosts end a file's name with the session's id, which is also what their hooks send."""
    uuid = _UUID.search(file.stem)
    return uuid[0] if uuid else file.stem


def family(store: Store, path: str) -> list[File]:
    """The transcript at the path, then those that it forked from or that forked from it."""
    root = _root(path)
    forks = [file for file in store.files(f"{root}~*.md") if _root(file.path) == root]
    first = store.find(f"{root}.md")
    return sorted(([first] if first else []) + forks, key=lambda file: (file.path != path, file.id))


def next_fork(store: Store, path: str) -> str:
    """The path itself, if nothing is stored under that name yet."""
    if not (taken := {file.path for file in family(store, path)}):
        return path
    forks = (f"{_root(path)}~{n}.md" for n in range(2, len(taken) + 3))
    return next(fork for fork in forks if fork not in taken)


def are_kin(path: str, other: str) -> bool:
    return _root(path) == _root(other)


def is_fork(path: str) -> bool:
    return f"{_root(path)}.md" != path


def _root(path: str) -> str:
    return _FORK.sub("", path.removesuffix(".md"))
