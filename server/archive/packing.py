"""Writes a workspace to an archive, while others may go on using it."""

import os
import stat
import tempfile
import time
import zipfile
from pathlib import Path
from typing import IO

from ...storage import progress
from ...storage.pages import Stream
from ...storage.store import File, Store
from ...summarizer.transcripts.recording import aliases_of
from . import manifest, wording
from .manifest import Entry, Manifest, Version

_FIRST_ZIP_DATE = (1980, 1, 1, 0, 0, 0)


def pack(store: Store, target: Path) -> int:
    """Returns the number of files. The archive appears whole, and only its owner can read it."""
    if os.path.lexists(target):
        raise wording.CannotWriteError(target, "it exists")
    try:
        with tempfile.TemporaryDirectory(prefix=".ctxfs-", dir=target.parent) as folder:
            draft = Path(folder, target.name)
            draft.touch(0o600)
            with draft.open("wb") as output:
                count = _write(store, output)
                output.flush()
                os.fsync(output.fileno())
            draft.rename(target)
    except OSError as error:
        raise wording.CannotWriteError(target, error.strerror) from error
    return count


def _write(store: Store, output: IO[bytes]) -> int:
    files = store.files("/")
    entries: list[Entry] = []
    with zipfile.ZipFile(output, "w") as archive:
        for done, newest in enumerate(files):
            progress.report("Exporting", done, len(files))
            if versions := [_add(store, archive, file) for file in store.versions(newest.path)]:
                entries.append(Entry(path=newest.path, versions=versions))
        listed = Manifest(format=manifest.FORMAT, workspace=store.workspace.name, files=entries)
        contents = listed.model_dump_json(indent=1, exclude_defaults=True)
        archive.writestr(_info(manifest.NAME, time.time()), contents)
    return len(entries)


def _add(store: Store, archive: zipfile.ZipFile, listed: File) -> Version:
    # In a writer's turn, so that a growing transcript's text, messages and memos agree.
    with store.writing():
        file = store.get(f"{listed.path}@{listed.version}")
        streams = {stream: store.stream(file, stream) for stream in Stream}
        aliases, plan = aliases_of(store, file), store.memo(file, "plan")
    if len(streams[Stream.TEXT]) != file.size:
        raise wording.IncompleteFileError(file.address)
    checksums: dict[str, str] = {}
    for stream, data in streams.items():
        if data or stream is Stream.TEXT:
            name = manifest.member(stream, listed.address)
            archive.writestr(_info(name, file.written), data)
            checksums[name] = manifest.checksum(data)
    return Version(
        title=file.title, written=file.written, sha256=checksums, aliases=aliases, plan=plan
    )


def _info(name: str, written: float) -> zipfile.ZipInfo:
    info = zipfile.ZipInfo(name, max(time.localtime(written)[:6], _FIRST_ZIP_DATE))
    info.compress_type = zipfile.ZIP_DEFLATED
    info.external_attr = (stat.S_IFREG | 0o600) << 16
    return info
