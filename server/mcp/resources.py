"""Transcripts and files as resources. A long one comes in pages, each naming the next."""

import re
from urllib.parse import parse_qs, quote, unquote, urlsplit

import mcp_types as types

from ...storage import paths
from ...storage.errors import CtxfsError
from ...storage.store import File
from ...summarizer.replies import listing
from .. import wording
from ..api import Ctxfs

TRANSCRIPTS = "ctxfs://transcripts"
MARKDOWN = "text/markdown"

_PAGE_TOKENS = 8000
_HINT = re.compile(r'\nNext: read_file\(path="[^"]*", ([^()]*)\)\Z')
_TEMPLATES = {
    "transcript": TRANSCRIPTS + "/{session}",
    "summary": TRANSCRIPTS + "/{session}/summary",
    "file": "ctxfs://files/{+path}",
}


def uri_of(transcript: File) -> str:
    from ...summarizer.transcripts import session_of

    return f"{TRANSCRIPTS}/{quote(session_of(transcript.path))}"


def templates() -> list[types.ResourceTemplate]:
    return [
        types.ResourceTemplate(name=name, uri_template=uri, description=wording.RESOURCES[name])
        for name, uri in _TEMPLATES.items()
    ]


def recent(ctxfs: Ctxfs) -> list[types.Resource]:
    from ...summarizer import transcripts

    index = types.Resource(
        name="transcripts", uri=TRANSCRIPTS, description=wording.RESOURCES["transcripts"]
    )
    return [index] + [
        types.Resource(
            name=transcripts.session_of(file.path),
            uri=uri_of(file),
            title=file.title or None,
            description=listing.describe(file),
            mime_type=MARKDOWN,
        )
        for file in transcripts.recent(ctxfs.store)
    ]


def read(ctxfs: Ctxfs, uri: str) -> types.TextResourceContents:
    from ...summarizer.transcripts import path_of

    parts = urlsplit(uri.replace("[", "%5B").replace("]", "%5D"))
    match [parts.scheme, parts.netloc, *filter(None, map(unquote, parts.path.split("/")))]:
        case ["ctxfs", "transcripts"]:
            saved = ctxfs.store.files(paths.TRANSCRIPTS)
            text = _page(ctxfs, paths.TRANSCRIPTS, uri) if saved else wording.NO_TRANSCRIPTS
        case ["ctxfs", "transcripts", session]:
            text = _page(ctxfs, path_of(session), uri)
        case ["ctxfs", "transcripts", session, "summary"]:
            text = ctxfs.summarize_transcript(session=session)
        case ["ctxfs", "files", *steps]:
            text = _page(ctxfs, "/" + "/".join(steps), uri)
        case _:
            raise CtxfsError(wording.unknown_resource(uri))
    kind = MARKDOWN if parts.netloc == "transcripts" else "text/plain"
    return types.TextResourceContents(uri=uri, text=text, mime_type=kind)


def _page(ctxfs: Ctxfs, path: str, uri: str) -> str:
    base, _, query = uri.partition("?")
    given = {name: values[0] for name, values in parse_qs(query).items()}
    if not all(re.fullmatch(r"-?\d{1,12}", value) for value in given.values()):
        raise CtxfsError(wording.unknown_resource(uri))
    start, end, column = (int(given.get(name, 0)) for name in ("start_line", "end_line", "column"))
    page = ctxfs.read_file(
        path, start_line=start, end_line=end, column=column, max_tokens=_PAGE_TOKENS
    )
    return _HINT.sub(
        lambda hint: (
            "\n" + wording.NEXT_RESOURCE.format(uri=f"{base}?{hint[1].replace(', ', '&')}")
        ),
        page,
    )
