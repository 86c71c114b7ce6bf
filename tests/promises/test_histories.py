"""Histories that go back, are rewritten, or hold what the providers' and hosts' own types allow."""

import json

import pytest

from ctxfs.storage.pages import Stream
from ctxfs.summarizer.formats import read_messages
from ctxfs.summarizer.transcripts import record_file
from ctxfs.summarizer.transcripts.recording import record

FIRST, WITHDRAWN, LAST = (
    "Please port the parser to Rust.",
    "Never use the zebra library.",
    "Always keep the quokka tests.",
)
LOG = "".join(f"step {n}: compiled module_{n}\n" for n in range(2000))


def claude(uuid, parent, role, content, **more):
    return {
        "type": role,
        "uuid": uuid,
        "parentUuid": parent,
        "message": {"content": content},
    } | more


def codex(role, text):
    return {"type": "response_item", "payload": {"type": "message", "role": role, "content": text}}


REWOUND = {
    "claude-code": [
        claude("1", None, "user", FIRST),
        claude("2", "1", "assistant", "Started."),
        claude("3", "2", "user", WITHDRAWN),
        claude("4", "3", "assistant", "Understood."),
        claude("5", "2", "user", LAST),
    ],
    "gemini": [
        {"id": "1", "type": "user", "content": FIRST},
        {"id": "3", "type": "user", "content": WITHDRAWN},
        {"id": "4", "type": "gemini", "content": "Understood."},
        {"$rewindTo": "3"},
        {"id": "5", "type": "user", "content": LAST},
    ],
    "codex": [
        codex("user", FIRST),
        codex("user", WITHDRAWN),
        codex("assistant", "Understood."),
        {"type": "event_msg", "payload": {"type": "thread_rolled_back", "num_turns": 1}},
        codex("user", LAST),
    ],
}


@pytest.mark.parametrize("lines", REWOUND.values(), ids=REWOUND)
def test_turns_that_were_taken_back_stay_in_the_transcript_but_not_the_summary(
    ctxfs, project, lines
):
    for end in (3, len(lines)):
        (log := project / "log.jsonl").write_text(
            "".join(json.dumps(x) + "\n" for x in lines[:end])
        )
        file = record_file(ctxfs.store, log)
    summary = ctxfs.summarize_transcript(session="log")
    assert [said in summary for said in (FIRST, WITHDRAWN, LAST)] == [True, False, True]
    assert WITHDRAWN in ctxfs.store.text(file)


def test_a_line_that_claude_code_writes_twice_takes_nothing_back(ctxfs):
    lines = [*REWOUND["claude-code"][:4], claude("5", "4", "user", LAST)]
    summary = ctxfs.summarize_transcript([*lines, lines[2]])
    assert all(said in summary for said in (FIRST, WITHDRAWN, LAST))


def test_the_reason_for_a_denied_permission_is_the_users():
    call = {"type": "tool_use", "id": "t", "name": "Bash", "input": {}}
    text = (
        "Permission for this tool use was denied. The tool use was rejected (nothing was written). "
        f"The user said:\n{LAST}"
    )
    result = {"type": "tool_result", "tool_use_id": "t", "content": text, "is_error": True}
    lines = [claude("1", None, "assistant", [call]), claude("2", "1", "user", [result])]
    said = read_messages([lines[0], lines[1] | {"toolUseResult": "Error"}])[1].entries[-1]
    assert (said.kind, said.text) == ("user", LAST)


def step(n, masked=False):
    call = {"id": f"c{n}", "function": {"name": "sh", "arguments": "{}"}}
    output = "[omitted]" if masked else f"output {n}\n" * 20
    return [
        {"role": "assistant", "tool_calls": [call]},
        {"role": "tool", "tool_call_id": f"c{n}", "content": output},
    ]


def user(text):
    return [{"role": "user", "content": text}]


def steps(count, unmasked=1000):
    return [message for n in range(count) for message in step(n, n < count - unmasked)]


def talk(count):
    answer = [{"role": "assistant", "content": "Done."}]
    return [message for n in range(count) for message in user(f"Request {n}.") + answer]


