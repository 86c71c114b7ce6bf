"""Previews of the output of builds and tests."""

import re
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ctxfs.storage import tokens
from ctxfs.summarizer.previews import logs

PASSING = [f"tests/test_api.py::test_error_handling_{n} PASSED" for n in range(300)]
FAILING = [
    *PASSING,
    "src/cart.c:12:5: error: unknown type name 'money'",
    "   12 |     money total;",
    *PASSING,
    "make: *** [Makefile:4: cart.o] Error 1",
]


def preview(lines, budget=440):
    return logs.preview("\n".join(lines) + "\n", "run.log", budget)


def test_a_real_pytest_run_shows_each_failed_test_its_reason_and_the_verdict(project):
    passing = "".join(f"def test_error_{n}(): pass\n" for n in range(100))
    failing = "def test_total():\n    assert 2 + 2 == 5\ndef test_load():\n    {}['cart']\n"
    (project / "test_shop.py").write_text(failing + passing)
    command = [sys.executable, "-m", "pytest", "-v", "--color=yes", "--disable-plugin-autoload"]
    shown = preview(subprocess.run(command, capture_output=True, text=True).stdout.splitlines())
    for fact in ("test_total", "(2 + 2) == 5", "test_load", "KeyError: 'cart'", "2 failed, 100"):
        assert fact in shown
    assert "test_error_" not in shown


def test_one_error_among_routine_lines_is_shown_with_true_numbers_and_gaps():
    assert preview(FAILING).splitlines() == [
        "…",
        "301: src/cart.c:12:5: error: unknown type name 'money'",
        "302: 12 |     money total;",
        "…",
        "603: make: *** [Makefile:4: cart.o] Error 1",
    ]


@pytest.mark.parametrize(
    "decorated",
    [
        "{}\r",
        "\x1b[1;31m{}\x1b[0m",
        "^[[31m{}^[[0m",
        "2024-03-01T10:00:01.1234567Z {}",
        " 10%\r 60%\r\x1b[K{}",
    ],
)
def test_decoration_changes_nothing(decorated):
    assert preview(map(decorated.format, FAILING)) == preview(FAILING)


def test_a_time_on_each_line_is_cut_and_marked():
    shown = preview(f"[2024-03-01T10:00:01.123Z] {line}" for line in [*FAILING, "1 failed"])
    assert "301: …src/cart.c:12:5: error: unknown type name 'money'" in shown


def test_a_passing_run_reads_as_passing():
    summary = ["Found 0 errors.", "300 passed, 0 failed in 2.1s"]
    shown = preview([*PASSING[:150], "ValueError: provoked", "  its detail", *PASSING, *summary])
    assert shown.endswith("453: Found 0 errors.\n454: 300 passed, 0 failed in 2.1s")
    assert "its detail" not in shown
    assert tokens.count(shown) < 150


def test_what_passing_go_tests_print_is_no_finding():
    test = [
        "=== RUN   TestRetry",
        "    retry_test.go:9: attempt failed",
        "--- PASS: TestRetry (0s)",
    ]
    shown = preview([*test * 50, "PASS", "ok  \tshop/cart\t0.2s"])
    assert shown.endswith("151: PASS\n152: ok  \tshop/cart\t0.2s")
    assert "×" not in shown


def test_a_pass_does_not_hide_a_failure_before_it():
    shown = preview(["--- FAIL: TestSum (0.00s)", "  got 3", "FAIL", *PASSING, "300 passed in 1s"])
    assert "1: --- FAIL: TestSum (0.00s)\n2: got 3" in shown


def test_the_command_that_failed_outweighs_errors_of_those_that_did_not():
    noise = [f"error: no cache for {'x' * n}" for n in range(1, 60)]
    step = ["##[group]Run ./check", "These files need formatting:", "src/cart.js"]
    ending = ["##[error]Process completed with exit code 1.", "##[group]Run ./upload"]
    shown = preview(["##[group]Run ./restore", *noise, *step, *ending, *noise])
    assert "\n".join(f"{n}: {line}" for n, line in enumerate([*step, ending[0]], 61)) in shown


def test_a_long_trace_keeps_its_cause_and_the_users_frames():
    library = [f"\tat org.junit.runners.Runner.step{'s' * n}(Runner.java:{n})" for n in range(25)]
    trace = [
        "java.lang.IllegalStateException: bad quantity",
        *library,
        "\tat shop.Cart.add(Cart.java:31)",
        "Caused by: java.lang.NumberFormatException: x",
        *library,
        "\tat shop.Cart.parse(Cart.java:12)",
    ]
    shown = preview([*PASSING, *trace], budget=120)
    for fact in ("bad quantity", "Cart.java:31", "NumberFormatException", "Cart.java:12"):
        assert fact in shown


def test_repeats_of_an_error_are_counted_and_leave_room_for_others():
    repeats = [f"a.ts({n},7): error TS2322: Type 'string' is not a number." for n in range(90)]
    shown = preview([*repeats[:45], "a.ts(9,1): error TS2304: Cannot find 'nope'.", *repeats[45:]])
    assert shown.count("TS2322") == 1
    assert "(×90)" in shown
    assert "46: a.ts(9,1): error TS2304" in shown


def test_a_long_line_keeps_both_ends():
    shown = preview([*PASSING, "error: cannot run " + "-Ilib " * 200 + "too many arguments"])
    assert re.search(r"301: error: cannot run .*….*too many arguments$", shown)


def test_an_error_in_the_middle_of_a_huge_line_is_found():
    shown = preview([*PASSING, "x; " * 100_000 + "TypeError: f is no function" + "; y" * 100_000])
    assert re.search(r"301: ….*TypeError: f is no function.*…", shown)


def test_a_verdict_between_wide_rules_is_kept():
    assert "300 passed in 2s" in preview([*PASSING, f"{'=' * 400} 300 passed in 2s {'=' * 400}"])


FRAGMENTS = [*FAILING[299:302], "FAILED a::b", "1 passed", "10:00:01 ERROR x", "##[error]", "E   a"]
FRAGMENTS += [
    "##[group]Run a",
    "\n",
    "\n",
    "\n",
    "\r",
    "\x1b[",
    "\x1b]0;",
    "\0",
    "\ud800",
    "错" * 300,
]


@given(st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=5)), st.integers(0, 500))
def test_any_log_stays_within_budget_and_cannot_drive_a_terminal(fragments, budget):
    text = "".join(fragments)
    shown = logs.preview(text, "run.log", budget) or ""
    assert tokens.count(shown) <= budget
    assert not re.search(r"[\x00-\x08\x0b-\x1f\ud800-\udfff]", shown)
    numbers = [int(number) for number in re.findall(r"(?m)^(\d+): ", shown)]
    assert numbers == sorted(set(numbers))
    assert all(1 <= number <= text.count("\n") + 1 for number in numbers)
