import json
import re

import pytest

from ctxfs.storage import tokens

FILLER = "".join(f"nothing of note {'abcdefg'[n % 7]} here\n" for n in range(400))


def best_line(ctxfs, query):
    reply = ctxfs.search(query)
    number = re.match(r"\[ctxfs\] \S+ best: line (\d+)", reply)[1]
    return re.search(rf"^{number}: (.*)", reply, re.M)[1]


@pytest.mark.parametrize(
    ("query", "line"),
    [
        ("connecting", "the connection dropped"),
        ("who bought it", "Ana will buy a boat"),
        ("http header", "x = parseHTTPHeader(raw)"),
        ("parsehttpheader", "x = parseHTTPHeader(raw)"),
        ("retries", "MAX_RETRIES = 4"),
        ("configuration", "cfg = load()"),
        ("TS2345", "error TS2345: bad argument"),
        ("3f9a1c0", "commit 3f9a1c0de77b4be1"),
        ("app/main.py", "at src/app/main.py:12"),
        ("cafe zurich", "Café in Zürich"),
        ("café", "cafe\u0301 au lait"),
        ("首都", "東京は日本の首都です"),
        ("ПРИВЕТ", "он сказал привет"),
        ("Müller", '{"user": "J\\u00fcrgen M\\u00fcller"}'),
        ("田中", '{"user": "\\u7530\\u4e2d"}'),
        ("refused", '{"log": "dialled\\nrefused"}'),
        ("reports", "C:\\reports\\new"),
        ("timeuot", "the timeout is 5 s"),
        ('a AND (boat OR "', "Ana will buy a boat"),
    ],
)
def test_a_word_is_found_however_it_is_written(ctxfs, query, line):
    ctxfs.offload(f"{FILLER}{line}\n{FILLER}", path="/t.txt")
    assert best_line(ctxfs, query) == line


def test_an_address_is_found_whole_among_many_of_its_parts(ctxfs):
    lines = [
        f"from 10.{n % 20}.{n % 17}.{n % 19} to 12.10.14.13 after 14 or 13" for n in range(6000)
    ]
    lines[1234] = "from 10.13.14.99 with love"
    ctxfs.offload("\n".join(lines) + "\n" + "99 10 13 14\n" * 2000, path="/t.txt")
    assert best_line(ctxfs, "10.13.14.99") == lines[1234]


def test_the_one_line_with_every_word_is_found_when_each_word_is_common(ctxfs):
    names = [
        f"{colour} {bird}" for colour in ("amber", "jade", "teal") for bird in ("ibis", "wren")
    ]
    lines = [f"The code of the {names[1 + n % 5]} desk is {n}." for n in range(9000)]
    lines[1234] = "The code of the amber ibis desk is secret."
    ctxfs.offload("\n".join(lines), path="/t.txt")
    assert best_line(ctxfs, "code of the amber ibis desk") == lines[1234]


def test_rows_that_lack_a_word_do_not_pad_those_that_have_all(ctxfs):
    rows = [
        f"{n},{'Köln' if n % 3 else 'Oslo'},{'paid' if n % 40 else 'refunded'}" for n in range(900)
    ]
    ctxfs.offload("\n".join(["id,city,status", *rows]), path="/t.csv")
    reply = ctxfs.search("refunded Oslo")
    assert (reply.count("Oslo,refunded"), reply.count("Köln")) == (8, 0)


def test_a_misspelling_is_owned_up_to(ctxfs):
    ctxfs.offload("the timeout is 5 s\n", path="/t.txt")
    assert 'no "timeuot", took words like "timeout"' in ctxfs.search("timeuot")


def test_a_real_word_is_not_taken_for_a_misspelling(ctxfs):
    ctxfs.offload("I think the cache is warm\n", path="/t.txt")
    assert "not found: things" in ctxfs.search("cache things")


def test_no_match_says_so_and_shows_no_text(ctxfs):
    ctxfs.offload(FILLER, path="/t.txt")
    reply = ctxfs.search("zeppelin")
    assert "no match" in reply
    assert "\n" not in reply


def test_a_query_of_punctuation_is_taken_exactly(ctxfs):
    ctxfs.offload("a\nx => y\n", path="/t.txt")
    assert ctxfs.search("=>").endswith("2: x => y")


def test_a_definition_comes_before_its_uses_and_a_hit_names_its_function(ctxfs):
    uses = "".join(
        f"def user{n}():\n    a = 1\n    return settle_invoice({n})\n\n" for n in range(30)
    )
    body = "    x = 1\n" * 20
    ctxfs.offload(f"{uses}def settle_invoice(n):\n{body}    raise Overdrawn\n", path="/t.py")
    assert best_line(ctxfs, "settle_invoice") == "def settle_invoice(n):"
    assert "def settle_invoice(n):" in ctxfs.search("overdrawn")


def test_a_hit_in_a_chat_carries_its_date_from_the_page_before(ctxfs):
    chat = "Ana: well, that is how it goes\n" * 170
    ctxfs.offload(f"[9 June 2023]\n{chat}Ben: I adopted a puppy\n", path="/t.txt")
    assert "1: [9 June 2023]" in ctxfs.search("puppy")


