"""What goes wrong with a database. No message repeats the URL, which may hold a password."""

from ..errors import StoreUnusableError, how_to_install

BUSY = "it stayed busy for too long"
ROLLED_BACK = "a statement failed, so the whole write was undone"

EMPTIED = "the file has been emptied"
FOREIGN = "it holds another program's tables"
ONLY_LOG = "it is missing, but its log (-wal) is there. Put it back, or move the log away too"
DELETED = "it was deleted while in use. Restart ctxfs to begin a new one"
READ_ONLY = "it or its folder is read-only"
NO_ROOM_TO_REWRITE = "the disk has no room to rewrite it. Free as much as the kept files take"
STILL_READ = "another program is reading it. Close that program"


class DamagedError(StoreUnusableError):
    def __init__(self, where: object, cause: object) -> None:
        super().__init__(
            f"The store at {where} is damaged: {cause}. It was left as it is. Restore its folder "
            "from a backup, or move that folder away to begin a new one."
        )


class LingersError(StoreUnusableError):
    def __init__(self, where: object, cause: str) -> None:
        super().__init__(
            f"The files are deleted, but their text is still inside {where}: {cause}, "
            "then run `ctxfs prune`."
        )


class NoDriverError(StoreUnusableError):
    def __init__(self) -> None:
        super().__init__(
            f"CTXFS_DATABASE_URL is set, but psycopg is not installed. {how_to_install('postgres')}"
        )


class BadUrlError(StoreUnusableError):
    def __init__(self) -> None:
        super().__init__(
            "CTXFS_DATABASE_URL is not of the form postgresql://USER:PASSWORD@HOST:PORT/DATABASE. "
            "In a password, write @ as %40, / as %2F and % as %25."
        )


class PostgresError(StoreUnusableError):
    def __init__(self, cause: str) -> None:
        super().__init__(
            f"The PostgreSQL database cannot be used: {cause.rstrip('.')}. Whatever was "
            "acknowledged is kept. Try again, or check CTXFS_DATABASE_URL."
        )
