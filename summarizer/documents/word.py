"""The text of a Word file as Markdown: headings, lists, tables and notes.

python-docx opens the package. The walk is over the XML, because the library's paragraphs leave
out tracked insertions, content controls and text boxes.
"""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from typing import Any

from ...storage import limits
from ...storage.errors import TooLargeError
from . import pages, wording

Element = Any  # of lxml, which ships no types

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_MATH_TEXT = "{http://schemas.openxmlformats.org/officeDocument/2006/math}t"
# Settings, text that was deleted or moved away, and a drawing's copy for older readers.
_UNREAD = frozenset({f"{_W}pPr", f"{_W}rPr", f"{_W}del", f"{_W}moveFrom", _FALLBACK})
_CHARACTERS = {f"{_W}tab": "\t", f"{_W}cr": "\n", f"{_W}br": "\n", f"{_W}noBreakHyphen": "-"}
_NOTE_MARKS = {"footnote": "", "endnote": "e", "comment": "c"}
_REFERENCES = {f"{_W}{kind}Reference": mark for kind, mark in _NOTE_MARKS.items()}
_HEADING_STYLE = re.compile(r"heading ([1-6])|title", re.IGNORECASE)
_NEW_PAGE = "\f"  # XML cannot hold it, so no text does
# What zipfile, lxml (a SyntaxError) and python-docx raise for a broken package.
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    SyntaxError,
    KeyError,
    ValueError,
    AttributeError,
    RuntimeError,
)


def read(data: bytes) -> str | None:
    """None for an archive that is no Word file."""
    try:
        if not _is_word(data):
            return None
        import docx

        document: Any = docx.Document(io.BytesIO(data))
        reader = _Reader(document)
        body, notes = "\n".join(reader.blocks(document.element)), list(reader.notes())
    except _DAMAGE:
        if b"[Content_Types].xml" not in data and b"word/document" not in data:
            return None
        raise wording.DamagedError(wording.WORD) from None
    if not body.strip():
        raise wording.NoTextError
    paged = [[line for line in page.split("\n") if line.strip()] for page in body.split(_NEW_PAGE)]
    lines = pages.marked(paged, exact=reader.laid_out) if len(paged) > 1 else paged[0]
    return "\n".join([*lines, *([wording.NOTES] if notes else []), *notes]) + "\n"


def _is_word(data: bytes) -> bool:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = archive.infolist()
    if not any(member.filename.startswith("word/document") for member in members):
        return False
    if sum(member.file_size for member in members) > limits.FILE_BYTES:
        raise TooLargeError(wording.UNPACKED, limits.FILE_BYTES)
    return True


class _Reader:
    def __init__(self, document: Any) -> None:
        self._document = document
        self._styles: Mapping[str, str] = {s.style_id: s.name or "" for s in document.styles}
        # Word records where pages began when it last saved. Other writers leave only the breaks
        # that the author put in, which give the least that a page's number can be.
        self.laid_out = document.element.find(f".//{_W}lastRenderedPageBreak") is not None

    def blocks(self, parent: Element) -> Iterator[str]:
        for element in parent:
            if element.tag == f"{_W}p":
                yield self._paragraph(element)
            elif element.tag == f"{_W}tbl":
                yield from self._table(element)
            elif element.tag not in _UNREAD:
                yield from self.blocks(element)

    def notes(self) -> Iterator[str]:
        from docx.oxml.parser import parse_xml

        parts = {r.reltype.rpartition("/")[2]: r for r in self._document.part.rels.values()}
        for kind, mark in _NOTE_MARKS.items():
            related = parts.get(f"{kind}s")
            notes: Element = parse_xml(related.target_part.blob) if related else ()
            for note in notes:
                if text := " ".join(" ".join(self.blocks(note)).split()):
                    yield f"[^{mark}{note.get(f'{_W}id')}]: {text}"

    def _paragraph(self, element: Element) -> str:
        text = "".join(self._inline(element))
        words = text.lstrip(_NEW_PAGE)
        breaks = text[: len(text) - len(words)]
        if not self.laid_out and _setting(element, "pPr", "pageBreakBefore") in ("", "1", "true"):
            breaks = _NEW_PAGE
        return breaks + (self._prefix(element) if words.strip() else "") + words

    def _prefix(self, paragraph: Element) -> str:
        style = self._styles.get(_setting(paragraph, "pPr", "pStyle") or "", "")
        if heading := _HEADING_STYLE.fullmatch(style):
            return "#" * int(heading[1] or 1) + " "
        numbered = _setting(paragraph, "pPr", "numPr", "numId") not in (None, "0")
        return "- " if numbered or style.startswith(("List Bullet", "List Number")) else ""

    def _inline(self, parent: Element) -> Iterator[str]:
        for element in parent:
            tag = element.tag
            if tag in (f"{_W}t", _MATH_TEXT):
                yield element.text or ""
            elif tag == f"{_W}lastRenderedPageBreak" or (
                not self.laid_out and tag == f"{_W}br" and element.get(f"{_W}type") == "page"
            ):
                yield _NEW_PAGE
            elif tag in _CHARACTERS:
                yield _CHARACTERS[tag]
            elif tag in _REFERENCES:
                yield f"[^{_REFERENCES[tag]}{element.get(f'{_W}id')}]"
            elif tag == f"{_W}txbxContent":
                yield "\n" + "\n".join(self.blocks(element)) + "\n"
            elif tag not in _UNREAD:
                yield from self._inline(element)

    def _table(self, table: Element) -> Iterator[str]:
        for index, row in enumerate(_within(table, "tr")):
            cells = [" ".join(self.blocks(cell)) for cell in _within(row, "tc")]
            # A page that begins inside a row is recorded in each of its cells.
            breaks = _NEW_PAGE * max((cell.count(_NEW_PAGE) for cell in cells), default=0)
            texts = [
                " ".join(text.replace("|", "\\|").split()) + " |" * _extra_columns(cell)
                for text, cell in zip(cells, _within(row, "tc"), strict=True)
            ]
            yield f"{breaks}| {' | '.join(texts)} |"
            if index == 0:
                yield "|" + " --- |" * sum(1 + _extra_columns(c) for c in _within(row, "tc"))


def _within(parent: Element, name: str) -> Iterator[Element]:
    """The children of that name, also those that a content control wraps."""
    for element in parent:
        yield from [element] if element.tag == _W + name else _within(element, name)


def _extra_columns(cell: Element) -> int:
    most = 63  # Word's own limit on a table's columns
    return max(0, min(int(_setting(cell, "tcPr", "gridSpan") or 1), most) - 1)


def _setting(element: Element, *path: str) -> str | None:
    found = element.find("/".join(_W + step for step in path))
    return None if found is None else found.get(f"{_W}val", "")
