"""What the proxy says: to a model about its own tools, and to the person who starts it."""

OFFERED = ("ctxfs_read_file", "ctxfs_search")

# It takes the place of a stand-in's last line, so it has no more tokens than that.
THE_REST = "Nothing is lost: ctxfs_search or ctxfs_read_file brings back any part."

PURPOSE = "Run another MCP server, storing its large results and passing on their stand-ins."
TOOLS_HELP = "also offer ctxfs_read_file and ctxfs_search, for a host that has no ctxfs server"
WORKSPACE_HELP = "a named workspace [env: CTXFS_WORKSPACE]"
PROJECT_HELP = "the project, if it is not the current folder's"
HOME_HELP = "the data folder [env: CTXFS_HOME]"
NO_COMMAND = "name the server to run, as in: ctxfs wrap -- npx -y some-server"
LINE_BREAK = "a batch file cannot take a line break in an argument"
UNKNOWN_PROJECT = (
    "A large result passed whole: the proxy runs outside any project, and this host's protocol "
    "revision gives it no way to ask for one. Give `ctxfs wrap` --project DIR or --workspace NAME."
)


def cannot_start(program: str, error: OSError) -> str:
    advice = " Give its whole path: a host's PATH may be short."
    missing = isinstance(error, FileNotFoundError)
    return f"ctxfs wrap: cannot start {program!r}: {error.strerror}.{advice if missing else ''}"
