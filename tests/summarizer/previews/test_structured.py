"""Previews of JSON and of tables."""

import csv
import io
import json
import re

import pytest

from ctxfs.summarizer.previews import preview
from ctxfs.summarizer.query import run_query

JOBS = [
    {"id": n, "status": "failed" if n in (333, 555) else "ok", "note": f"job {n}"}
    for n in range(900)
]


def shown(text):
    return preview(text, "", 440)


def as_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def suggested(text):
    query = json.loads(re.search(r'query=(".*")', shown(text))[1])
    return json.loads(run_query(text, query, 2000))


def as_table(delimiter=",", before="", rows=JOBS):
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter).writerows([rows[0], *(row.values() for row in rows)])
    return before + out.getvalue()


def test_json_shows_its_shape_its_failures_a_sample_and_a_query():
    assert shown(json.dumps({"next": "c2", "jobs": JOBS})).split("\n") == [
        'JSON: {next: "c2", jobs: [900 × {id: int, status: "ok"|"failed", note: str}]}',
        'Counts of status: "ok" ×898, "failed" ×2',
        "These stand out:",
        'jobs[333] ×2: {"id":333,"status":"failed","note":"job 333"}',
        'Sample jobs[0]: {"id":0,"status":"ok","note":"job 0"}',
        "Try query=\"jobs[?status=='failed'] | [:5]\"",
    ]


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(JOBS, indent=2),
        as_lines(JOBS),
        json.dumps(json.dumps(JOBS)),
        json.dumps({"content": [{"type": "text", "text": json.dumps({"jobs": JOBS})}]}),
        json.dumps({"content": [{"type": "text", "text": json.dumps({"content": JOBS})}]}),
        json.dumps({"all runs": [{"jobs": JOBS[n : n + 300]} for n in (0, 300, 600)]}),
        json.dumps({"by_id": {f"j{job['id']}": job for job in JOBS}}),
    ],
    ids=["pretty", "lines", "string", "envelope", "same key", "nested", "map"],
)
def test_the_suggested_query_finds_the_failures(text):
    assert [job["id"] for job in suggested(text)] == [333, 555]


@pytest.mark.parametrize(
    ("usual", "odd"),
    [
        ({"error": None}, {"error": {"code": "E1"}}),
        ({"errors": 0}, {"errors": 2}),
        ({"ok": True}, {"ok": False}),
        ({"http": {"status_code": 200}}, {"http": {"status_code": 503}}),
        ({"level": 30}, {"level": 50}),
        ({"exitCode": 0}, {"exitCode": 137}),
        ({"log": "INFO no error"}, {"log": "ERROR it's gone"}),
    ],
)
def test_a_failure_is_found_however_it_is_recorded(usual, odd):
    text = as_lines({"n": n, **(odd if n == 40 else usual)} for n in range(80))
    assert "[40] (line 41)" in shown(text)
    assert suggested(text) == [{"n": 40, **odd}]


def test_a_service_log_shows_each_severe_event_once_with_its_count():
    events = [{"level": "info", "msg": f"served {n}"} for n in range(3000)]
    for n in range(0, 3000, 10):
        events[n] = {"level": "error", "msg": f"timeout after {n} ms"}
    events[1501] = {"level": "fatal", "msg": "out of memory"}
    rows = re.findall(r"(?m)^\[.*", shown(as_lines(events) + "panic: boom\n"))
    assert rows == [
        '[1501] (line 1502): {"level":"fatal","msg":"out of memory"}',
        '[0] (line 1) ×300: {"level":"error","msg":"timeout after 0 ms"}',
    ]


def test_lines_that_are_not_json_are_shown():
    assert shown(as_lines(JOBS) + "Killed\n").endswith("1 line is not JSON:\n901: Killed")


def test_healthy_records_have_no_outliers():
    text = as_lines({"n": n, "errors": [], "msg": "0 errors"} for n in range(500))
    assert "stand out" not in shown(text)
    assert len(suggested(text)) == 5


def test_a_number_far_above_the_rest_stands_out():
    text = json.dumps([{"ms": 90_000 if n == 77 else 100 + n} for n in range(500)])
    assert '[77]: {"ms":90000}' in shown(text)


def test_text_in_an_envelope_is_previewed_without_line_numbers_of_its_own():
    reply = shown(json.dumps({"code": 0, "stdout": as_table()}))
    assert "Text in stdout:\nTable of 900 rows" in reply
    assert not re.search(r"(?m)^\d+: ", reply)


@pytest.mark.parametrize(
    ("delimiter", "before"), [(",", ""), (";", "Jobs, May;;\n\n"), ("\t", "\ufeff"), ("|", "")]
)
def test_a_table_shows_its_size_header_and_failures(delimiter, before):
    reply, above = shown(as_table(delimiter, before)), before.count("\n")
    assert reply.startswith("Table of 900 rows and 3 columns")
    assert re.search(rf"(?m)^{above + 1}: \W?id.status.note$", reply)
    assert re.search(rf'(?m)^{above + 335}: 333.failed.job 333  ← status is "failed", ×2$', reply)


def test_a_cell_with_line_breaks_is_one_row_and_numbers_stay_true():
    reply = shown(as_table(rows=[{**job, "note": "a,\nb"} for job in JOBS]))
    assert reply.startswith("Table of 900 rows")
    assert '\n668: 333,failed,"a,…' in reply


def test_a_code_fence_around_a_table_is_no_row():
    assert shown(f"```csv\n{as_table()}```\n").startswith("Table of 900 rows")


def drawn(form, rule):
    head, *body = (form.format(*row) for row in [JOBS[0], *(job.values() for job in JOBS)])
    return "\n".join([head, rule, *body, ""])


MARKDOWN = drawn("| {} | {} | {} |", "|---|---|---|")
ODD_TABLES = {
    "psql": drawn(" {} | {} | {}", "---+---+---") + "(900 rows)\n\nTime: 3.1 ms\n",
    "mysql": drawn("| {} | {} | {} |", "+---+---+---+") + "900 rows in set (0.01 sec)\n",
    "escaped bar": MARKDOWN.replace("job 3", "job \\| 3"),
    "indented": drawn("  | {} | {} | {} |", "  |---|---|---|"),
    "no closing bar": drawn("| {} | {} | {}", "|---|---|---"),
    "bars and a backslash": as_table("|").replace("33|", "33\\|"),
    "bars and quotes": as_table("|", rows=[{**job, "note": "a|b\nc"} for job in JOBS]),
    "a quote never closed": as_table().replace("job 300", '"job 300'),
    "two never closed": as_table().replace("job 300", '"job 300').replace("job 400", '"job 400'),
    "one in the first row": as_table("\t").replace("job 0", '"job 0'),
    "inches": as_table("\t").replace("job 300", '"job 300').replace("job 400", 'job 400"'),
    "a space after a quote": as_table().replace("333,failed", '"3\n33" ,failed'),
}


@pytest.mark.parametrize("table", ODD_TABLES.values(), ids=ODD_TABLES)
def test_rows_and_failures_are_counted_however_the_table_was_written(table):
    size, counts = shown(table).split("\n")[:2]
    assert size.startswith("Table of 900 rows and 3 columns")
    assert counts == 'Counts of status: "ok" ×898, "failed" ×2'


def test_rows_of_another_width_are_counted():
    assert "1 row with another number of cells, the first at line 902" in shown(as_table() + "9,o")
