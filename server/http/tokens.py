"""Bearer tokens. They live beside the workspaces, so every replica sees a revocation at once."""

import hashlib
import secrets
import time
from dataclasses import astuple, dataclass
from pathlib import Path

from ...storage import database
from ...storage.errors import StoreError
from ...storage.text import one_line
from . import wording

_PREFIX = "ctxfs_"  # lets a secret scanner know one
_LABEL_WIDTH = 80
_COLUMNS = "id, workspace, label, created"
_TABLE = """CREATE TABLE tokens (
    id TEXT NOT NULL UNIQUE,
    workspace TEXT NOT NULL,
    label TEXT NOT NULL,
    created DOUBLE PRECISION NOT NULL,
    hash BLOB PRIMARY KEY)"""


@dataclass(frozen=True)
class Token:
    id: str
    """Names it in lists and logs, and opens nothing."""
    workspace: str
    label: str
    created: float


class Tokens:
    def __init__(self, home: Path) -> None:
        try:
            home.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise StoreError(home, error.strerror) from error
        self._database = database.connect(home / "tokens.db", "ctxfs")
        with self._database.writing():
            if not self._database.has_table("tokens"):
                self._database.prepare()
                self._database.run(_TABLE)

    def close(self) -> None:
        self._database.close()

    def create(self, workspace: str, label: str = "") -> tuple[Token, str]:
        """The token, and its secret, which is kept nowhere."""
        token = Token(secrets.token_hex(6), workspace, one_line(label, _LABEL_WIDTH), time.time())
        secret = _PREFIX + secrets.token_urlsafe(32)
        with self._database.writing():
            self._database.run(
                "INSERT INTO tokens VALUES (?, ?, ?, ?, ?)", *astuple(token), _hash(secret)
            )
        return token, secret

    def find(self, secret: str) -> Token | None:
        rows = self._database.run(f"SELECT {_COLUMNS} FROM tokens WHERE hash = ?", _hash(secret))
        return Token(*rows[0]) if rows else None

    def all(self) -> list[Token]:
        rows = self._database.run(f"SELECT {_COLUMNS} FROM tokens ORDER BY created")
        return [Token(*row) for row in rows]

    def revoke(self, id_or_secret: str) -> Token:
        with self._database.writing():
            rows = self._database.run(
                f"DELETE FROM tokens WHERE id = ? OR hash = ? RETURNING {_COLUMNS}",
                *(one_line(id_or_secret, _LABEL_WIDTH), _hash(id_or_secret)),
            )
        if not rows:
            raise wording.UnknownTokenError
        return Token(*rows[0])


def _hash(secret: str) -> bytes:
    """256 random bits cannot be guessed, so they need neither a salt nor a slow hash."""
    return hashlib.sha256(secret.encode(errors="replace")).digest()
