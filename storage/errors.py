"""What storage refuses, in the words that a model or a person reads."""

import sys

from . import limits


def how_to_install(extra: str) -> str:
    """Names this very Python, since a bare `pip` is usually another's."""
    return f'In the ctxfs checkout, run: "{sys.executable}" -m pip install ".[{extra}]"'


class CtxfsError(Exception):
    """A failure whose message names the cause and what would work. Every way in shows it as is."""


class BadPathError(CtxfsError):
    def __init__(self, path: str) -> None:
        super().__init__(
            f"{path[:80]!r} is not a usable path. Use at most {limits.PATH_CHARACTERS} characters, "
            "without .. \" * ? or control characters; a file's ends in neither / nor @number: "
            'path="/notes/plan.md".'
        )


class UnknownPathError(CtxfsError):
    def __init__(self, path: str, workspace: str, nearest: str | None) -> None:
        guess = f'Did you mean path="{nearest}"? ' if nearest else ""
        super().__init__(
            f"Nothing is stored at {path} in workspace {workspace}. {guess}"
            'read_file(path="/") lists what is; offload(file=…) stores a file from disk.'
        )


class FolderError(CtxfsError):
    def __init__(self, path: str, example: str) -> None:
        super().__init__(f'{path} is a folder, and this needs a file, such as path="{example}".')


class TooLargeError(CtxfsError):
    def __init__(self, what: str, limit: int) -> None:
        super().__init__(
            f"{what} is over the limit of {limit // limits.MEGABYTE} MB. Store it in parts."
        )


class BinaryFileError(CtxfsError):
    def __init__(self, kind: str | None) -> None:
        super().__init__(
            f"This is a binary file ({kind or 'of unknown type'}), and ctxfs stores text. "
            "Convert or unpack it first. For UTF-16 without a byte order mark, use "
            "`ctxfs offload --encoding utf-16le`."
        )


class UnknownEncodingError(CtxfsError):
    def __init__(self, encoding: str) -> None:
        super().__init__(
            f"Unknown encoding {encoding!r}. Use a name such as utf-8, windows-1252 or shift_jis."
        )


class StoreUnusableError(CtxfsError):
    """The fault is in the store, not in the request."""


class DiskFullError(StoreUnusableError):
    def __init__(self, folder: object) -> None:
        super().__init__(
            f"Not stored: the disk that holds {folder} is full. Free some space, "
            "for example with `ctxfs prune`."
        )


class StoreError(StoreUnusableError):
    def __init__(self, where: object, cause: object) -> None:
        super().__init__(
            f"The store at {where} cannot be used: {cause}. Nothing in it was changed. "
            "`ctxfs doctor` checks it; CTXFS_HOME names another data folder."
        )


class NewerFormatError(StoreUnusableError):
    def __init__(self, found: int, known: int) -> None:
        super().__init__(
            f"This store has format {found}, and this ctxfs reads up to {known}. "
            "It was left untouched: upgrade ctxfs."
        )


class BadRegexError(CtxfsError):
    def __init__(self, cause: str) -> None:
        super().__init__(
            f'Bad regex ({cause[:100]}). For plain text use mode="exact". The syntax is RE2: '
            "no lookaround or backreferences; use a capture group to pick out a part."
        )


class SlowRegexError(CtxfsError):
    def __init__(self) -> None:
        super().__init__(
            f"The regex was stopped after {limits.REGEX_SECONDS} s. Narrow it with path=, "
            'make it match fewer lines, or use mode="exact".'
        )
