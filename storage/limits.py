"""The stated limits. Input past one of them is refused before any work is done."""

MEGABYTE = 1024 * 1024

FILE_BYTES = 256 * MEGABYTE
REQUEST_BYTES = 64 * MEGABYTE
JSON_DEPTH = 200
REGEX_SECONDS = 2
PATH_CHARACTERS = 240
QUERY_CHARACTERS = 2000

# A smaller reply has no room for a path, one line and the way to the next.
FEWEST_REPLY_TOKENS = 50
MOST_REPLY_TOKENS = 100_000

# On a full disk SQLite cannot even be read, so writes stop while this much is still free.
SPARE_DISK_BYTES = 16 * MEGABYTE