def test_a_hit_in_a_table_carries_the_header(ctxfs):
    rows = "".join(f"{n},town{n},{n * 3}\n" for n in range(2000))
    ctxfs.offload(f"id,city,sales\n{rows}7,Lisbon,1\n", path="/t.csv")
    assert "1: id,city,sales" in ctxfs.search("lisbon")


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("mode", ["ranked", "exact"])
def test_a_hit_in_json_carries_its_path(ctxfs, indent, mode):
    users = [{"id": n, "city": "Lisbon" if n == 700 else "Oslo"} for n in range(2000)]
    ctxfs.offload(json.dumps({"users": users}, indent=indent), path="/t.json")
    assert "[at users[700].city]" in ctxfs.search("Lisbon", mode=mode)


@pytest.mark.parametrize("mode", ["ranked", "exact"])
def test_a_hit_in_a_huge_line_has_a_column_that_leads_to_it(ctxfs, mode):
    ctxfs.offload("é lorem " * 9000 + "needle" + " ipsum" * 9000, path="/t.txt")
    shown, column = re.search(
        r"1: …(.*needle.*)… \[column=(\d+)\]", ctxfs.search("needle", mode=mode)
    ).groups()
    assert f"1: {shown}" in ctxfs.read_file("/t.txt", column=int(column))


def test_repeats_of_an_event_collapse_but_test_names_do_not(ctxfs):
    events = "".join(f"2026-01-01 10:00:{n:02} WARN disk {n} is slow\n" for n in range(60))
    tests = "".join(f"FAILED tests/test_disk.py::test_case_{n}\n" for n in range(5))
    ctxfs.offload(events + tests, path="/t.log")
    assert re.findall(r"is slow.*", ctxfs.search("slow")) == [
        "is slow [60× alike; also line 1, 2, 3…]"
    ]
    assert ctxfs.search("failed").count("FAILED") == 5


def test_statuses_sought_numbers_and_causes_keep_events_apart(ctxfs):
    statuses = "".join(
        f"10:00:{n:02} ERROR call {n} gave status {429 if n % 9 else 503}\n" for n in range(45)
    )
    trace = "10:01:00 ERROR Unhandled\nTraceback (most recent call last):\n" + '  File "a.py"\n' * 6
    ctxfs.offload(f"{statuses}{trace}KeyError: id\n{trace}OSError: full\n", path="/t.log")
    assert re.search(r"status 503 \[5× alike", ctxfs.search("status 503"))
    assert re.search(r"call 17 gave status 429$", ctxfs.search("call 17"), re.M)
    assert re.findall(r"\w+Error", ctxfs.search("unhandled")) == ["KeyError", "OSError"]


def test_only_the_newest_version_and_the_scope_are_searched(ctxfs):
    ctxfs.offload("ship on Monday", path="/a/plan.md")
    ctxfs.offload("ship on Friday", path="/a/plan.md")
    ctxfs.offload("ship on Sunday", path="/b/plan.md")
    assert re.findall(r"\w+day", ctxfs.search("ship", path="/a")) == ["Friday"]
    assert re.findall(r"\w+day", ctxfs.search("ship", path="/a/plan.md@1")) == ["Monday"]


@pytest.mark.parametrize("budget", [50, 100, 400])
def test_following_the_offsets_gives_each_hit_once(ctxfs, budget):
    ctxfs.offload(
        "".join(f"a wombat called {a}{b}\n" for a in "bcdfgh" for b in "aeiou"), path="/t.txt"
    )
    seen, offset = [], 0
    while offset is not None:
        reply = ctxfs.search("wombat", offset=offset, max_tokens=budget)
        assert tokens.count(reply) <= budget
        seen += re.findall(r"^(\d+): ", reply, re.M)
        offset = int(more[1]) if (more := re.search(r"offset=(\d+)$", reply)) else None
    assert sorted(map(int, seen)) == [*range(1, 31)]


@pytest.mark.parametrize(
    ("long", "short"), [("object", "obj"), ("error", "err"), ("directory", "dir"), ("text", "txt")]
)
def test_the_word_that_was_asked_for_beats_its_short_form(ctxfs, long, short):
    wanted = f"the {long} was thrown away early today"
    ctxfs.offload(
        f"{FILLER}the {short} was thrown away today\n{FILLER}{wanted}\n{FILLER}", path="/t"
    )
    assert best_line(ctxfs, long) == wanted


@pytest.mark.parametrize("path", ["/report.pdf", "/REPORT.PDF", "/Report.Docx"])
def test_a_documents_page_is_cited_from_the_stored_page_before(ctxfs, path):
    ctxfs.offload("[page 1]\n" + "filler text goes here\n" * 300 + "## Stock\nzebra\n", path=path)
    assert "1: [page 1]" in ctxfs.search("zebra").splitlines()


def test_repeats_are_counted_past_the_lines_that_fill_the_reply(ctxfs):
    events = [
        f"2024-05-03 10:00:{n % 60:02} ERROR pool lost {'xyz'[n % 3]}ray {n}" for n in range(900)
    ]
    ctxfs.offload("\n".join(events), path="/a.log")
    ctxfs.offload(FILLER.replace("note", "pool"), path="/b.txt")
    assert "[300× alike" in ctxfs.search("pool lost", max_tokens=150)
