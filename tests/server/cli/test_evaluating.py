import base64
import json
import re
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
from click.testing import CliRunner

from ctxfs.server.cli.group import ctxfs

HOSTILE = "<script>alert(1)</script> [/bold] \x1b[2J\x9b $body"


def evaluate(*arguments):
    return CliRunner().invoke(ctxfs, ["eval", *arguments], catch_exceptions=False)


@pytest.fixture
def talk():
    turns = [f"User: Step {n} is next.\nAssistant: It is done." for n in range(12)]
    Path("talk.txt").write_text("\n".join(["User: Rename the app to Quill.", *turns]))
    asked = [{"question": "What do we rename the app to?", "keywords": ["quill", "never said"]}]
    Path("asked.json").write_text(json.dumps(asked))
    return ["talk.txt", "--questions", "asked.json"]


class Endpoint(BaseHTTPRequestHandler):
    """Searches for the question if it has tools, and repeats what it finds."""

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        last = request["messages"][-1]
        message = {"content": last["content"] if last["role"] == "tool" else "No idea."}
        if "tools" in request and last["role"] == "user":
            arguments = json.dumps({"query": last["content"].rpartition(". ")[2]})
            function = {"name": "search", "arguments": arguments}
            message = {"tool_calls": [{"id": "c", "type": "function", "function": function}]}
        self.send_response(400 if len(request["messages"]) > self.server.most_messages else 200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [{"message": message}]}).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def endpoint():
    pytest.importorskip("openai")
    with HTTPServer(("127.0.0.1", 0), Endpoint) as server:
        server.requests, server.most_messages = [], 100
        server.options = ["--model", "m", "--model-url", f"http://127.0.0.1:{server.server_port}"]
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_with_no_argument_it_says_what_it_measured_and_leaves_no_data(tmp_path):
    result = evaluate("--min-recall", "0.8")
    assert result.exit_code == 0
    assert re.search(r"full history +last 12 +summary \+ last 8 +ctxfs", result.stdout)
    assert re.search(r"Recoverable text +100% .* 100%", result.stdout)
    assert "No model was asked" in result.stdout
    assert not (tmp_path / "data").exists()


def test_the_users_database_is_not_used(talk):
    result = CliRunner().invoke(ctxfs, ["eval", *talk], env={"CTXFS_DATABASE_URL": "unusable"})
    assert result.exit_code == 0


def test_low_recall_fails_after_the_results_are_printed(talk):
    result = evaluate(*talk, "--json", "--min-recall", "0.6")
    assert result.exit_code == 1
    assert "keyword recall of ctxfs is 0.500" in result.stderr
    assert json.loads(result.stdout)["recall"]["last 12"]["keywords"] == 0


def test_two_thresholds_are_compared():
    [run] = json.loads(evaluate("--json", "--compare", "trigger=0.9").stdout)["runs"]
    events = {each["strategy"]: each["replay"]["events"] for each in run["outcomes"]}
    assert events["ctxfs"]
    assert events["ctxfs trigger=0.9"] == []


def test_transcript_text_stays_text_in_the_terminal_and_the_page():
    pytest.importorskip("matplotlib")
    said = [
        {"role": role, "content": f"Fix {HOSTILE} \ud800"} for role in ["user", "assistant"] * 8
    ]
    asked = [{"question": f"Fix {HOSTILE}?", "keywords": ["fix"]}]
    Path("run.json").write_text(json.dumps({"messages": said, "questions": asked}))
    terminal = evaluate("run.json", "--html", "report.html").stdout
    page = Path("report.html").read_text("utf-8")
    assert "[/bold]" in terminal
    assert not re.search("[\x1b\x9b]", terminal + page)
    assert "&lt;script&gt;alert(1)" in page
    assert not re.search("<script|https?://", page)
    windows, recall = map(base64.b64decode, re.findall(r'base64,([^"]+)"', page))
    assert b"Window size over turns" in windows
    assert b"keyword recall" in recall


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["--trigger", "20"], "0<x<=1"),
        (["--compare", "colour=red"], "such as trigger=0.5"),
        (["--compare", "trigger=high"], "not a valid"),
        (["--summary", "model"], "needs a model"),
        (["--model-url", "http://localhost"], "--model NAME"),
        (["asked.json"], "asked.json: "),
        (["talk.txt", "--html", "talk.txt"], "overwrite an input"),
        (["--html", "missing/report.html"], "no folder"),
    ],
)
@pytest.mark.usefixtures("talk")
def test_a_bad_call_is_told_what_would_work(arguments, advice):
    result = evaluate(*arguments)
    assert result.exit_code
    assert advice in result.stderr


def test_a_model_answers_with_the_tools_and_its_failures_are_reported(talk, endpoint):
    endpoint.most_messages = 20
    report = json.loads(evaluate(*talk, "--json", *endpoint.options).stdout)
    full, sliding, _, ours = (each["answers"][0] for each in report["runs"][0]["outcomes"])
    assert (full["error"], sliding["text"]) == ("HTTP 400", "No idea.")
    assert (ours["found"], ours["tool_calls"]) == (["quill"], 1)
    assert "HTTP 400" in report["notes"][0]


def test_two_summary_prompts_are_compared(talk, endpoint):
    Path("one.txt").write_text("List decisions.")
    Path("two.txt").write_text("List reasons.")
    evaluate(*talk, *endpoint.options, "--summary", "one.txt", "--compare", "summary=two.txt")
    prompts = {request["messages"][0]["content"] for request in endpoint.requests}
    assert {"List decisions.", "List reasons."} <= prompts


def test_a_model_that_does_not_answer_stops_the_run_at_once(talk, endpoint):
    endpoint.most_messages = 0
    assert "gave no answer (HTTP 400)" in evaluate(*talk, *endpoint.options).stderr
    assert len(endpoint.requests) == 1
