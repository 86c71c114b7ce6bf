"""Why an archive cannot be written or is refused."""

from pathlib import Path

from ...storage.errors import CtxfsError
from ...storage.limits import MEGABYTE

NO_MANIFEST = "it has no valid manifest.json"
MISSING = "{member} is missing"
ALTERED = "{member} does not match its checksum"
NOT_TEXT = "{member} is not UTF-8"
ODD_COMPRESSION = "{member} is encrypted, or compressed with something other than deflate"
NOT_A_ZIP = "it is not a whole zip file"


class CannotWriteError(CtxfsError):
    def __init__(self, archive: Path, cause: object) -> None:
        super().__init__(f"Cannot write {archive}: {cause}. Name a new file in a writable folder.")


class IncompleteFileError(CtxfsError):
    def __init__(self, path: str) -> None:
        super().__init__(f"Not exported: {path} lacks a page. `ctxfs doctor` checks the store.")


class DamagedArchiveError(CtxfsError):
    def __init__(self, cause: str) -> None:
        super().__init__(
            f"The archive is damaged, or is not from `ctxfs export`: {cause}. Export it again."
        )


class NewerArchiveError(CtxfsError):
    def __init__(self, found: int, known: int) -> None:
        super().__init__(
            f"The archive has format {found}, and this ctxfs reads up to {known}. Upgrade ctxfs."
        )


class LargeArchiveError(CtxfsError):
    def __init__(self, limit: int) -> None:
        super().__init__(
            f"The archive unpacks to more than {limit // MEGABYTE} MB. If you trust it, raise the "
            "limit with --max-mb."
        )


class LargeMemberError(CtxfsError):
    def __init__(self, member: str, limit: int) -> None:
        super().__init__(
            f"{member} in the archive is over the limit of {limit // MEGABYTE} MB for one file."
        )
