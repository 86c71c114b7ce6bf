"""The archive's layout, and its table of contents.

manifest.json
files/notes/plan.md                  the newest text
files/notes/plan.md@1                an older version
originals/outputs/report-1a2b.pdf    the bytes that were given, where they are not the text
messages/transcripts/fix.md.jsonl    the messages behind a transcript
"""

import hashlib
from collections.abc import Iterator
from typing import Annotated

import pydantic

from ...storage import paths
from ...storage.pages import Stream
from ...storage.text import printable

NAME = "manifest.json"
FORMAT = 1

_MEMBERS = {
    Stream.TEXT: "files{}",
    Stream.ORIGINAL: "originals{}",
    Stream.MESSAGES: "messages{}.jsonl",
}
_LAST_DATE = 4e9  # in 2096; a zip file's dates end soon after


def checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _normal(path: str) -> str:
    if paths.writable(path) != path:
        raise ValueError
    return path


class Version(pydantic.BaseModel, frozen=True):
    title: Annotated[str, pydantic.AfterValidator(lambda t: printable(t.replace("\n", " ")))]
    written: Annotated[float, pydantic.Field(ge=0, le=_LAST_DATE)]
    sha256: dict[str, str]
    """Of each of its members, by the member's name."""
    aliases: dict[str, str] = {}
    plan: str | None = None
    """With `aliases`, what lets a compacted history go on where it stopped."""


class Entry(pydantic.BaseModel, frozen=True):
    path: Annotated[str, pydantic.AfterValidator(_normal)]
    versions: Annotated[list[Version], pydantic.Field(min_length=1)]
    """Oldest first."""

    def members(self, index: int) -> Iterator[tuple[Stream, str]]:
        """The streams of a version, each with its member's name. There is always a text."""
        address = self.path + (f"@{index + 1}" if index + 1 < len(self.versions) else "")
        for stream in Stream:
            name = member(stream, address)
            if stream is Stream.TEXT or name in self.versions[index].sha256:
                yield stream, name


class Heading(pydantic.BaseModel, frozen=True):
    """What every format of the manifest starts with."""

    format: int


class Manifest(Heading, frozen=True):
    workspace: str
    files: list[Entry]


def member(stream: Stream, address: str) -> str:
    return _MEMBERS[stream].format(address)
