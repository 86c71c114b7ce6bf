"""Outlines, diffs, grep output, listings and long lines, and what holds for every kind."""

import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ctxfs.storage import tokens
from ctxfs.summarizer.previews import KINDS, logs, preview


def repeated(template, times):
    return "".join(template.replace("@N", str(n)) for n in range(times))


PYTHON = "import os\n\nclass Store:\n" + repeated(
    "    def get_@N(self, key):\n        value = os.get(key)\n        return value\n", 5
)
MARKDOWN = "# Guide\n\n" + repeated("## Step @N\n\nDo it.\n\n```sh\n# a comment\n```\n\n", 4)
DIFF = (
    "diff --git a/old.sql b/old.sql\ndeleted file mode 100644\nindex 1..0\n--- a/old.sql\n"
    "+++ /dev/null\n@@ -1,2 +0,0 @@\n--- a comment\n-select 1;\n"
    "diff --git a/my app.py b/my app.py\nindex 1..2\n--- a/my app.py\n+++ b/my app.py\n"
    "@@ -1 +1,301 @@\n pass\n" + repeated("+x = @N\n", 300)
)
GREP = repeated("src/a.py:1@N:use(it)\n", 30) + repeated("src/b.py:1@N:use(it)\n", 200)
FIND = repeated("./app/src/m@N.py\n", 200) + repeated("./app/docs/p@N.md\n", 100)
HTML = (
    "<!DOCTYPE html>\n<title>Q &amp; A</title><script>x = '<h1>no</h1>'</script>\n"
    f"<h2 id=a><b>Ask</b></h2><p>{'Words. ' * 100}</p><h2>Far</h2>"
)
DOCUMENT = repeated("[page 1@N]\n# Part @N\nText.\n", 3).replace("page 10", "page 1")
LOG = repeated("2024-05-01 10:00:00 INFO step @N done\n", 300)
SAMPLES = [
    *(PYTHON, MARKDOWN, DIFF, GREP, FIND, HTML, DOCUMENT, "0123456789" * 900),
    json.dumps({"rows": [{"id": n, "error": "x" * n} for n in range(60)]}),
    json.dumps({"out": FIND}),
    "id,name\n" + repeated("@N,名前@N\n", 200),
]


def rows(text, name=""):
    return preview(text, name, 440).split("\n")


@pytest.mark.parametrize(
    "text",
    [PYTHON, "".join(f"{n:6}\t{x}\n" for n, x in enumerate(PYTHON.splitlines(), 1))],
    ids=["plain", "numbered"],
)
def test_source_shows_its_definitions(text):
    shown = rows(text)
    assert shown[0] == "Source code, 6 definitions:"
    assert {"3: class Store:", "16:     def get_4(self, key):"} <= set(shown)


def test_a_long_outline_keeps_the_largest_parts_and_says_so():
    text = repeated("def f@N(a):\n    return a\n", 300) + "def main(a):\n" + "    run(a)\n" * 50
    shown = rows(text)
    count = sum(": def " in row for row in shown)
    assert shown[0] == f"Source code, the main {count} of 301 definitions:"
    assert "601: def main…" in shown


def test_markdown_shows_its_headings_and_no_comment_in_code():
    shown = rows(MARKDOWN)
    assert shown[0] == "Outline, 5 headings:"
    assert "27: ## Step 3" in shown


def test_underlined_titles_are_headings():
    assert "56: Part 5" in rows(repeated("Part @N\n======\n\n" + "Text.\n" * 7 + "\n", 6))


def test_html_shows_headings_without_markup_and_where_they_are():
    assert rows(HTML)[:4] == [
        "HTML, 3 headings:",
        "<title> Q & A (line 2)",
        "<h2> Ask (line 3)",
        "<h2> Far (line 3, column 732)",
    ]


def test_a_document_cites_pages():
    text = "[page 1]\n# A\n[page 2]\nText.\n[page 2, continued]\n# B\n[page 3]\n# C\n"
    assert rows(text)[0] == "Document of 3 pages; 3 headings:"
    assert {"6: # B (p. 2)", "8: # C (p. 3)"} <= set(rows(text))


def test_a_document_without_headings_shows_pages_from_all_over():
    text = "".join(f"[page {n}]\n{n}\nWords of page {n}\n" for n in range(1, 101))
    assert "300: Words of page 100 (p. 100)" in rows(text)


