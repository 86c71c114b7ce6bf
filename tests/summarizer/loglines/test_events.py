import pytest

from ctxfs.summarizer.loglines.events import event_kind


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (
            "2024-03-01 10:00:01,120 WARN lost peer 10.0.0.7:2181 after 30 ms",
            "2024-11-21 23:59:11,007 WARN lost peer 192.168.10.114:443 after 1200 ms",
        ),
        ("Jun  4 15:16:01 web sshd[1]: bad key", "Jul 24 01:02:03 web sshd[19939]: bad key"),
        (
            "job 6f1c2a9e-77b0-4c1d-9e55-0a1b2c3d4e5f stalled",
            "job ab12cd34-0000-4abc-8def-ffeeddccbbaa stalled",
        ),
        ("freed 0x7ffe3a at blk_-42", "freed 0xab0 at blk_7"),
        ("request 17 FAILED after 3 tries", "request 90210 FAILED after 12 tries"),
        ("\x1b[31mERROR\x1b[0m disk 1 full\r", "ERROR disk 2 full"),
        ("  ✓ adds numbers (3 ms)", "  ✓ adds numbers (41 ms)"),
    ],
)
def test_repeats_of_one_event_are_one_kind(one, other):
    assert event_kind(one) == event_kind(other)


@pytest.mark.parametrize(
    "template",
    [
        "FAILED tests/test_a.py::test_sum[{}] - assert False",
        "tests/test_a.py::test_sum[x y-{}] FAILED [ 10%]",
        "pkg{}/test_a.py::test_sum PASSED",
        "test_case_{} (suite.Cases) ... FAIL",
        "--- FAIL: TestParse/case_{} (0.00s)",
        "test parse::handles_{}_items ... FAILED",
        "  ✕ adds {} + 2 (5 ms)",
        "not ok 7 - retries {} times",
        "[ERROR] CartTest.holds{}Items:12 expected true",
        '10.0.0.1 - - "GET / HTTP/1.1" {}00 12',
        "error[E030{}]: see the index",
    ],
)
def test_test_names_statuses_and_error_codes_stay_apart(template):
    assert event_kind(template.format(2)) != event_kind(template.format(5))


def test_a_kind_reads_as_the_message():
    line = "2024-03-01 10:00:01,120 - WARN  [Worker:12] - Cannot reach 10.0.0.7:3888, try 2"
    assert event_kind(line) == "WARN [Worker:#] - Cannot reach #, try #"
