import json
import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ctxfs.storage import tokens
from ctxfs.storage.errors import CtxfsError

CLIPPED = re.compile(r"… \[[\d,]+ more characters: (.*)\]$")


def arguments(hint):
    return {name: int(value) for name, value in re.findall(r"(\w+)=(\d+)", hint)}


def follow(ctxfs, path, budget, **start):
    """Each line's text, pieced together by doing only what the replies say."""
    lines = {}
    while start is not None:
        reply = ctxfs.read_file(path, max_tokens=budget, **start)
        assert tokens.count(reply) <= budget
        rows = reply.split("\n")[1:]
        start = arguments(rows.pop()) if rows[-1].startswith("Next: ") else None
        for row in rows:
            number, _, text = row.partition(": ")
            if clipped := CLIPPED.search(text):
                [rest] = follow(ctxfs, path, budget, **arguments(clipped[1])).values()
                text = text[: clipped.start()] + rest
            elif start and "column" in start and start["start_line"] == int(number):
                text = text.removesuffix("…")
            lines[int(number)] = lines.get(int(number), "") + text
    return lines


visible = st.text(st.characters(exclude_categories=["Cc", "Cs"]), max_size=12)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.tuples(visible, st.sampled_from([1, 1, 9, 150])), min_size=1, max_size=8),
    st.sampled_from([50, 120, 200, 700]),
)
def test_following_the_hints_visits_every_character_once(ctxfs, pieces, budget):
    lines = [text * times for text, times in pieces]
    ctxfs.offload("\n".join(lines) + "\n", path="/t.txt")
    assert follow(ctxfs, "/t.txt", budget) == dict(enumerate(lines, 1))


def test_one_huge_line_is_paged_by_column(ctxfs):
    line = json.dumps([{"id": n, "name": f"é{n}"} for n in range(3000)], ensure_ascii=False)
    ctxfs.offload(line, path="/t.json")
    assert follow(ctxfs, "/t.json", 2000) == {1: line}


def test_a_very_long_line_is_clipped_and_the_read_goes_on(ctxfs):
    ctxfs.offload("first\n" + "word " * 5000 + "\nlast\n", path="/t.txt")
    *_, long, last = ctxfs.read_file("/t.txt").split("\n")
    assert last == "3: last"
    assert re.search(r"start_line=2, end_line=2, column=\d+\]$", long)


def test_a_range_keeps_its_end_in_the_hint(ctxfs):
    ctxfs.offload("".join(f"line {n}\n" for n in range(1, 901)), path="/t.txt")
    assert list(follow(ctxfs, "/t.txt", 200, start_line=100, end_line=400)) == [*range(100, 401)]
    assert ctxfs.read_file("t.txt", start_line=-2).split("\n")[1:] == [
        "899: line 899",
        "900: line 900",
    ]


def test_a_hint_on_a_small_page_still_names_the_path(ctxfs):
    ctxfs.offload("line\n" * 99, path="/notes/t.txt")
    assert 'read_file(path="/notes/t.txt", start_line=' in ctxfs.read_file(
        "/notes/t.txt", max_tokens=60
    )


def test_decoration_is_hidden_but_reachable(ctxfs):
    ctxfs.offload("2026-04-22T16:09:37.3317193Z \x1b[31mred\x1b[0m\r\n", path="/t.log")
    heading, row = ctxfs.read_file("/t.log").split("\n")
    assert (row, "hidden" in heading) == ("1: red", True)
    assert ctxfs.read_file("/t.log", column=1).endswith("3317193Z ␛[31mred␛[0m")


@pytest.mark.parametrize(
    ("call", "advice"),
    [
        ({"start_line": 9}, "The last is start_line=2"),
        ({"start_line": 2, "end_line": 1}, "not a count"),
        ({"column": 99}, "The last is column=3"),
        ({"max_tokens": 10**9}, "use 50 to 100000"),
        ({"query": "a.b"}, "JSON"),
    ],
)
def test_a_read_that_cannot_work_says_what_would(ctxfs, call, advice):
    ctxfs.offload("one\ntwo\n", path="/t.txt")
    with pytest.raises(CtxfsError, match=advice):
        ctxfs.read_file("/t.txt", **call)


def test_a_listing_has_titles_and_pages_like_a_file(ctxfs):
    assert "is empty" in ctxfs.read_file()
    for n in range(40):
        ctxfs.offload(f"# Title {n}\n", path=f"/{'ab'[n % 2]}/{n}.md")
    first = ctxfs.read_file(max_tokens=300)
    assert re.search(
        r"Folders: /a/ \(20\), /b/ \(20\)\n1: /b/39.md \(1 line, \d{4}-.*\) Title 39", first
    )
    assert len(set(follow(ctxfs, "/a", 300).values())) == 20
