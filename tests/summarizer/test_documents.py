import io
import subprocess
import sys
import zipfile

import pytest

from ctxfs.storage.errors import CtxfsError
from ctxfs.summarizer.documents import read_document
from ctxfs.summarizer.surroundings import Surroundings

pytest.importorskip("pypdfium2")
docx = pytest.importorskip("docx")

W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
COMPOUND_FILE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"


def pdf(*pages, bookmark="", trailer=""):
    """Pages of lines. The bookmark points to the last page."""
    kids = [f"{6 + 2 * n} 0 R" for n in range(len(pages))]
    objects = [
        f"<</Type/Catalog/Pages 2 0 R{'/Outlines 4 0 R' if bookmark else ''}>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{' '.join(kids)}]>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
        "<</First 5 0 R/Last 5 0 R>>",
        f"<</Title({bookmark})/Parent 4 0 R/Dest[{kids[-1]}/Fit]>>",
    ]
    for lines in pages:
        stream = "BT /F 8 Tf 10 TL 20 1980 Td " + " ".join(f"({x}) '" for x in lines) + " ET"
        objects += [
            "<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 2000]/Resources<</Font<</F 3 0 R>>>>"
            f"/Contents {len(objects) + 2} 0 R>>",
            f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream",
        ]
    body = "".join(f"{n} 0 obj\n{item}\nendobj\n" for n, item in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R{trailer}>>\n%%EOF\n".encode()


def saved(document):
    document.save(out := io.BytesIO())
    return out.getvalue()


def word(*paragraphs):
    document = docx.Document()
    for inside in paragraphs:
        document.element.body.append(docx.oxml.parse_xml(f"<w:p {W}>{inside}</w:p>"))
    return saved(document)


def archive(members):
    with zipfile.ZipFile(out := io.BytesIO(), "w") as zipped:
        for name, body in members.items():
            zipped.writestr(name, body)
    return out.getvalue()


def test_a_pdf_keeps_its_original_and_marks_pages_and_bookmarks():
    data = pdf(["Lease", "[page 9]"], [], ["Preamble", "2 Rent", "It is due."], bookmark="Rent")
    content = read_document(data)
    assert content.original == data
    assert content.text.split("\n") == [
        *["[page 1]", "Lease", " [page 9]"],
        *["[page 2]", "(no text on this page: it is blank or a picture)"],
        *["[page 3]", "Preamble", "# 2 Rent", "It is due.", ""],
    ]


def test_a_hit_far_down_a_long_page_still_cites_it():
    lines = read_document(pdf(["Cover"], ["seven words fill this line of text"] * 190)).text
    run = lines.splitlines()[-115:]
    assert [run[n] for n in Surroundings("/a.pdf", run).of(114)] == ["[page 2, continued]"]


def test_a_word_file_keeps_headings_lists_and_tables_in_order():
    document = docx.Document()
    document.add_heading("Costs", 2)
    table = document.add_table(2, 2)
    table.cell(0, 0).merge(table.cell(0, 1)).text = "Item"
    table.cell(1, 0).text, table.cell(1, 1).text = "Café|bar", "3\n4"
    document.add_page_break()
    document.add_paragraph("Pay", style="List Bullet")
    assert read_document(saved(document)).text.splitlines() == [
        *["[page 1 or later]", "## Costs", "| Item | |", "| --- | --- |", "| Café\\|bar | 3 4 |"],
        *["[page 2 or later]", "- Pay"],
    ]


def test_pages_are_exact_where_word_recorded_them():
    data = word(
        '<w:r><w:t>One</w:t><w:br w:type="page"/></w:r>',
        "<w:r><w:lastRenderedPageBreak/><w:t>Two</w:t></w:r>",
    )
    assert read_document(data).text == "[page 1]\nOne\n[page 2]\nTwo\n"


def test_tracked_changes_read_as_accepted():
    data = word(
        "<w:del><w:r><w:delText>30</w:delText></w:r></w:del><w:ins><w:r><w:t>60</w:t></w:r></w:ins>"
    )
    assert read_document(data).text == "60\n"


def test_comments_follow_the_text():
    document = docx.Document()
    document.add_comment(document.add_paragraph("Net 30").runs, "Too short")
    text = read_document(saved(document)).text
    assert text == "Net 30[^c0]\n# Notes and comments\n[^c0]: Too short\n"


@pytest.mark.parametrize(
    "data", [b"", b"see %PDF-1.4", archive({"password/a": "x"}), COMPOUND_FILE], ids=range(4)
)
def test_other_bytes_are_no_document(data):
    assert read_document(data) is None


LOCK = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O({'o' * 32})/U({'u' * 32})>>/ID[(a)(a)]"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (pdf([], []), "2 pages: it is probably a scan"),
        (pdf(["Secret"], trailer=LOCK), "encrypted"),
        (pdf(["Cut"])[:60], "damaged"),
        (word("<w:r><w:t>Cut</w:t></w:r>")[:3000], "damaged"),
        (archive({"word/document.xml": "<"}), "damaged"),
        (word(), "no text"),
        (COMPOUND_FILE + "EncryptedPackage".encode("utf-16-le"), "encrypted"),
        (COMPOUND_FILE + "WordDocument".encode("utf-16-le"), "old .doc"),
    ],
    ids=range(8),
)
def test_a_document_that_gives_no_text_says_why(data, cause):
    with pytest.raises(CtxfsError, match=cause):
        read_document(data)


def test_without_the_extra_the_error_says_how_to_get_it():
    program = (
        "import sys; sys.modules['pypdfium2'] = None\n"
        "from ctxfs.summarizer.documents import read_document; read_document(b'%PDF-1.4')"
    )
    ran = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert 'pip install ".[documents]"' in ran.stderr
