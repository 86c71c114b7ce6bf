import json
import os
import re
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from ctxfs.server import faults
from ctxfs.server.hosts import MODULES, load
from ctxfs.server.hosts.core import Core
from ctxfs.storage import tokens, usage

LOG = "".join(f"step {n}: compiled module_{n} in {n % 97} ms\n" for n in range(1000))
BLOCKS = [{"type": "text", "text": LOG}]
IMAGE = {"type": "image", "data": "AAAA", "mimeType": "image/png"}
GOAL = "Port the billing service to the zebra queue."


def respond(host, **event):
    with closing(Core(None, None, None)) as core:
        return load(host).respond({"session_id": "s1", **event}, core)


def claude(tool, response, arguments=None, **more):
    event = {"tool_name": tool, "tool_input": arguments or {}, "tool_response": response, **more}
    answer = respond("claude-code", hook_event_name="PostToolUse", **event)
    return answer and answer["hookSpecificOutput"]["updatedToolOutput"]


def codex(tool, response, **more):
    event = {"tool_name": tool, "tool_response": response, "tool_use_id": "c1", **more}
    answer = respond("codex", hook_event_name="PostToolUse", **event)
    return answer and answer["stopReason"]


def stored(store, stand_in):
    assert len(stand_in) < len(LOG) / 10
    return store.text(store.get(re.search(r"/outputs/[\w.-]+\w", stand_in)[0]))


def write_lines(path, *records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return str(path)


def run_hook(host, event, *options, python=()):
    command = [sys.executable, *python, "-m", "ctxfs.server.cli", "hook", host, *options]
    data = event if isinstance(event, bytes) else json.dumps(event).encode()
    return subprocess.run(command, input=data, capture_output=True, timeout=60)


def shell_event(output):
    response = {"stdout": output, "stderr": "", "interrupted": False}
    return {"hook_event_name": "PostToolUse", "tool_name": "Bash", "tool_response": response}


def test_claude_code_gets_the_same_shape_and_the_full_copy_is_stored(store, tmp_path):
    (tmp_path / "whole.txt").write_bytes(LOG.encode())
    response = {"stdout": LOG[:2000], "stderr": "warning", "interrupted": False, "isImage": False}
    copy = {"persistedOutputPath": str(tmp_path / "whole.txt"), "persistedOutputSize": len(LOG)}
    new = claude("Bash", response | copy)
    assert new.keys() == response.keys()
    assert stored(store, new["stdout"]) == LOG + "\nwarning"


@pytest.mark.skipif(os.name != "posix", reason="a FIFO")
def test_a_full_copy_that_is_no_regular_file_is_not_read_and_the_cut_is_told(store, tmp_path):
    os.mkfifo(tmp_path / "fifo")
    new = claude("Bash", {"stdout": LOG, "persistedOutputPath": str(tmp_path / "fifo")})
    assert stored(store, new["stdout"]) == LOG
    assert "The host cut this output" in new["stdout"]
    assert "Nothing is lost" not in new["stdout"]


def test_an_mcp_result_that_claude_code_saved_is_read_only_from_the_sessions_folder(
    store, tmp_path
):
    def replaced(file):
        file.parent.mkdir(parents=True)
        file.write_text(json.dumps({"result": LOG}, separators=",:"))
        notice = (
            f"Error: result (9 characters) exceeds it. Output has been saved to {file}.\nUse jq"
        )
        return claude("mcp__db__query", notice, transcript_path=str(tmp_path / "s1.jsonl"))

    assert replaced(tmp_path / "private/rows.txt") is None
    assert stored(store, replaced(tmp_path / "s1/tool-results/rows.txt")) == LOG


def test_a_file_that_was_asked_for_passes_until_it_is_very_large(store):
    def read(content):
        return claude("Read", {"type": "text", "file": {"content": content, "numLines": 9}})

    assert read(LOG) is None
    assert stored(store, read(LOG * 3)["file"]["content"]) == LOG * 3


def test_an_mcp_results_image_is_kept(store):
    text, image = claude("mcp__db__query", [*BLOCKS, IMAGE])
    assert (stored(store, text["text"]), image) == (LOG, IMAGE)
    assert codex("mcp__db__query", {"content": [*BLOCKS, IMAGE]}) is None


@pytest.mark.parametrize(
    ("tool", "arguments", "response"),
    [
        ("Read", {"file_path": "/a b/.env"}, {"type": "text", "file": {"content": LOG * 3}}),
        ("Bash", {"command": "sort <'config/prod.env'|uniq"}, {"stdout": LOG}),
        ("mcp__fs__get", {"paths": ["a.txt", "C:\\me\\.ssh\\id_rsa"]}, BLOCKS),
    ],
    ids=["read", "shell", "mcp"],
)
def test_a_credential_file_that_a_tool_read_is_not_stored(store, tool, arguments, response):
    assert claude(tool, response, arguments) is None
    assert store.files("/") == []


def test_an_embedded_file_is_replaced_also_where_only_text_can_come_back(store):
    file = {"type": "resource", "resource": {"uri": "repo://b.log", "text": LOG}}
    assert stored(store, claude("mcp__git__fetch", [file])[0]["resource"]["text"]) == LOG
    assert stored(store, codex("mcp__git__fetch", {"content": [file]})) == LOG


def test_a_search_for_what_looks_like_a_credential_file_is_stored(store):
    new = claude("Grep", {"content": LOG}, {"pattern": "process.env"})
    assert stored(store, new["content"]) == LOG


def test_ctxfs_never_offloads_its_own_replies():
    assert claude("mcp__ctxfs__read_file", BLOCKS) is None


@pytest.mark.parametrize("mark", ["cursor_version", "timestamp"])
def test_other_hosts_that_run_claude_codes_hooks_are_let_pass(mark):
    assert claude("Bash", {"stdout": LOG}, **{mark: "1"}) is None


def test_claude_code_stores_in_its_project_wherever_the_shell_has_gone(
    store, project, tmp_path, monkeypatch
):
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(project))
    new = claude("Bash", {"stdout": LOG}, cwd=str(tmp_path / "elsewhere"))
    assert stored(store, new["stdout"]) == LOG


