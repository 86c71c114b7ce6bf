import json
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from ctxfs.storage.errors import CtxfsError
from ctxfs.summarizer.summary import summarize
from ctxfs.summarizer.summary.endpoint import from_environment

pytest.importorskip("openai")

KEY = "sk-scripted-secret"
UNUSED = {"CTXFS_MODEL": "m", "CTXFS_MODEL_URL": "http://127.0.0.1/v1"}


def completion(content, finish_reason="stop", **message):
    message = {"role": "assistant", "content": content, **message}
    return json.dumps({"choices": [{"message": message, "finish_reason": finish_reason}]})


class Scripted(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.headers, body))
        status, reply = self.server.reply
        if not status:
            self.rfile.read()  # says nothing until the client gives up
        if status > 0:
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Location", "/elsewhere")
            self.end_headers()
            self.wfile.write(reply.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Scripted) as server:
        server.requests, server.reply = [], (200, completion("- Move the warehouse in spring"))
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def writer_for(server, **settings):
    url = f"http://127.0.0.1:{server.server_port}/v1"
    return from_environment({"CTXFS_MODEL": "tiny", "CTXFS_MODEL_URL": url, **settings})


def test_the_named_model_is_asked_with_the_user_s_key_and_prompt(chat, server, project):
    (project / "prompt.txt").write_text("Résumé en français.", encoding="utf-16")
    writer = writer_for(server, CTXFS_MODEL_KEY=KEY, CTXFS_SUMMARY_PROMPT="prompt.txt")
    assert "- Move the warehouse in spring (L2)" in chat.summary(writer=writer)
    [(headers, body)] = server.requests
    assert headers["Authorization"] == f"Bearer {KEY}"
    assert (body["model"], body["messages"][0]["content"]) == ("tiny", "Résumé en français.")
    assert KEY not in f"{writer!r} {writer.identity}"


def test_secrets_meant_for_another_service_are_not_sent(chat, server, monkeypatch):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", KEY)
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", f"X-Gateway-Key: {KEY}")
    chat.summary(writer=writer_for(server))
    [(headers, _)] = server.requests
    assert KEY not in str(headers)
    assert "Authorization" not in headers


@pytest.mark.parametrize(
    ("status", "reply", "cause"),
    [
        (0, "", "timed out"),
        (-1, "", "no connection"),
        (401, json.dumps({"error": {"message": f"Bad key {KEY}"}}), "HTTP 401"),
        (500, "", "HTTP 500"),
        (307, "", "HTTP 307"),
        (200, completion(None, refusal="No."), "refused"),
        (200, completion("", "content_filter"), "refused"),
        (200, completion(None), "empty reply"),
        (200, "<html>Sign in</html>", "not a chat completion"),
        (200, '{"choices": []}', "not a chat completion"),
        (200, completion(["parts"]), "not a chat completion"),
    ],
)
def test_a_fault_falls_back_and_names_its_cause(chat, server, status, reply, cause):
    server.reply = (status, reply)
    timeout = "30" if status else "1"
    writer = writer_for(server, CTXFS_MODEL_KEY=KEY, CTXFS_MODEL_TIMEOUT=timeout)
    summary = summarize(chat.entries, 300, writer)
    assert summary.fell_back
    assert (
        summary.text
        == f"The model failed ({cause}), so this summary is extracted.\n{chat.summary()}"
    )
    assert len(server.requests) == 1


def test_a_line_that_was_cut_short_is_dropped(chat, server):
    server.reply = (200, completion("- Move in spring\n- The budget is 1", "length"))
    assert chat.section("Decisions", writer=writer_for(server)) == ["Move in spring"]


def test_there_is_no_writer_unless_the_user_names_one():
    assert from_environment({"OPENAI_API_KEY": KEY}) is None


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("CTXFS_MODEL", ""),
        ("CTXFS_MODEL_URL", ""),
        ("CTXFS_MODEL_URL", f"http://127.0.0.1:{KEY}"),
        ("CTXFS_MODEL_KEY", f"{KEY}\nx"),
        ("CTXFS_MODEL_WINDOW", "8k"),
        ("CTXFS_MODEL_TIMEOUT", "0"),
        ("CTXFS_SUMMARY_PROMPT", "missing.txt"),
    ],
)
def test_a_bad_setting_is_named_and_no_key_shown(name, value):
    with pytest.raises(CtxfsError, match=name) as raised:
        from_environment({**UNUSED, name: value})
    assert KEY not in str(raised.value)


@pytest.mark.models
@pytest.mark.skipif("CTXFS_MODEL" not in os.environ, reason="set CTXFS_MODEL and CTXFS_MODEL_URL")
def test_a_real_model_writes_the_decisions(chat):
    chat.talk("Never block the exit. We'll lease 4 forklifts from Linde.", "Noted.")
    text = chat.summary(writer=from_environment())
    assert "(model-written)" in text
    assert "- Never block the exit." in text
