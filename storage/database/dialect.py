"""The store's SQL and text as PostgreSQL takes them."""

import functools
import hashlib
import re

_LONGEST_NAME = 63  # PostgreSQL silently cuts a longer one, which would join two workspaces
_WORDS = {
    "?": "%s",
    "INTEGER PRIMARY KEY AUTOINCREMENT": "BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY",
    " WITHOUT ROWID": "",
    " BLOB": " BYTEA",
    # A folder is a range of paths, which holds only in byte order.
    " TEXT": ' TEXT COLLATE "C"',
}
_BEFORE_TABLE = re.compile(r"\b(?:FROM|JOIN|INTO|UPDATE|TABLE|REFERENCES|INDEX \w+ ON) (?=[a-z])")


def schema_name(name: str) -> str:
    if len(name) <= _LONGEST_NAME:
        return name
    return f"{name[: _LONGEST_NAME - 17]}.{hashlib.sha256(name.encode()).hexdigest()[:16]}"


@functools.lru_cache(maxsize=1024)
def translate(sql: str, schema: str) -> bytes:
    """Names the schema at every table.

    Connections are shared, here and by poolers: with a `search_path`, one slip would show a
    workspace to another.
    """
    for word, translation in _WORDS.items():
        sql = sql.replace(word, translation)
    return _BEFORE_TABLE.sub(rf'\g<0>"{schema}".', sql).encode()


def escape(text: str) -> str:
    """A text column cannot hold NUL. This spelling keeps the order of texts."""
    return text.replace("\1", "\1\2").replace("\0", "\1\1")


def unescape(text: str) -> str:
    return text.replace("\1\1", "\0").replace("\1\2", "\1")
