"""What a document that cannot be read says, and what its text says for a page without any."""

from ...storage.errors import CtxfsError, how_to_install

PDF, WORD, OFFICE = "PDF", "Word file", "Office file"
ITS_TEXT, UNPACKED = "The document's text", "The unpacked document"

EMPTY_PAGE = "(no text on this page: it is blank or a picture)"
UNREADABLE_PAGE = "(this page is damaged and could not be read)"
NOTES = "# Notes and comments"


class MissingExtraError(CtxfsError):
    def __init__(self, kind: str) -> None:
        super().__init__(
            f"Reading a {kind} needs the extra `documents`, which is not installed. "
            + how_to_install("documents")
        )


class EncryptedError(CtxfsError):
    def __init__(self, kind: str) -> None:
        super().__init__(
            f"This {kind} is encrypted. Save a copy without its password, and offload that."
        )


class DamagedError(CtxfsError):
    def __init__(self, kind: str) -> None:
        super().__init__(
            f"This {kind} is damaged or incomplete. Download or save it again, and offload that."
        )


class ScanError(CtxfsError):
    def __init__(self, pages: int) -> None:
        super().__init__(
            f"This PDF has no text on its {'one page' if pages == 1 else f'{pages} pages'}: it is "
            "probably a scan. Add text with an OCR program such as ocrmypdf, and offload that."
        )


class NoTextError(CtxfsError):
    def __init__(self) -> None:
        super().__init__(
            "This Word file has no text: it is empty or holds only pictures. "
            "Scanned pages need an OCR program first."
        )


class OldWordError(CtxfsError):
    def __init__(self) -> None:
        super().__init__(
            "This is a Word file in the old .doc format. Save it as .docx or PDF, and offload that."
        )
