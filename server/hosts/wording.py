"""What hooks say to a model, and what install and doctor say to a person."""

CUT_BY_HOST = (
    "The host cut this output, and that part is lost (`ctxfs run -- COMMAND` avoids it). "
    "ctxfs search or read_file brings back the rest."
)
EXIT_CODE = "Exit code: {code}"
TOOL_FAILED = "The tool reported an error.\n"
AFTER_COMPACTION = (
    "This conversation was compacted. ctxfs kept all of it, and its search and read_file tools "
    "reach any part. Its summary follows; messages after this one take precedence.\n\n{summary}"
)

HOOK_USAGE = (
    "Usage: ctxfs hook HOST [--home DIR] [--workspace NAME] [--project DIR]\n"
    "Answers one hook event, read as JSON from standard input. `ctxfs install HOST` sets it up.\n"
    "HOST is one of {hosts}."
)

NOT_UTF8 = "{path} is not UTF-8. Save it as UTF-8 and run this again. Nothing was changed."
UNPARSABLE = "{path} cannot be used: {cause}. Correct it and run this again. Nothing was changed."
WRONG_TYPE = '"{key}" should be {kind}'
UNEDITABLE = (
    "{path} is laid out in a way that ctxfs cannot edit safely. Give each server a section of its "
    "own and run this again. Nothing was changed."
)
CANNOT_READ = "{path} cannot be read: {cause}. Nothing was changed."
CANNOT_WRITE = "{path} cannot be written: {cause}. Nothing was changed."
CHANGED_MEANWHILE = "Another program has just written {path}. Nothing was changed: run this again."
UNQUOTABLE = (
    '{word} holds one of $ ` % ", which shells on Windows read in different ways. '
    "Install ctxfs, or point --home, at a folder without them."
)

FOLDER_MARK = "`ctxfs install` created this folder. `ctxfs uninstall` removes it if it is empty.\n"
DRY_RUN = "Nothing was written. Run this without --dry-run to make these changes."
INSTALLED = "ctxfs is installed in {title}. {next_step} `ctxfs doctor` checks it."
ALREADY_INSTALLED = "ctxfs is already installed in {title}. Nothing was changed."
UNINSTALLED = "ctxfs is removed from {title}. What it stored is kept."
NOT_INSTALLED = "ctxfs is not installed in {title}. Nothing was changed."
TEMPORARY_PROGRAM = (
    "This ctxfs runs from a cache that may be emptied, and {title} would then fail to start it. "
    "Install it with `uv tool install` or `pipx install`, and run this again."
)

REINSTALL = "Run `ctxfs install {host}` again."
NO_HOSTS = "ctxfs is not installed in any host. `ctxfs install HOST` does that."
SERVER_RUNS = "The server starts and offers its tools."
ALL_RUNS = "The server starts and offers its tools, and the hooks run."
SERVER_FAILS = "The server does not start: {cause}."
NO_ANSWER = "no answer in {seconds} s"
NOT_MCP = "it ended, or answered with an error"
OTHER_TOOLS = "the command is not ctxfs"
SERVER_MISSING = "{path} has no ctxfs server, so stand-ins cannot be followed."
SERVER_DISABLED = "The ctxfs server is switched off in {path}. Delete its entry."
SERVER_BLOCKED = 'The setting {setting} keeps the host from starting ctxfs. {verb} "ctxfs" there.'
NO_SUCH_COMMAND = 'The server "{name}" cannot start: {program} is not found. Correct {path}.'
HOOK_FAILS = "The hook does not run: {cause}."
HOOK_MISSING = "The hook {hook} is missing."
HOOKS_OFF = "Hooks are switched off by the setting {setting}. Remove it."
HOOKS_UNTRUSTED = "Codex skips hooks that you have not trusted. Start it and trust them in /hooks."
DISAGREE = "The server, hooks and proxies do not all use the same data folder and workspace."
DATABASES_DISAGREE = (
    "The server, hooks and proxies do not all get the same CTXFS_DATABASE_URL. "
    "Set it alike in each entry and in the host's own environment."
)
IN_POSTGRES = "PostgreSQL (as used from {folder})"
STORE_WORKS = "Every page in {where} matches its hash."
NO_STORE = "Nothing is stored in {where} yet."
NO_FAULTS = "No faults are logged in {folder}."
