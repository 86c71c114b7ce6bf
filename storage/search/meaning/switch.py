"""Search by meaning is on wherever the data folder holds the model.

So every process agrees without a setting, and only `turn_on` ever uses the network.
"""

import contextlib
import hashlib
import importlib.util
import shutil
from pathlib import Path

from . import wording

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
# The thresholds of `fusion` hold for this very model, so no other is accepted.
_SHA256 = {
    "onnx/model_quantized.onnx": "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    "tokenizer.json": "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
}
_LIBRARIES = ("onnxruntime", "tokenizers")

Stamp = tuple[int, ...]


def folder(home: Path) -> Path:
    return home / "semantic"


def stamp(home: Path) -> Stamp:
    """Changes when the model's files do. Empty if it is off, or the extra is not installed."""
    with contextlib.suppress(OSError):
        times = tuple((folder(home) / name).stat().st_mtime_ns for name in _SHA256)
        if has_libraries():
            return times
    return ()


def has_libraries() -> bool:
    return all(map(importlib.util.find_spec, _LIBRARIES))


def intact_files(source: Path) -> list[bytes] | None:
    """The weights and the vocabulary, if they are exactly what was published."""
    with contextlib.suppress(OSError):
        files = [(source / name).read_bytes() for name in _SHA256]
        if [hashlib.sha256(data).hexdigest() for data in files] == list(_SHA256.values()):
            return files
    return None


def turn_on(home: Path, source: Path | None = None) -> None:
    """Takes the model from a copy of its repository, else from the Hugging Face hub."""
    import tempfile

    if not has_libraries():
        raise wording.NoExtraError
    if source is None and intact_files(folder(home)):
        return
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=home) as scratch:
            if not (files := intact_files(source or _download(Path(scratch)))):
                raise wording.WrongModelError(source or "The download", REPOSITORY, list(_SHA256))
            draft = Path(scratch, "draft")
            for name, data in zip(_SHA256, files, strict=True):
                for parent in (draft, (draft / name).parent):
                    parent.mkdir(mode=0o700, exist_ok=True)
                (draft / name).touch(mode=0o600)
                (draft / name).write_bytes(data)
            turn_off(home)
            draft.rename(folder(home))
    except OSError as error:
        raise wording.UnwritableError(home, error.strerror) from error


def turn_off(home: Path) -> None:
    try:
        with contextlib.suppress(FileNotFoundError):
            shutil.rmtree(folder(home))
    except OSError as error:
        raise wording.UnwritableError(home, error.strerror) from error


def _download(target: Path) -> Path:
    try:
        from huggingface_hub import hf_hub_download  # pyright: ignore[reportUnknownVariableType]
    except ImportError:
        raise wording.NoExtraError from None
    try:
        for name in _SHA256:
            hf_hub_download(REPOSITORY, name, revision=_REVISION, local_dir=target, token=False)
    except Exception as error:  # its HTTP client's errors share no base with its own
        raise wording.DownloadError(REPOSITORY, error) from error
    return target