def test_the_goal_is_put_back_after_a_compaction_even_if_the_transcript_is_gone(tmp_path):
    said = {"type": "user", "uuid": "u1", "message": {"role": "user", "content": GOAL}}
    path = write_lines(tmp_path / "s1.jsonl", said)
    assert respond("claude-code", hook_event_name="PreCompact", transcript_path=path) is None
    Path(path).unlink()

    start = {"hook_event_name": "SessionStart", "transcript_path": path}
    answer = respond("claude-code", source="compact", **start)["hookSpecificOutput"]
    assert GOAL in answer["additionalContext"]
    assert "/transcripts/s1.md" in answer["additionalContext"]
    assert respond("claude-code", source="startup", **start) is None
    assert respond("claude-code", source="compact", agent_id="a1", **start) is None


@pytest.mark.parametrize("host", ["claude-code", "codex"])
def test_no_transcript_is_no_fault(host):
    assert respond(host, hook_event_name="PreCompact", transcript_path=None) is None
    assert respond(host, hook_event_name="SessionStart", source="compact") is None


def test_output_that_codex_cut_is_taken_from_its_transcript(store, tmp_path):
    item = {"type": "CommandExecution", "id": "c1", "aggregated_output": LOG, "exit_code": 3}
    later = {**item, "id": "c2", "aggregated_output": LOG.upper()}
    path = write_lines(tmp_path / "t.jsonl", {}, *({"payload": {"item": i}} for i in (item, later)))
    text = codex("Bash", "Warning: truncated output\n" + LOG[:500], transcript_path=path)
    assert stored(store, text) == LOG
    assert text.endswith("\nExit code: 3")


def test_output_that_codex_cut_for_good_says_so():
    assert "The host cut this output" in codex("Bash", "Warning: truncated output\n" + LOG)


