"""Conversations, stored whole under /transcripts/ and grown by appending."""

from .catalogue import export_messages, recent
from .following import record_file
from .handover import summarize_transcript
from .names import path_of, session_of

__all__ = [
    "export_messages",
    "path_of",
    "recent",
    "record_file",
    "session_of",
    "summarize_transcript",
]
