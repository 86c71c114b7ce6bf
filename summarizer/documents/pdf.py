"""The text of a PDF, by PDFium, with its bookmarks as Markdown headings."""

import re
import threading
from collections import defaultdict
from contextlib import closing, suppress

import pypdfium2 as pdfium

from ...storage import limits
from ...storage.errors import TooLargeError
from . import pages, wording

_PASSWORD_ERRORS = (4, 5)  # FPDF_ERR_PASSWORD, and FPDF_ERR_SECURITY for other encryption
_HEADING_LEVELS = 6
_NUMBERING_WIDTH = 16  # what a heading may have before its bookmark's title: "Appendix B.2"
# PDFium joins a word that was hyphenated across lines, and leaves U+FFFE at the joint.
_JOINT = re.compile(r"\ufffe(.?)")

_pdfium = threading.Lock()  # it is not safe in two threads, even for two documents


def read(data: bytes) -> str:
    try:
        with _pdfium, closing(pdfium.PdfDocument(data)) as document:
            texts, bookmarks = _texts(document), _bookmarks(document)
    except pdfium.PdfiumError as fault:
        if fault.err_code in _PASSWORD_ERRORS:
            raise wording.EncryptedError(wording.PDF) from None
        raise wording.DamagedError(wording.PDF) from None
    if not any(texts):
        raise wording.DamagedError(wording.PDF) if None in texts else wording.ScanError(len(texts))
    shown = (_lines(text, bookmarks[index]) for index, text in enumerate(texts))
    return "\n".join(pages.marked(shown)) + "\n"


def _texts(document: pdfium.PdfDocument) -> list[str | None]:
    """None for a page that cannot be read."""
    texts: list[str | None] = []
    characters = 0
    for index in range(len(document)):
        try:
            with closing(document[index]) as page, closing(page.get_textpage()) as text:
                texts.append(text.get_text_range().strip())
        except pdfium.PdfiumError:
            texts.append(None)
        characters += len(texts[-1] or "")
        if characters > limits.FILE_BYTES:
            raise TooLargeError(wording.ITS_TEXT, limits.FILE_BYTES)
    return texts


def _bookmarks(document: pdfium.PdfDocument) -> dict[int | None, list[tuple[int, str]]]:
    """For each page's index, the levels and titles that point to it."""
    found: dict[int | None, list[tuple[int, str]]] = defaultdict(list)
    for bookmark in document.get_toc(max_depth=_HEADING_LEVELS):
        with suppress(UnicodeDecodeError):  # a broken title is no reason to lose the text
            place, title = bookmark.get_dest(), " ".join(bookmark.get_title().split())
            if place and title:
                found[place.get_index()].append((bookmark.level + 1, title))
    return found


def _lines(text: str | None, bookmarks: list[tuple[int, str]]) -> list[str]:
    if not text:
        return [wording.UNREADABLE_PAGE if text is None else wording.EMPTY_PAGE]
    lines = [line.rstrip() for line in _JOINT.sub(_hyphen, text).splitlines()]
    lines = [f" {line}" if line.startswith("#") else line for line in lines]
    unplaced: list[str] = []
    for level, title in bookmarks:
        index = _line_of(title, lines)
        if index is None:
            unplaced.append(f"{'#' * level} {title}")
        else:
            lines[index] = f"{'#' * level} {lines[index]}"
    return unplaced + lines


def _hyphen(joint: re.Match[str]) -> str:
    """Before a capital or a digit the hyphen was the word's own."""
    return f"-{joint[1]}" if joint[1].isupper() or joint[1].isdigit() else joint[1]


def _line_of(title: str, lines: list[str]) -> int | None:
    wanted = title.casefold()
    for index, line in enumerate(lines):
        short = len(line) <= len(title) + _NUMBERING_WIDTH and not line.startswith("#")
        if short and line.casefold().endswith(wanted):
            return index
    return None
