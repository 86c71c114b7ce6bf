"""PDF and Word files as text, with page markers. They need the extra `documents`."""

from ...storage import limits
from ...storage.content import Content
from ...storage.errors import TooLargeError
from ...storage.text import encodable
from . import wording

_ZIP = b"PK\x03\x04"
# Both an old .doc and an encrypted .docx are compound files, told apart by their streams' names.
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"


def read_document(data: bytes) -> Content | None:
    """None if the bytes are no PDF or Word file. Raises `CtxfsError` for one that gives no text."""
    is_pdf = data[:1024].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"%PDF-")
    if not is_pdf and not (data.startswith(_ZIP) and b"word/" in data):
        _refuse_compound_file(data)
        return None
    if len(data) > limits.FILE_BYTES:
        raise TooLargeError("The file", limits.FILE_BYTES)
    try:
        if is_pdf:
            from .pdf import read
        else:
            from .word import read
        text = read(data)
    except ImportError:
        raise wording.MissingExtraError(wording.PDF if is_pdf else wording.WORD) from None
    return None if text is None else Content(encodable(text), data)


def _refuse_compound_file(data: bytes) -> None:
    if data.startswith(_COMPOUND_FILE):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise wording.EncryptedError(wording.OFFICE)
        if "WordDocument".encode("utf-16-le") in data:
            raise wording.OldWordError
