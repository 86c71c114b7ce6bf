import json

import jmespath
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ctxfs.summarizer.surroundings import (
    Surroundings,
    header_index,
    json_paths,
)


def json_path(text, offset):
    return json_paths(text, [offset])[0]


def around(name, text):
    lines = text.split("\n")
    hit = next(index for index, line in enumerate(lines) if "HIT" in line)
    return [lines[index].strip() for index in Surroundings(name, lines).of(hit)]


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        (
            "/a.py",
            "class A:\n  def e(s): ...\n  def f(\n    s,\n  ):\n# note\n    if s:\n      HIT",
            ["class A:", "def f("],
        ),
        ("/a.py", "def f():\n  pass\nif main:\n  HIT", []),
        ("/a.py", "    x = 1\n    HIT", []),
        ("/outputs/bash-1.txt", "async def f():\r\n    HIT", ["async def f():"]),
        ("/a.go", "func (s *S) Run() error {\n\tfor {\n\t\tHIT", ["func (s *S) Run() error {"]),
        ("/a.c", "static int f(char *s)\n{\n  if (s) {\n    HIT", ["static int f(char *s)"]),
        (
            "/a.ts",
            "export const f = async (a: T) => {\n  HIT",
            ["export const f = async (a: T) => {"],
        ),
        ("/A.java", "public void f() throws E {\n  HIT", ["public void f() throws E {"]),
        ("/a.rs", "impl<T> A<T> {\n  pub fn f() {\n    HIT", ["impl<T> A<T> {", "pub fn f() {"]),
        ("/a.yml", "jobs:\n  test:\n    os: linux\n    run: HIT", ["jobs:", "test:"]),
        ("/a.md@1", "# A\n## B\n```sh\n# comment\n```\nHIT", ["## B"]),
        ("/a.md", "# A\n## HIT", []),
        ("/transcripts/s.md", "## user\nhi\n## call Bash: ls\n## Usage\nHIT", ["## call Bash: ls"]),
        ("/a.pdf", "[page 3]\n# Terms\n[page 4]\nHIT", ["# Terms", "[page 4]"]),
        (
            "/a.txt",
            "Friday, 3 May 2024\nAl: see you on 9 May 2024\nBo: HIT",
            ["Friday, 3 May 2024"],
        ),
        ("/lease", "[page 3]\nRent\nChapter 4: HIT", ["[page 3]"]),
        ("/a.txt", "Chapter 2: Rain\nIt fell.\nHIT", ["Chapter 2: Rain"]),
        ("/a.txt", "2024-05-03 10:00:01 up\n# comment\nHIT", []),
    ],
    ids=range(18),
)
def test_a_hit_gets_the_lines_that_say_where_it_is(name, text, expected):
    assert around(name, text) == expected


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("", "id,name\n1,Al\n2,Bo", 0),
        ("", "id\tname\r\n1\tAl\r\n2\tBo\r", 0),
        ("", "Sales;;\n\nid;price;note\n1;2,5;x\n2;3,5;y", 2),
        ("", 'id,note\n1,"two\nlines"\n2,x', 0),
        ("", "| id | name |\n|---|---|\n| 1 | Al |\n| 2 | Bo |", 0),
        ("a.csv", "id,name", 0),
        ("a.csv", "1,2\n3,4\n5,6", None),
        ("", "Well, it rained all of the day\nSo, we stayed\nThen, we left", None),
        ("", "2024-05-03 10:00:01,123 INFO up\n" * 5, None),
        ("", "a = 1;\nb = 2;\nc = 3;", None),
        ("", "", None),
    ],
    ids=range(11),
)
def test_a_header_is_found_in_tables_only(name, text, expected):
    assert header_index(name, text.split("\n")) == expected


@given(
    st.recursive(
        st.just("HIT") | st.integers() | st.text(alphabet='{}[],:"\\é '),
        lambda inner: st.lists(inner) | st.dictionaries(st.text(alphabet='a{[,."\\é '), inner),
    ),
    st.sampled_from([None, 2]),
)
def test_the_path_at_an_offset_leads_to_the_value_there(value, indent):
    value = {"all": [value, "HIT", value]}
    text = json.dumps(value, indent=indent)
    offsets = [at for at in range(len(text)) if text.startswith("HIT", at)]
    paths = json_paths(text, reversed(offsets))
    assert len(set(paths)) == len(offsets)
    assert {jmespath.search(path, value) for path in paths} == {"HIT"}


def test_paths_in_a_large_text_a_cut_one_and_records():
    text = json.dumps({"rows": [{"n": n, "a b": f"v{n}"} for n in range(5000)]}, indent=1)
    assert json_path(text, text.index("v4321")) == 'rows[4321]."a b"'
    assert json_path(text[:-30], text.index('   "n": 77,')) == "rows[77].n"
    assert json_path('{"a": 1}\n{"a": [1, 2]}\n', 19) == "[1].a[1]"
    assert json_path('{"a": [1, 2]}\n', 10) == "a[1]"


@pytest.mark.parametrize("text", ["[INFO] ready, set", "", "[" * 5000], ids=range(3))
def test_other_text_has_no_path(text):
    assert json_path(text, len(text) // 2) is None