def test_saying_so_keeps_a_full_stand_in_within_its_budget():
    listing = "".join(f"src/part{n}/main.c:{n}:int x;\n" for n in range(2000))
    assert 450 < tokens.count(codex("Bash", "Warning: truncated output\n" + listing)) <= 500


def from_codex(output, tmp_path):
    item = {"type": "CommandExecution", "id": "c1", "exit_code": -1073741819}
    path = write_lines(tmp_path / "t.jsonl", {}, {"payload": {"item": item}})
    return codex("Bash", output, transcript_path=path)


def from_codex_mcp(output, _):
    return codex("mcp__db__query", {"content": [{"type": "text", "text": output}], "isError": True})


def from_opencode(output, _):
    result = {"output": output, "metadata": {"exit": -1073741819}}
    return respond("opencode", tool="bash", output=result)["output"]


def from_gemini(output, _):
    text = f"<untrusted_context>\nOutput: {output}\nExit Code: 3\n</untrusted_context>"
    event = {"tool_name": "run_shell_command", "tool_response": {"llmContent": text}}
    return respond("gemini", hook_event_name="AfterTool", **event)["reason"]


def from_claude_codes_read(output, _):
    new = claude("Read", {"type": "text", "file": {"content": output * 3, "startLine": 1200}})
    lines = new["file"]["content"].split("\n")
    return "\n".join(f"{n}\t{line}" for n, line in enumerate(lines, 1200))


@pytest.mark.parametrize(
    "received", [from_codex, from_codex_mcp, from_opencode, from_gemini, from_claude_codes_read]
)
@pytest.mark.parametrize("line", ["{n} ok", "def f{n}(a): pass", "Exit Code: {n}"])
def test_the_model_gets_at_most_500_tokens_with_all_that_is_put_around_a_stand_in(
    received, line, tmp_path
):
    output = "\n".join(line.format(n=n) for n in range(3000))
    assert 100 < tokens.count(received(output, tmp_path)) <= 500


def test_structured_content_is_stored_once_and_an_error_stays_one(store):
    twice = {"content": BLOCKS, "structuredContent": {"result": LOG}}
    assert stored(store, codex("mcp__db__query", twice)) == LOG
    text = codex("mcp__db__query", {**twice, "structuredContent": {"rows": 7}, "isError": True})
    assert stored(store, text) == LOG + '\n{"rows": 7}'
    assert text.startswith("The tool reported an error.")


def test_gemini_keeps_its_own_lines_around_the_stand_in(store, tmp_path):
    before = "<untrusted_context>\nOutput: "
    after = "\nExit Code: 3\nProcess Group PGID: 8\n</untrusted_context>"
    event = {
        "hook_event_name": "AfterTool",
        "tool_name": "run_shell_command",
        "tool_response": {"llmContent": before + LOG + after},
    }
    answer = respond("gemini", transcript_path=str(tmp_path / "chats/s.jsonl"), **event)
    call = answer["hookSpecificOutput"]["tailToolCallRequest"]
    text = Path(call["args"]["file_path"]).read_text("utf-8")
    assert (text[: len(before)], text[-len(after) :]) == (before, after)
    assert stored(store, text) == LOG
    assert respond("gemini", **event) == {"decision": "deny", "reason": text}


def test_gemini_gets_the_same_summary_in_each_request_until_the_next_compaction(tmp_path):
    def request(snapshot, *prompts):
        said = [{"id": p, "type": "user", "content": [{"text": p}]} for p in prompts]
        path = write_lines(tmp_path / "s.jsonl", {"projectHash": "h"}, *said)
        agreed = {"role": "model", "content": "Got it. Thanks for the additional context!"}
        sent = {"messages": [{"role": "user", "content": snapshot}, agreed]}
        event = {"hook_event_name": "BeforeModel", "transcript_path": path, "llm_request": sent}
        answer = respond("gemini", **event)["hookSpecificOutput"]
        return answer["llm_request"]["messages"][0]["content"]

    first = request("snapshot one", GOAL)
    assert first.startswith("snapshot one")
    assert GOAL in first
    assert request("snapshot one", GOAL, "Never touch the ledger.") == first
    assert "Never touch the ledger." in request("snapshot two", GOAL, "Never touch the ledger.")


