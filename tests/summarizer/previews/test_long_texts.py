import gc
import json
import tracemalloc

from ctxfs.storage import limits
from ctxfs.storage.content import Content
from ctxfs.summarizer import previews

ROUTINE = "2026-03-09 08:00:01 INFO 📦 served a request for the front page in time\n"
FATAL = "2026-03-09 08:00:02 FATAL the disk is full\n"


def test_a_long_log_is_previewed_without_being_decoded_whole():
    text = ROUTINE * 50_000 + FATAL + ROUTINE * 50_000
    expected, content = previews.preview(text, "", 440), Content(text.encode())
    tracemalloc.start()
    shown = previews.of_content(content, "", 440)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert shown == expected
    assert f"50001: {FATAL}" in shown
    assert peak < len(content.utf8) / 2


def test_long_json_that_looks_like_a_log_is_still_json():
    text = json.dumps([{"level": "INFO", "text": "served " * 40}] * 15_000, indent=1)
    assert previews.of_content(Content(text), "app.log", 440).startswith("JSON: [15000 ")
    assert gc.isenabled()


def test_a_long_table_of_events_is_still_a_table():
    text = "time,level,message\n" + f"08:00:01,INFO,{'served ' * 40}\n" * 15_000
    assert previews.of_content(Content(text), "", 440).startswith("Table of 15000 rows")


def test_a_text_too_long_to_parse_shows_its_ends():
    lines = limits.REQUEST_BYTES // 1000 + 1
    utf8 = b"name,words\n" + (b"one," + b"x" * 995 + b"\n") * lines + b"last,row\n"
    shown = previews.of_content(Content(utf8), "big.csv", 440)
    assert shown.startswith("1: name,words\n")
    assert shown.endswith(f"{lines + 2}: last,row")
