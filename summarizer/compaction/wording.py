"""What a model reads in a compacted history, and what a caller is told of bad settings."""

# A pointer is a remark in brackets, so that it looks like nothing a model would put in a file.
POINTER_START = "[ctxfs moved "
MOVED_KEY = "ctxfs"  # of the pointer that is left in an object

SUMMARY = "The conversation so far, summarised. Numbers cite lines of {path}.\n{summary}"
SEAM = "Earlier turns are summarised in the system prompt. Read or search this transcript for more."
SEAM_WITH_SUMMARY = "\n{summary}\nRead or search this transcript for more."

BAD_WINDOW = (
    "context_window is the model's window in tokens, at least {least}: context_window=200000."
)
BAD_TRIGGER = "trigger is a share of the window, above 0 and at most 1: trigger=0.85."
BAD_KEEP = "keep_recent is a number of messages, 0 or more: keep_recent=8."
BAD_TURNS = "max_turns is a number of messages, 2 or more: max_turns=30."
BAD_SYSTEM = 'system is a string or a list of text blocks: system="You are…".'
HOST_RECORDS = (
    "These are a coding agent's own records, which no provider accepts. Send the messages of an "
    "API request, or summarise the file: summarize_transcript(file=…)."
)

NO_WINDOW = "The model does not state its window. Give it: CtxfsMiddleware(context_window=200000)."
COPIED_POINTER = (
    "Not run: an argument holds a [ctxfs moved …] note in place of real content. Write the content "
    "out; ctxfs_read_file with the note's path shows what it was."
)


def text_pointer(what: str, path: str, first: int, last: int) -> str:
    return f"{POINTER_START}{what} to {path}, lines {first}-{last}]"


def result(failed: bool) -> str:
    return "this failed result" if failed else "this result"


LOST = "a transcript that is missing from this workspace"
MIDDLE = "the middle of this text"


def argument_pointer(path: str) -> str:
    return (
        f"{POINTER_START}this argument to {path} after the call. Never send this note as content]"
    )
