"""Past a limit comes a refusal, in a process that may take little memory and processor time."""

import json
import re
import subprocess
import sys

import pytest

pytest.importorskip("resource")

CALLER = """
import json, resource, sys
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
resource.setrlimit(resource.RLIMIT_DATA, (600 << 20, 600 << 20))
from ctxfs.server.api import Ctxfs, CtxfsError

ctxfs = Ctxfs(allow=["/dev"])
ctxfs.offload("[" * 100_000 + "]" * 100_000, path="/deep.json", focus="x")
ctxfs.offload("a" * 100_000 + "!", path="/a.txt")
for tool, arguments in json.load(sys.stdin):
    try:
        print(json.dumps(str(getattr(ctxfs, tool)(**arguments))))
    except CtxfsError as error:
        print(json.dumps(str(error)))
"""
TALK = [{"role": "user", "content": "Hello"}]
CALLS = [
    ("offload", {"file": "huge.log"}, "256 MB"),
    ("summarize_transcript", {"file": "huge.log"}, "256 MB"),
    ("offload", {"file": "/dev/zero"}, "regular file"),
    ("summarize_transcript", {"file": "/dev/zero"}, "regular file"),
    ("summarize_transcript", {"messages": '{"a":' * 100_000}, "200 levels"),
    ("compact_transcript", {"messages": "[" * 100_000, "context_window": 9000}, "200 levels"),
    ("read_file", {"path": "/deep.json", "query": "@"}, "200 levels"),
    ("read_file", {"path": "/a.txt", "max_tokens": 10**30}, "max_tokens"),
    ("search", {"query": "a", "max_tokens": 10**30}, "max_tokens"),
    ("summarize_transcript", {"messages": TALK, "max_tokens": 10**30}, "max_tokens"),
    ("read_file", {"path": "/a.txt", "start_line": 10**30}, "past the end"),
    ("read_file", {"path": "/" + "*a" * 100 + "b"}, "Nothing is stored"),
    ("search", {"query": "(a+)+$", "mode": "regex"}, "no match"),
    ("search", {"query": "((a{999}){999}){999}", "mode": "regex"}, "Bad regex"),
    ("search", {"query": "a " * 1_000_000}, "2,?000"),
    ("offload", {"content": "x", "path": "/a" * 1_000_000}, "240"),
]


@pytest.mark.sqlite
def test_each_limit_is_named_within_a_cap_on_memory_and_time(project, monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")  # it reserves memory for each core
    with (project / "huge.log").open("wb") as sparse:
        sparse.truncate(4 << 30)
    calls = json.dumps([call[:2] for call in CALLS]).encode()
    printed = subprocess.check_output([sys.executable, "-c", CALLER], input=calls, timeout=120)
    for (tool, _, expected), reply in zip(CALLS, printed.splitlines(), strict=True):
        assert re.search(expected, json.loads(reply)), (tool, expected)
