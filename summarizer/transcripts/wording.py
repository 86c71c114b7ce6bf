"""What a model reads in a transcript and around its summary."""

from collections.abc import Sequence

from ..policy import SIGNATURE

FAILED = " → failed"
REWRITTEN = " (an earlier turn, rewritten)"
CARRIED = "summary of earlier turns"
EARLIER_STATE = "Earlier state"
MISSING = "The earlier transcript is missing from this workspace: only its summary is left."
IMAGE_DATA = "[base64 data: stored, not shown]"

BOTH_SOURCES = "Give messages or file, not both."
NOTHING_RECORDED = (
    "No transcript is recorded in workspace {workspace}. Give the conversation as messages or "
    'file, or save your own account of it: summarize_transcript(notes="Goal, decisions, …").'
)
UNKNOWN_SESSION = (
    "No transcript is recorded at {path} in workspace {workspace}. "
    'read_file(path="/transcripts/") lists those that are; messages, file or notes starts one.'
)
UNREADABLE = "{path} cannot be read: {cause}. Name a transcript file, or send messages."
NOT_REGULAR = "it is not a regular file"

SUMMARY_OF = SIGNATURE + "Summary of {path}"
FORKED = "This history differs from {path}, so it is a transcript of its own."
UNDECODABLE = (
    "Some bytes are not UTF-8 and were stored as \ufffd. Is the file in Windows-1252? "
    "Keep it, and save a copy as UTF-8."
)
HAS_FORKS = "Other histories under this name: {sessions}. Pass yours as session."
MORE = (
    "Numbers cite its lines: read_file(path, start_line) opens one, search(query, path) finds more."
)

NOTES_SAVED = SIGNATURE + "{path} saved: only your notes, not the conversation"
RESUME = "To go on in a new chat, paste: Use ctxfs to read {path} and continue from there."

SEVERAL = SIGNATURE + "Which transcript? Pass one as session, or send messages or file."
UNLISTED = '… {count} more: read_file(path="/transcripts/")'


def listed(session: str, when: str, title: str) -> str:
    return f'session="{session}" ({when}) {title}'.rstrip()


def has_forks(sessions: Sequence[str]) -> str:
    return HAS_FORKS.format(sessions=", ".join(sessions))
