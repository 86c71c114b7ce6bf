"""What goes wrong with PostgreSQL. No message repeats the URL, which may hold a password."""

from ..errors import StoreUnusableError

BUSY = "it stayed busy for too long"
ROLLED_BACK = "a statement failed, so the whole write was undone"


class NoDriverError(StoreUnusableError):
    def __init__(self) -> None:
        super().__init__(
            "CTXFS_DATABASE_URL is set, but psycopg is not installed. Install ctxfs with its "
            'extra: `pip install ".[postgres]"` in its folder.'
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
