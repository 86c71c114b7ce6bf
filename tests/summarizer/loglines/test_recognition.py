import inspect
import textwrap

import pytest

from ctxfs.summarizer.loglines.recognition import is_log
from ctxfs.summarizer.previews import logs

PROSE = "The build failed again, and it was an error to think that nobody would notice it.\n"


@pytest.mark.parametrize(
    "line",
    [
        "2024-03-01 10:00:01 INFO the worker has taken one more of the jobs that were waiting",
        "Jun 14 15:16:01 web sshd[19939]: session opened",
        '10.0.0.1 - - [01/Mar/2024:10:00:01 +0000] "GET / HTTP/1.1" 200 12',
        "[   12.345678] usb 1-1: new device",
        "tests/test_a.py::test_sum PASSED",
        "   Compiling serde v1.0.200",
        "src/a.ts(1,7): error TS2322: wrong type",
    ],
)
def test_one_page_is_enough_to_know_a_log(line):
    assert is_log(((line + "\n") * 200)[:4096])


def test_any_output_that_ends_in_a_crash_is_a_log():
    output = "apples\n" * 2000
    assert not is_log(output)
    assert is_log(output + 'Traceback (most recent call last):\n  File "a.py", line 1\nKeyError: 1')


@pytest.mark.parametrize(
    "text",
    [
        "",
        PROSE * 100,
        f"[10:01:02] Ann: {PROSE}" * 100,
        PROSE * 20 + "Traceback (most recent call last):\n" + PROSE * 20,
        "2024-03-01 10:00:01,17,apples\n" * 100,
        inspect.getsource(textwrap),
    ],
    ids=["empty", "prose", "chat", "letter", "table", "source"],
)
def test_other_text_is_declined(text):
    assert logs.preview(text, "", 440) is None
