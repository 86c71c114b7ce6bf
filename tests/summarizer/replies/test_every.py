import json
import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ctxfs.storage import tokens
from ctxfs.storage.errors import CtxfsError

shares_the_store = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


def every_line(ctxfs, query, mode, budget):
    found, offset = [], 0
    while offset is not None:
        reply = ctxfs.search(query, path="/t.txt", mode=mode, offset=offset, max_tokens=budget)
        assert tokens.count(reply) <= budget
        found += map(int, re.findall(r"^(\d+): ", reply, re.M))
        offset = int(more[1]) if (more := re.search(r"offset=(\d+)$", reply)) else None
    return found


@shares_the_store
@given(
    st.lists(st.text("abé .", max_size=9), min_size=1, max_size=30),
    st.sampled_from(["ab", "é", "a.", " ", "^a", "b$", "^$", "a*", r"a\s+b", r"^\w+$", "[^a]b"]),
    st.sampled_from([60, 150]),
)
def test_exact_and_regex_agree_with_a_plain_scan(ctxfs, lines, query, budget):
    ctxfs.offload("\n".join(lines) + "\n", path="/t.txt")
    for mode, pattern in (("exact", re.escape(query)), ("regex", query)):
        expected = [n for n, line in enumerate(lines, 1) if re.search(pattern, line)]
        assert every_line(ctxfs, query, mode, budget) == expected


@shares_the_store
@given(
    st.text(max_size=300),
    st.integers(1, 40),
    st.integers(50, 300),
    st.sampled_from(["ranked", "exact"]),
)
def test_no_search_reply_passes_its_budget(ctxfs, text, times, budget, mode):
    ctxfs.offload(f"{text} needle {text}\n" * times, path="/t.txt")
    reply = ctxfs.search("needle", mode=mode, max_tokens=budget)
    assert "needle" in reply or "By kind" in reply
    assert tokens.count(reply) <= budget


def test_the_count_is_true_across_pages_and_files(ctxfs):
    for path in ("/a.txt", "/b.txt"):
        ctxfs.offload("".join(f"{path} {n} hit hit\nmiss\n" for n in range(3000)), path=path)
    assert ctxfs.search("hit", mode="exact").startswith(
        "[ctxfs] / has 6,000 matching lines in 2 files"
    )
    assert ctxfs.search("hit", mode="exact", offset=-1).endswith(
        "/b.txt\n5999: /b.txt 2999 hit hit"
    )


def test_an_overflow_opens_with_counts_by_kind(ctxfs):
    lines = [f"10:00:{n % 60:02} WARN disk {n} is slow" for n in range(500)]
    ctxfs.offload("\n".join([*lines, "10:09:09 WARN fan stopped"]), path="/t.log")
    assert ctxfs.search("WARN", mode="exact").split("\n")[2:4] == [
        "500× WARN disk # is slow (line 1)",
        "1× WARN fan stopped (line 501)",
    ]


def test_a_capture_group_counts_distinct_values_in_any_alphabet(ctxfs):
    ctxfs.offload("user=José user=Li\nuser=José\n", path="/t.txt")
    assert ctxfs.search(r"user=(\w+)", mode="regex").split("\n")[1:3] == [
        "2× José (line 1)",
        "1× Li (line 1)",
    ]


def test_many_captures_fit_one_reply_by_sharing_their_starts(ctxfs):
    names = [
        f"shop/tests/unit/test_{a}.py::TestCheckout::test_{n}" for a in "ab" for n in range(40)
    ]
    ctxfs.offload("".join(f"FAILED {name} - oops\n" for name in names), path="/t.log")
    rows = ctxfs.search(r"^FAILED (\S+)", mode="regex").split("\n")[2:]
    assert rows[:3] == ["shop/tests/unit/", " test_a.py::TestCheckout::", "  test_0"]
    assert len(rows) == 3 + len(names)


def test_a_line_matches_as_shown_and_as_stored(ctxfs):
    ctxfs.offload("2026-04-22T16:09:37.3317193Z \x1b[31mFAILED\x1b[0m one\r\n", path="/t.txt")
    assert every_line(ctxfs, "^FAILED one$", "regex", 100) == [1]
    assert every_line(ctxfs, "16:09:37", "exact", 100) == [1]


@pytest.mark.parametrize("mode", ["exact", "regex"])
def test_a_letter_is_found_where_json_escaped_it(ctxfs, mode):
    ctxfs.offload(json.dumps(["é🙂"] * 3000 + ["Müller"] + ["é"] * 3000), path="/t.json")
    assert "M\\u00fcller" in ctxfs.search("Müller", mode=mode)


def test_a_catastrophic_pattern_is_harmless(ctxfs):
    ctxfs.offload("a" * 100_000 + "!\n", path="/t.txt")
    assert "no match" in ctxfs.search("^(?:a+)+$", mode="regex")


@pytest.mark.parametrize(
    ("query", "mode", "advice"),
    [
        ("a(", "regex", 'missing \\).*mode="exact"'),
        ("a(?=b)", "regex", "no lookaround"),
        ("a\nb", "exact", "one line"),
        ("", "ranked", "read_file"),
    ],
)
def test_a_search_that_cannot_work_says_what_would(ctxfs, query, mode, advice):
    with pytest.raises(CtxfsError, match=advice):
        ctxfs.search(query, mode=mode)
