import pytest
from hypothesis import given
from hypothesis import strategies as st

from ctxfs.storage.search.meaning import passages, speakers


def spans(text):
    return [(passage.first, passage.after) for passage in passages.cut(text.encode())]


def test_each_function_is_one_passage():
    first = 'def greet(name):\n    """Say hello."""\n\n    print(name)\n'
    assert spans(f"{first}\n\ndef leave(name):\n    exit(name)\n") == [(0, 4), (6, 8)]


def test_short_lines_of_prose_are_joined_and_long_ones_stand_alone():
    lines = ["Ann: well", "Bo: " + "some words " * 10, "Ann: " + "other words " * 10]
    assert spans("\n".join(lines)) == [(0, 2), (2, 3)]


def test_a_log_has_one_passage_for_each_kind_of_line():
    lines = [f"12:00:{n:02} served request {n * 977:x}f00d123 in {n}ms" for n in range(50)]
    lines[30] = "12:00:30 \x1b[31mdisk is full\x1b[0m"
    found = passages.cut("\n".join(lines).encode())
    assert [(p.first, p.gist) for p in found] == [(0, "served request in"), (30, "disk is full")]


def test_a_long_line_is_cut_between_words_and_loses_none():
    line = " ".join(f"{a}{b}{c}" for a in "abcdefgh" for b in "aeiou" for c in "klmnopqrst")
    found = passages.cut(line.encode())
    assert len(found) > 1
    assert " ".join(p.gist for p in found) == line
    assert all(line[p.column :].startswith(p.gist) for p in found)


def test_names_from_code_are_given_to_the_model_as_words():
    assert (
        passages.gist("self.parseHeader(max_size=4096, utf8)") == "self parse Header max size utf8"
    )


@pytest.mark.parametrize("text", ["东京 是 日本的首都", "Москва большой город", "12 34 0xff", "=>"])
def test_what_the_model_cannot_read_has_no_passage(text):
    assert spans(text) == []


@given(st.text("ab 1\n\r\t\x1b[mé東\u2028"))
def test_passages_lie_within_the_page(text):
    assert all(0 <= first < after <= text.count("\n") + 1 for first, after in spans(text))


def test_only_those_who_speak_are_taken_out_of_a_query():
    page = b"Team Lead: hello\nBo: hi\n" * 3 + b"Note: once\n"
    query = "the team lead's note on Boston"
    assert speakers.without(query, speakers.named(query, [page])) == "the  note on Boston"
