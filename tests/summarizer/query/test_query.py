import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ctxfs.storage import limits, tokens
from ctxfs.storage.errors import CtxfsError
from ctxfs.summarizer.query import run_query
from ctxfs.summarizer.query.notation import expression, literal
from ctxfs.summarizer.query.shape import describe

JOBS = [
    {"id": n, "name": f"Job-{n}", "state": "failed" if n % 100 == 7 else "ok", "port": str(n)}
    for n in range(300)
]
BODY = json.dumps({"total": 300, "jobs": JOBS})
LINES = "".join(json.dumps(job) + "\n" for job in JOBS)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
)


def result(text, query):
    return json.loads(run_query(text, query, 2000))


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("jobs[?state=='failed'].id", [7, 107, 207]),
        ("jobs[?id>`297`].id", [298, 299]),
        ("jobs[?state=='lost']", []),
        ("count_by(jobs, &state)", {"ok": 297, "failed": 3}),
        ("count_by(jobs, &id<`1`)", {"false": 299, "true": 1}),
        ("group_by(jobs, &state).failed[].id", [7, 107, 207]),
        ("unique(jobs[].state)", ["ok", "failed"]),
        ('unique(`[1, true, "1", {"a":1,"b":2}, {"b":2,"a":1}]`) | length(@)', 4),
        ("items(jobs[0])[0]", ["id", 0]),
        ("lower(jobs[-1].name)", "job-299"),
        ("jobs[0].name[0:3]", "Job"),
        ("join('+', jobs[:2].port)", "0+1"),
    ],
)
def test_a_question_takes_one_query(query, expected):
    assert result(BODY, query) == expected


@pytest.mark.parametrize(
    "text",
    [
        LINES,
        LINES.replace("\n", "\r\n\r\n"),
        "\ufeff" + json.dumps(JOBS, indent=2),
        "\n".join(json.dumps(job, indent=2) for job in JOBS),
        json.dumps(json.dumps(JOBS)),
        json.dumps(json.dumps(json.dumps(JOBS))),
        json.dumps({"content": [{"type": "text", "text": json.dumps(JOBS)}], "isError": False}),
        json.dumps([{"type": "text", "text": json.dumps(JOBS)}]),
        json.dumps({"stdout": LINES, "stderr": ""}),
    ],
    ids=range(9),
)
def test_records_are_one_array_however_they_were_printed(text):
    assert result(text, "[?state=='failed'].id") == [7, 107, 207]
    assert result(text, "length(@)") == 300


def test_an_envelope_keeps_its_own_keys():
    text = json.dumps({"status": 200, "body": BODY})
    assert [result(text, q) for q in ("status", "total", "body.jobs[1].id")] == [200, 300, 1]


@pytest.mark.parametrize(
    ("text", "note"),
    [
        (LINES + '{"id": 300, "na', "line 301 is not JSON"),
        (f"Found these:\n```json\n{json.dumps(JOBS, indent=1)}\n```", "3 lines are not JSON"),
    ],
    ids=["cut", "fenced"],
)
def test_lines_that_are_not_json_are_counted(text, note):
    reply = run_query(text, "length(@)", 200)
    assert reply.startswith("300\n")
    assert note in reply


@pytest.mark.parametrize("query", ["jobs[?port>`5`]", "jobs[?id=='5']"])
def test_comparing_a_string_with_a_number_is_pointed_out(query):
    assert run_query(BODY, query, 200).startswith("[]\nNote: a string was compared with a number")


def test_a_key_that_is_nowhere_is_named_beside_the_real_ones():
    reply = run_query(BODY, "jobs[?status=='failed']", 500)
    assert 'No key "status"' in reply
    assert 'state: "ok"|"failed"' in reply


def test_a_record_without_the_field_does_not_fail_a_text_filter():
    text = '[{"m": "Disk FULL"}, {}]'
    assert result(text, "[?contains(lower(m), 'full')].m") == ["Disk FULL"]


@pytest.mark.parametrize("budget", [80, 300, 1000])
@pytest.mark.parametrize(
    "value",
    [JOBS, {"a b": {"jobs": JOBS}}, {f"k{n}": n for n in range(5000)}, ["word " * 9000]],
    ids=["array", "nested", "map", "string"],
)
def test_a_result_that_is_too_large_gives_a_query_that_fits(value, budget):
    text = json.dumps(value)
    reply = run_query(text, "@", budget)
    assert reply.startswith("The result is too large")
    narrower = json.loads(re.search(r'query=(".*")', reply)[1])
    assert run_query(text, narrower, budget) == reply.split("\n")[-1]


def test_the_shape_has_lengths_types_and_optional_keys():
    value = {"next": None, "rows": [{"id": 1, "tags": []}, {"id": 2.5, "tags": [1, 2], "x": "y"}]}
    assert describe(value, 200) == (
        '{next: null, rows: [2 × {id: int|float, tags: [0-2 × int], x?: "y"}]}'
    )


def test_big_integers_and_any_character_survive():
    text = r'{"n": 123456789012345678901234567890, "s": "é中😀\ud800\u2028\u001b"}'
    assert run_query(text, "[n, s]", 99) == (
        r'[123456789012345678901234567890,"é中😀\ud800\u2028\u001b"]'
    )
    assert result('{"a": ["é"]}', "to_string(a)") == '["é"]'


@pytest.mark.parametrize(
    ("text", "query", "cause"),
    [
        (BODY, ".jobs[]", "at character 1"),
        (BODY, "jobs[?id > 5]", "backticks"),
        (BODY, "jobs[", "ends early"),
        (BODY, "", "empty"),
        (BODY, "jobs[::0]", "zero"),
        (BODY, "&jobs", "not valid JMESPath"),
        (BODY, "(" * 900 + "a" + ")" * 900, "not valid JMESPath"),
        (BODY, "distinct(jobs)", "unique"),
        (BODY, "count_by(jobs, state)", "Put & before"),
        (BODY, "length(job)", 'No key "job"'),
        ("[1]", " | ".join(["[@,@][]"] * 60), "was stopped"),
        ("[1]", "[@,@] | " * 60 + "to_string(@)", "was stopped"),
        ("plain words", "a", "neither"),
        ("", "a", "neither"),
        (BODY[:-9], "total", "line 1 column"),
        (json.dumps(JOBS, indent=1)[:-9], "[0]", "neither"),
        ("[" * 201 + "]" * 201, "@", "200 levels"),
        ("[" * 500_000, "@", "200 levels"),
    ],
    ids=range(18),
)
def test_a_failure_names_its_cause(text, query, cause):
    with pytest.raises(CtxfsError, match=cause):
        run_query(text, query, 500)


def test_nesting_up_to_the_limit_is_read():
    text = "[" * limits.JSON_DEPTH + "]" * limits.JSON_DEPTH
    assert run_query(text, "@", 2000) == text


@given(VALUES, st.integers(1, 120), st.sampled_from(["@", "nowhere", "[@, @]"]))
def test_no_reply_passes_its_budget(value, budget, query):
    assert tokens.count(run_query(json.dumps(value), query, budget)) <= budget


@given(st.text(), st.text(max_size=20))
def test_any_key_and_text_can_be_written_in_a_query(key, text):
    query = f"[?{expression([key])}=={literal(text)}] | length(@)"
    assert result(json.dumps([{key: text}, {key: text + "x"}]), query) == 1
