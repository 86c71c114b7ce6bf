import itertools

import pytest

from ctxfs.summarizer.previews import logs

WORDS = ["".join(letters) for letters in itertools.product("ghjkmnpqrstvwxz", repeat=3)]


def record(level, message, n=0):
    return f"2024-03-01 10:{n // 60 % 60:02}:{n % 60:02},120 {level} shop: {message}"


ROUTINE = [record("INFO", f"served order {n} without error", n) for n in range(300)]


def preview(lines):
    return logs.preview("\n".join(lines) + "\n", "", 440)


@pytest.mark.parametrize(
    "stamp", ["2024-03-01T10:00:01.1234567Z ", "2024-03-01T10:00:01.123456Z 01O "]
)
def test_a_runners_timestamps_hide_no_level_that_opens_a_line(stamp):
    lines = [f"{'IE'[n == 150]}0301 10:00:01.120000 7 shop.go:9] order {n}" for n in range(300)]
    assert "151: E0301" in preview(lines)
    assert preview(stamp + line for line in lines) == preview(lines)


def test_each_severe_event_is_shown_once_with_its_count():
    slow = [record("WARN", f"query took {n} ms", n) for n in range(40)]
    lost = [record("ERROR", f"lost 10.0.0.{n}:5432", n) for n in range(7)]
    assert preview([*ROUTINE, *slow, *lost, *ROUTINE]).splitlines()[:7] == [
        "Severe lines: 7 error, 40 warning. The first line of each kind, with its count:",
        f"1: {ROUTINE[0]}",
        "…",
        f"301: {slow[0]} (×40)",
        "…",
        f"341: {lost[0]} (×7)",
        "…",
    ]


@pytest.mark.parametrize(
    ("form", "routine", "severe"),
    [
        ("[Sun Dec 04 04:47:44 2005] [{}] {}", "notice", "error"),
        ("[Sun Dec 04 04:47:44.1 2005] [core:{}] [pid 7] {}", "info", "crit"),
        ("03-17 16:13:38.811  1702  2395 {} Shop: {}", "D", "E"),
        ("{}0301 10:00:01.000000 1 main.go:7] {}", "I", "E"),
        ("time=10:00:01 level={} msg='{}'", "info", "error"),
        ('{{"level":{},"msg":"{}"}}', "30", "50"),
        ("2024-03-01T10:00:01.120Z\t{}\t{}", "info", "error"),
        ("{}:root:{}", "INFO", "ERROR"),
        ('::1 - - [01/Mar/2024:10:00:01 +0000] "GET / HTTP/1.1" {} 9 {}', "200", "503"),
    ],
)
def test_levels_are_read_however_they_are_written(form, routine, severe):
    quiet = [form.format(routine, "no ERROR: all is well")] * 100
    shown = preview([*quiet, *[form.format(severe, "till is empty")] * 3, *quiet])
    assert shown.startswith("Severe lines: 3 ")
    assert f"101: {form.format(severe, 'till is empty')} (×3)" in shown


def test_without_levels_the_words_decide():
    quiet = ["Jun 14 15:16:01 web sshd[19]: session opened"] * 100
    shown = preview([*quiet, "Jun 14 15:16:02 web sshd[20]: authentication failure; uid=0", *quiet])
    assert "101: Jun 14 15:16:02 web sshd[20]: authentication failure" in shown


def test_a_word_that_takes_many_values_is_no_new_event():
    bounces = [record("ERROR", f"cannot mail {user} today") for user in WORDS[:20]]
    down = [record("ERROR", f"cannot reach the {part} today") for part in ("cache", "queue")]
    shown = preview([*ROUTINE, *bounces, *down])
    assert "cannot mail ggg today (×20)" in shown
    assert "cache" in shown
    assert "queue" in shown


def test_one_fatal_line_survives_thousands_of_different_errors():
    errors = [record("ERROR", f"{word} {word} broke") for word in WORDS]
    shown = preview([*errors[:1500], record("FATAL", "disk is gone"), *errors[1500:]])
    assert "1501: …FATAL shop: disk is gone" in shown
    assert "at least" in shown


def test_a_crash_without_a_level_is_shown_with_the_users_frame():
    crash = [
        "Traceback (most recent call last):",
        '  File "/app/cart.py", line 3, in load',
        "    return parse(text)",
        '  File "/venv/site-packages/parser.py", line 9, in parse',
        "    raise KeyError(name)",
        "KeyError: 'price'",
    ]
    shown = preview([*ROUTINE, *crash, *ROUTINE])
    assert "302: File \"/app/cart.py\", line 3, in load\n…\n306: KeyError: 'price'" in shown


def test_a_healthy_service_reads_as_healthy():
    shown = preview([*ROUTINE, record("INFO", "sync done: 9 passed, 0 failed")])
    assert shown.startswith("No line has the level of a warning or worse.")
