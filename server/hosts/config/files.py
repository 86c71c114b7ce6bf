"""A config file as people save it: with a BOM, CRLF, a mode of its own, or as a link."""

import codecs
import os
import stat
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

from ....storage.errors import CtxfsError
from .. import wording
from . import edits, jsonc, toml

# Configs hold API keys.
_NEW_FILE_MODE = 0o600


@dataclass(frozen=True)
class ConfigFile:
    path: Path
    data: bytes | None
    """None if there is no such file."""

    @property
    def text(self) -> str:
        """Strictly decoded: a replaced byte would be written back, and so be lost."""
        try:
            return (self.data or b"").decode("utf-8-sig")
        except UnicodeDecodeError:
            raise CtxfsError(wording.NOT_UTF8.format(path=self.path)) from None

    def settings(self) -> dict[str, Any]:
        try:
            parsed = self._syntax.parse(self.text)
        except (ValueError, RecursionError) as error:
            raise CtxfsError(wording.UNPARSABLE.format(path=self.path, cause=error)) from None
        if not isinstance(parsed, dict):
            raise CtxfsError(wording.UNPARSABLE.format(path=self.path, cause="it is not an object"))
        return cast(dict[str, Any], parsed)

    def holding(self, settings: dict[str, Any]) -> "ConfigFile":
        """This file with the fewest changes that give it these settings."""
        steps = list(edits.between(self.settings(), settings))
        if not steps:
            return self
        crlf = 0 < self.text.count("\r\n") == self.text.count("\n")
        text = self._syntax.edited(self.text.replace("\r\n", "\n") if crlf else self.text, steps)
        bom = codecs.BOM_UTF8 if (self.data or b"").startswith(codecs.BOM_UTF8) else b""
        new = ConfigFile(self.path, bom + (text.replace("\n", "\r\n") if crlf else text).encode())
        if not new._holds(settings):
            raise CtxfsError(wording.UNEDITABLE.format(path=self.path))
        return new

    def _holds(self, settings: dict[str, Any]) -> bool:
        try:
            return self.settings() == settings
        except CtxfsError:
            return False

    @property
    def _syntax(self):
        return toml if self.path.suffix == ".toml" else jsonc


def read(path: Path) -> bytes | None:
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            raise CtxfsError(wording.CANNOT_READ.format(path=path, cause="Not a regular file"))
        return path.read_bytes()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise CtxfsError(wording.CANNOT_READ.format(path=path, cause=error.strerror)) from None


def write(path: Path, data: bytes | None) -> None:
    """Replaces the file in one step, or deletes it. A link stays a link."""
    target = path.resolve()
    try:
        if data is None:
            target.unlink(missing_ok=True)
        else:
            _replace(target, data)
    except OSError as error:
        raise CtxfsError(wording.CANNOT_WRITE.format(path=path, cause=error.strerror)) from None


def _replace(target: Path, data: bytes) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    mode = stat.S_IMODE(target.stat().st_mode) if target.exists() else _NEW_FILE_MODE
    descriptor, name = tempfile.mkstemp(dir=target.parent, prefix=f".{target.name}.")
    draft = Path(name)
    try:
        with os.fdopen(descriptor, "wb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(descriptor)
        draft.chmod(mode)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