@pytest.mark.parametrize("text", [DIFF, DIFF.replace("\n", "\r\n")], ids=["lf", "crlf"])
def test_a_diff_shows_files_with_counts(text):
    assert rows(text)[:3] == [
        "Diff of 2 files, +300 -2, largest first:",
        "my app.py +300 -0 (line 9)",
        "old.sql +0 -2 deleted (line 1)",
    ]


def test_grep_output_shows_files_with_counts():
    assert rows(GREP)[:3] == [
        "230 matching lines in 2 files:",
        "src/b.py ×200 (line 31)",
        "src/a.py ×30 (line 1)",
    ]


def test_a_line_that_only_opens_with_a_matching_file_is_no_match():
    assert rows(GREP + "src/b.py::test_x\nsrc/b.py://x\n")[0] == rows(GREP)[0]


def test_matches_under_headings_count_and_their_context_does_not():
    text = repeated("src/f@N.py\n1@N-before\n2@N:hit\n3@N:hit\n\n", 9)
    assert rows(text)[0] == "18 matching lines in 9 files:"


def test_a_listing_shows_folders_and_types_with_counts():
    assert rows(FIND)[:3] == [
        "Listing of 300 entries under ./app/ (.py ×200, .md ×100):",
        "src/ ×200",
        "docs/ ×100",
    ]


@pytest.mark.parametrize(
    "text",
    [
        ".\n├── a\n" + repeated("│   ├── f@N.c\n", 50) + "└── b\n    └── g.c\n",
        "[4.0K]  .\n├── [4.0K]  a\n"
        + repeated("│   ├── [  12]  f@N.c\n", 50)
        + "└── [4.0K]  b\n    └── [  12]  g.c\n",
        "a:\ntotal 8\n"
        + repeated("-rw-r--r-- 1 me me 12 May  1 10:00 f@N.c\n", 50)
        + "\nb:\n-rw-r--r-- 1 me me 12 May  1  2020 my file.c\n",
    ],
    ids=["tree", "tree -h", "ls"],
)
def test_files_are_counted_under_the_folder_that_heads_them(text):
    assert {"a/ ×50", "b/ ×1"} <= set(rows(text))


def test_one_huge_line_shows_both_ends_and_the_column_to_go_on_from():
    line = " ".join(map(str, range(9000)))
    first, shown, hint = rows(f"title\n{line}\n")
    start, end = shown.removeprefix("2: ").split(" … ")
    assert (first, line[: len(start)], line[-len(end) :]) == ("1: title", start, end)
    assert hint.endswith(f"start_line=2, column={len(start) + 1}")


def test_other_text_shows_its_start_and_end():
    shown = rows(repeated("Ann: so, that makes @N, I think\n", 500))
    assert shown[0] == "1: Ann: so, that makes 0, I think"
    assert shown[-1] == "500: Ann: so, that makes 499, I think"
    assert shown.count("…") == 1


@pytest.mark.parametrize(
    "text",
    [
        LOG + DIFF + LOG,
        DIFF + LOG,
        LOG + repeated('{"n": @N}\n', 100) + LOG,
        repeated('{"n": @N}\n', 100) + LOG,
        "name,time\n" + repeated("t@N,1\n", 60) + LOG,
        LOG + PYTHON,
        repeated("src/a.c:1@N:5: error: no such name\n", 200),
        repeated("server.go:41: served @N\n", 200),
        repeated("tests/test_a.py::test_@N PASSED\n", 200),
        repeated("@N%\r", 2000),
    ],
    ids=range(10),
)
def test_a_log_is_left_to_the_preview_of_logs(text):
    assert [kind for kind in KINDS if kind is not logs.preview and kind(text, "", 440)] == []


@given(st.sampled_from(SAMPLES), st.integers(0, 500), st.integers(0, 3000), st.text(max_size=9))
def test_any_preview_is_within_budget_stable_and_printable(text, budget, at, damage):
    text = text[:at] + damage + text[at:]
    shown = preview(text, "", budget)
    assert tokens.count(shown) <= budget
    assert shown == preview(text, "", budget)
    assert not re.search(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", shown)


@pytest.mark.parametrize("text", SAMPLES, ids=range(len(SAMPLES)))
def test_a_numbered_row_starts_as_its_line_does(text):
    lines, shown = text.split("\n"), preview(text, "", 440)
    assert shown
    for number, start in re.findall(r"(?m)^(\d+): (.*?)(?: ?…| \(p\. |  ←|$)", shown):
        assert lines[int(number) - 1].startswith(start)