REWRITERS = {
    "masks old results": lambda n: user(FIRST) + steps(n, unmasked=3),
    "masks all but the last result": lambda n: user(FIRST) + steps(n, unmasked=1),
    "keeps its state in the first message": lambda n: user(f"{FIRST} Step {n}.") + steps(n),
    "adds its state as a last message": lambda n: user(FIRST) + steps(n) + user(f"Step {n}."),
    "adds its state to the last message": lambda n: talk(n) + user(f"Request {n}. It is {n}:00."),
}


@pytest.mark.parametrize("history", REWRITERS.values(), ids=REWRITERS)
def test_a_caller_that_rewrites_on_every_turn_stores_in_step_with_its_turns(ctxfs, history):
    store, sizes = ctxfs.store, []
    for n in range(1, 41):
        path = record(store, read_messages(history(n)), "run").file.path
        assert ctxfs.messages(path) == history(n)
        sizes.append(sum(len(store.stream(f, Stream.MESSAGES)) for f in store.files("/")))
    assert len(store.files("/")) <= 3
    assert sizes[39] - sizes[29] < 1.1 * (sizes[29] - sizes[19])


def test_a_rewritten_turn_is_what_is_summarised_and_compacted(ctxfs):
    rules = ["Never use tabs.", "Never use emus.", WITHDRAWN, LAST]
    for n, rule in enumerate(rules, 10):
        history = user(f"{FIRST} {rule}") + steps(n)
        fitted = ctxfs.compact_transcript(history, context_window=9000, session="run", max_turns=12)
        assert [each for each in rules if each in fitted.messages[0]["content"]] == [rule]
    assert WITHDRAWN in ctxfs.store.text(ctxfs.store.get("/transcripts/run~2.md"))


def test_a_branch_of_a_rewritten_history_has_the_rewritten_turns(ctxfs):
    for n in range(5, 9):
        record(ctxfs.store, read_messages(user(f"State {n}") + steps(n)), "run")
    branch = user("State 8") + steps(2) + user(LAST)
    assert ctxfs.messages(record(ctxfs.store, read_messages(branch), "run").file.path) == branch


def test_responses_items_that_configure_the_run_outlast_a_summary(ctxfs):
    tools = {"type": "additional_tools", "role": "developer", "tools": []}
    clock = {"type": "current_time_reminder", "current_time": "noon"}
    history = [tools, *talk(5), clock]
    for n in range(3):
        history = ctxfs.compact_transcript(
            history + talk(6), context_window=9000, max_turns=10
        ).messages
        assert (history.count(tools), clock in history) == (1, False), n


def test_a_large_output_of_the_responses_shell_tool_becomes_a_stand_in(ctxfs):
    printed = {"stdout": LOG, "stderr": "oh", "outcome": {"type": "exit", "exit_code": 2}}
    history = [
        *user(FIRST),
        {"type": "shell_call", "call_id": "c", "action": {"commands": ["make"]}},
        {"type": "shell_call_output", "call_id": "c", "output": [printed]},
    ]
    [fitted] = ctxfs.compact_transcript(history, context_window=99_000).messages[2]["output"]
    assert fitted["stdout"].startswith("[ctxfs] /outputs/")
    assert fitted | {"stdout": LOG} == printed


def test_a_stand_in_keeps_a_results_tool_references_and_replaces_its_text_documents(ctxfs):
    reference = {"type": "tool_reference", "tool_name": "deploy"}
    document = {"type": "document", "source": {"type": "text", "data": LOG}}
    result = {"type": "tool_result", "tool_use_id": "t", "status": "failed"}
    history = [
        *user(FIRST),
        {
            "role": "assistant",
            "content": [{"type": "tool_use", "id": "t", "name": "f", "input": {}}],
        },
        *user([result | {"content": [document, reference]}]),
    ]
    fitted = ctxfs.compact_transcript(history, context_window=99_000, session="run")
    text, *rest = fitted.messages[2]["content"][0]["content"]
    assert (text["text"][:17], rest) == ("[ctxfs] /outputs/", [reference])
    assert "## result f → failed" in ctxfs.read_file("/transcripts/run.md")
