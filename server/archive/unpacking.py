"""Reads an archive, trusting nothing in it. No member is ever written to disk under its name."""

import contextlib
import zipfile
import zlib
from collections.abc import Generator
from pathlib import Path

import pydantic

from ...storage import limits, paths, progress
from ...storage.errors import BadPathError
from ...storage.pages import Stream
from . import manifest, wording
from .manifest import Entry, Heading, Manifest

# A transcript grows by appending, so it may be larger than any file that was stored at once.
_TRANSCRIPT_BYTES = 4 * limits.FILE_BYTES
# The other methods unpack a whole block at once, whatever size the member claims.
_BOUNDED_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_ENCRYPTED = 1
_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, NotImplementedError)


@contextlib.contextmanager
def opened(path: Path, most_bytes: int) -> Generator["Archive"]:
    """The archive, once all of it has been checked: a damaged one is refused before any write."""
    try:
        packed = zipfile.ZipFile(path)
    except _ZIP_FAULTS:
        raise wording.DamagedArchiveError(wording.NOT_A_ZIP) from None
    with packed:
        if sum(info.file_size for info in packed.infolist()) > most_bytes:
            raise wording.LargeArchiveError(most_bytes)
        archive = Archive(packed)
        for done, entry in enumerate(archive.entries):
            progress.report("Checking", done, len(archive.entries))
            for index in range(len(entry.versions)):
                archive.streams(entry, index)
        yield archive


class Archive:
    def __init__(self, packed: zipfile.ZipFile) -> None:
        self._packed = packed
        self.entries = _entries(self._read(manifest.NAME, limits.FILE_BYTES))

    def streams(self, entry: Entry, index: int) -> dict[Stream, bytes]:
        """What one version holds."""
        grows = entry.path.startswith(paths.TRANSCRIPTS)
        streams = dict.fromkeys(Stream, b"")
        for stream, name in entry.members(index):
            data = self._read(name, _TRANSCRIPT_BYTES if grows else limits.FILE_BYTES)
            if manifest.checksum(data) != entry.versions[index].sha256.get(name):
                raise wording.DamagedArchiveError(wording.ALTERED.format(member=name))
            if stream is Stream.TEXT and data.decode(errors="ignore").encode() != data:
                raise wording.DamagedArchiveError(wording.NOT_TEXT.format(member=name))
            streams[stream] = data
        return streams

    def _read(self, name: str, limit: int) -> bytes:
        try:
            info = self._packed.getinfo(name)
        except KeyError:
            raise wording.DamagedArchiveError(wording.MISSING.format(member=name)) from None
        if info.file_size > limit:
            raise wording.LargeMemberError(name, limit)
        if info.compress_type not in _BOUNDED_METHODS or info.flag_bits & _ENCRYPTED:
            raise wording.DamagedArchiveError(wording.ODD_COMPRESSION.format(member=name))
        try:
            with self._packed.open(info) as member:
                return member.read(info.file_size)
        except _ZIP_FAULTS:
            raise wording.DamagedArchiveError(wording.ALTERED.format(member=name)) from None


def _entries(contents: bytes) -> list[Entry]:
    try:
        if (found := Heading.model_validate_json(contents).format) > manifest.FORMAT:
            raise wording.NewerArchiveError(found, manifest.FORMAT)
        entries = Manifest.model_validate_json(contents).files
    except (pydantic.ValidationError, BadPathError):
        raise wording.DamagedArchiveError(wording.NO_MANIFEST) from None
    if len({entry.path for entry in entries}) < len(entries):
        raise wording.DamagedArchiveError(wording.NO_MANIFEST)
    return entries
