"""Real messages and events with parts replaced by anything. `pytest -m slow` runs far more."""

import contextlib
import json
import re
import subprocess
import sys
import uuid
from pathlib import Path

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from ctxfs.server.api import CtxfsError
from ctxfs.storage import tokens

TESTS = Path(__file__).parent.parent
LARGE = "".join(f"step {n}: compiled module_{n} \ud83d\n" for n in range(700))
WORDS = st.sampled_from(
    ["", "\ud800", "a\0b", "## user", "[ctxfs] ", "../x", "Error: \udc00", LARGE]
)
ANYTHING = st.recursive(
    WORDS | st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(WORDS, inner, max_size=2),
    max_leaves=3,
)
ARGUMENTS = {"file_path": "a.py", "command": "make", "content": "x = 1\n" * 99}
USE = {"type": "tool_use", "id": "t", "name": "Write", "input": ARGUMENTS}
RESULT = {"type": "tool_result", "tool_use_id": "t", "content": LARGE, "is_error": False}
ASK = {"role": "user", "content": "Please fix the build. Never skip a test."}
DONE = {"role": "assistant", "content": [{"type": "text", "text": "Done."}]}
CALL = {"name": "sh", "arguments": json.dumps(ARGUMENTS)}
HISTORIES = [
    [
        ASK,
        {"role": "assistant", "content": [USE]},
        {"role": "user", "content": [RESULT]},
        DONE,
        ASK,
    ],
    [
        {"role": "system", "content": "Be brief."},
        ASK,
        {"role": "assistant", "tool_calls": [{"id": "t", "function": CALL}]},
        {"role": "tool", "tool_call_id": "t", "content": LARGE},
        DONE,
    ],
    [
        ASK,
        {"type": "function_call", "call_id": "t", **CALL},
        {"type": "function_call_output", "call_id": "t", "output": LARGE},
        {"type": "shell_call_output", "call_id": "u", "output": [{"stdout": LARGE}]},
        DONE,
    ],
    [
        {"type": "human", "data": ASK},
        {"type": "ai", "content": "", "tool_calls": [{"id": "t", "name": "sh", "args": ARGUMENTS}]},
        {"type": "tool", "tool_call_id": "t", "content": LARGE},
    ],
    [
        {"type": "user", "uuid": "1", "parentUuid": "0", "message": ASK},
        {"type": "assistant", "uuid": "2", "message": {"content": [USE]}},
        {"type": "user", "uuid": "3", "message": {"content": [RESULT]}, "toolUseResult": ARGUMENTS},
        {"$rewindTo": "2"},
        {"type": "event_msg", "payload": {"type": "thread_rolled_back", "num_turns": 1}},
    ],
]
fuzzed = settings(suppress_health_check=list(HealthCheck))


def places(value):
    keys = (
        range(len(value)) if isinstance(value, list) else value if isinstance(value, dict) else ()
    )
    return [(), *((key, *rest) for key in keys for rest in places(value[key]))]


def replaced(value, place, new):
    if not place:
        return new
    copy = value.copy()
    copy[place[0]] = replaced(value[place[0]], place[1:], new)
    return copy


@st.composite
def damaged(draw, values):
    value = draw(st.sampled_from(values))
    for _ in range(draw(st.integers(1, 3))):
        value = replaced(value, draw(st.sampled_from(places(value)[::-1])), draw(ANYTHING))
    return value


@fuzzed
@given(history=damaged(HISTORIES))
@example(history=replaced(HISTORIES[2], (1, "name"), "\ud800"))
def test_any_history_is_summarised_and_compacted_or_refused_with_a_message(ctxfs, history):
    session = uuid.uuid4().hex
    with contextlib.suppress(CtxfsError):
        summary = ctxfs.summarize_transcript(history, session=session, max_tokens=300)
        assert tokens.fits(summary.encode().decode(), 300)
        fit = {"context_window": 3000, "session": session, "keep_recent": 1, "max_turns": 2}
        once = ctxfs.compact_transcript(history, **fit)
        twice = ctxfs.compact_transcript(history, **fit)
        assert json.dumps(vars(once)) == json.dumps(vars(twice))


EVENT = {
    "session_id": "s",
    "tool_name": "Bash",
    "tool_input": ARGUMENTS,
    "tool_response": {
        "stdout": LARGE,
        "llmContent": LARGE,
        "content": [{"type": "text", "text": LARGE}],
    },
}
EVENTS = [
    {**EVENT, "hook_event_name": name, "source": "compact", "transcript_path": "missing"}
    for name in ("PostToolUse", "AfterTool", "postToolUse", "SessionStart", "Stop")
]
# The hook's own entry point, once for each line of input, since a process for each is too slow.
HOOKS = """
import io, sys
from ctxfs.server.hosts import hook

for line in sys.__stdin__.buffer:
    host, _, event = line.partition(b" ")
    sys.stdin = io.TextIOWrapper(io.BytesIO(event))
    print(hook.main([host.decode()]), flush=True)
"""


@pytest.fixture
def hooks():
    line = [sys.executable, "-c", HOOKS]
    with subprocess.Popen(line, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        yield process


@fuzzed
@given(
    host=st.sampled_from(["claude-code", "codex", "gemini", "cursor", "opencode"]),
    event=damaged(EVENTS),
    length=st.none() | st.integers(0, 200),
)
def test_a_hook_never_blocks_a_call_and_names_only_what_is_stored(
    store, hooks, host, event, length
):
    hooks.stdin.write(f"{host} {json.dumps(event)[:length]}\n".encode())
    hooks.stdin.flush()
    if (answer := hooks.stdout.readline().strip()) != b"0":
        assert isinstance(json.loads(answer), dict)
        assert all(store.find(path.decode()) for path in re.findall(rb"/outputs/[\w.-]+\w", answer))
        assert hooks.stdout.readline().strip() == b"0"


@pytest.mark.slow
@pytest.mark.parametrize(
    "tests",
    [
        "promises/test_fuzzing.py",
        "summarizer/formats",
        "summarizer/transcripts",
        "server/proxy/test_framing.py",
    ],
)
def test_the_properties_hold_for_thousands_of_fresh_examples(tests):
    words = [TESTS / tests, "-q", "-m", "hypothesis", "--hypothesis-profile=long"]
    assert subprocess.run([sys.executable, "-m", "pytest", *words]).returncode == 0