def test_cursor_has_mcp_results_replaced_and_no_others(store, project):
    event = {
        "hook_event_name": "postToolUse",
        "workspace_roots": [str(project)],
        "tool_output": json.dumps({"content": BLOCKS, "isError": False}),
    }
    new = respond("cursor", tool_name="MCP:query", **event)["updated_mcp_tool_output"]
    assert (stored(store, new["content"][0]["text"]), new["isError"]) == (LOG, False)
    assert respond("cursor", tool_name="Shell", **event) == {}


def test_opencode_gets_the_fields_to_overwrite(store, tmp_path):
    (tmp_path / "whole").write_bytes(LOG.encode())
    output = {"output": "cut", "metadata": {"outputPath": str(tmp_path / "whole"), "exit": 1}}
    assert stored(store, respond("opencode", tool="bash", output=output)["output"]) == LOG
    new = respond("opencode", tool="db_query", output={"content": BLOCKS})
    assert stored(store, new["content"][0]["text"]) == LOG


@pytest.mark.parametrize("host", MODULES)
def test_an_unknown_event_changes_nothing(host):
    assert not load(host).respond({}, Core(None, None, None))


def test_the_command_takes_a_bom_and_a_lone_surrogate(store):
    event = b"\xef\xbb\xbf" + json.dumps(shell_event(LOG + "\ud800")).encode()
    answer = json.loads(run_hook("claude-code", event).stdout)["hookSpecificOutput"]
    assert stored(store, answer["updatedToolOutput"]["stdout"]).startswith(LOG)
    assert [(row.tool, row.calls) for row in usage.history(store)] == [("Bash", 1)]


def test_no_saving_is_counted_if_the_stand_in_cannot_be_delivered(store, tmp_path):
    (tmp_path / "tool-outputs").write_text("a file where a folder belongs")
    event = {"hook_event_name": "AfterTool", "session_id": "s1", "tool_name": "grep"}
    event |= {"tool_response": {"llmContent": LOG}, "transcript_path": f"{tmp_path}/chats/s.jsonl"}
    assert run_hook("gemini", event).stdout == b""
    assert usage.history(store) == []


def test_no_saving_is_counted_for_an_answer_that_the_host_could_not_parse(store):
    event = shell_event(LOG)
    event["tool_response"]["seconds"] = float("nan")
    assert run_hook("claude-code", event).stdout == b""
    assert usage.history(store) == []


@pytest.mark.parametrize("event", [b"", b"[]", {"hook_event_name": "PostToolUse"}])
def test_a_fault_lets_the_original_pass_and_is_logged(event):
    run = run_hook("codex", event)
    assert (run.returncode, run.stdout, run.stderr) == (0, b"", b"")
    assert "hook codex" in faults.recent()[0]


def test_a_store_that_cannot_be_written_lets_the_original_pass(tmp_path):
    (tmp_path / "a file").touch()
    run = run_hook("claude-code", shell_event(LOG), "--home", str(tmp_path / "a file"))
    assert (run.returncode, run.stdout, run.stderr) == (0, b"", b"")


def test_wrong_arguments_are_explained_without_blocking_the_call():
    run = run_hook("emacs", {})
    assert (run.returncode, run.stdout) == (1, b"")
    assert b"HOST is one of claude-desktop" in run.stderr


@pytest.mark.parametrize("host", ["claude-code", "codex", "gemini", "cursor", "opencode"])
def test_letting_a_small_result_pass_imports_no_store(host):
    run = run_hook(host, shell_event("ok"), python=("-X", "importtime"))
    assert b"ctxfs.server.hosts.core" in run.stderr
    assert not re.search(rb"ctxfs\.storage|dataclasses|click|tiktoken", run.stderr)
