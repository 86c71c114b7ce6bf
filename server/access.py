"""Which files on disk a model may have ctxfs read.

Only regular files, after links are resolved, under the project or an allowed folder, or this
project's own host transcripts. Never credentials: a host's rules against reading them do not
reach into an MCP server.
"""

import hashlib
import itertools
import json
import os
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from urllib.parse import urlsplit

from ..storage import limits
from ..storage.errors import TooLargeError
from . import wording
from .credentials import is_credential

ROOTS_SECONDS = 5
"""How long a client may take to list its roots."""

_PRIVATE_KEY = re.compile(rb'\A\W*BEGIN [A-Z ]*PRIVATE KEY|"private_key": *"-----BEGIN')
_OPENING_BYTES = 4096
_TRANSCRIPT_OPENING_BYTES = 1 << 20
_PROJECT_FIELD = re.compile(rb'"(?:cwd|projectHash)": ?("(?:[^"\\]|\\.)*")')
_MOST_FOLDERS_WALKED = 5000


def permitted(file: str | Path, project: Path | None, allowed: Sequence[Path]) -> Path:
    """The real path of a file that may be read. A relative one is looked for in each folder."""
    roots = [*([project] if project else []), *allowed]
    try:
        named = _as_path(str(file))
        found = named if named.is_absolute() else _locate(named, roots, allowed)
        real = Path(os.path.realpath(found))
        inside = any(real.is_relative_to(root) for root in roots)
        if not inside and not (project and _is_own_transcript(real, project)):
            raise wording.OutsideError(str(file), roots)
        if not real.exists():
            raise wording.NoSuchFileError(str(file), roots)
        if not real.is_file():
            raise wording.NotRegularError(str(file))
        if (
            is_credential(found)
            or is_credential(real)
            or _PRIVATE_KEY.search(_opening(real, _OPENING_BYTES))
        ):
            raise wording.CredentialError(str(file))
    except (OSError, ValueError, RuntimeError) as error:
        raise wording.UnreadableError(str(file), getattr(error, "strerror", "bad name")) from error
    return real


def read(path: Path) -> bytes:
    """A file's bytes. Past the limit it is refused by its size; a pipe, on reaching it."""
    try:
        if path.stat().st_size <= limits.FILE_BYTES:
            data = path.read_bytes() if path.is_file() else _opening(path, limits.FILE_BYTES + 1)
            if len(data) <= limits.FILE_BYTES:
                return data
    except OSError as error:
        raise wording.UnreadableError(str(path), str(error.strerror)) from error
    raise TooLargeError(path.name, limits.FILE_BYTES)


def root_folders(uris: Iterable[str]) -> list[Path]:
    """The folders among a client's roots. The server and the proxy must agree on them."""
    return [_as_path(uri) for uri in uris if uri.startswith("file://")]


def _as_path(file: str) -> Path:
    if file.startswith("file://"):
        from urllib.request import url2pathname

        file = url2pathname(urlsplit(file).path)
    return Path(file).expanduser()


def _locate(relative: Path, roots: Sequence[Path], allowed: Sequence[Path]) -> Path:
    if not roots:
        raise wording.OutsideError(str(relative), roots)
    if direct := next((r / relative for r in roots if os.path.lexists(r / relative)), None):
        return direct
    # A chat user knows a file's name, and not which subfolder it is in.
    found = list(_named(relative.name, allowed or roots)) if len(relative.parts) == 1 else []
    if len(found) > 1:
        raise wording.AmbiguousFileError(relative.name, found)
    return found[0] if found else roots[0] / relative


def _named(name: str, roots: Sequence[Path]) -> Iterator[Path]:
    def comparable(text: str) -> str:
        return unicodedata.normalize("NFC", text).casefold()

    for root in roots:
        for folder, subfolders, files in itertools.islice(os.walk(root), _MOST_FOLDERS_WALKED):
            subfolders[:] = sorted(f for f in subfolders if f[0] != "." and f != "node_modules")
            yield from (Path(folder, f) for f in files if comparable(f) == comparable(name))


def _is_own_transcript(path: Path, project: Path) -> bool:
    """Whether it is where a host keeps transcripts, and names this project as its own."""
    home = Path.home()
    folders = (
        Path(os.environ.get("CLAUDE_CONFIG_DIR") or home / ".claude", "projects"),
        Path(os.environ.get("CODEX_HOME") or home / ".codex", "sessions"),
        Path(os.environ.get("GEMINI_CLI_HOME") or home, ".gemini", "tmp"),
    )
    if not (any(path.is_relative_to(folder.resolve()) for folder in folders) and path.is_file()):
        return False
    field = _PROJECT_FIELD.search(_opening(path, _TRANSCRIPT_OPENING_BYTES))
    owner: str = json.loads(field[1]) if field else ""
    if Path(owner).is_absolute():
        return Path(owner).resolve().is_relative_to(project)
    return owner == hashlib.sha256(os.fsencode(project)).hexdigest()


def _opening(path: Path, size: int) -> bytes:
    with path.open("rb") as file:
        return file.read(size)
