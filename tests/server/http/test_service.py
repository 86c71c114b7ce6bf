import json
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from ctxfs.server.cli.group import ctxfs


def command(*words):
    return CliRunner().invoke(ctxfs, words, catch_exceptions=False)


@pytest.mark.anyio
@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_a_client_stores_and_finds_but_reads_no_file(service, tokens, project, mode):
    (project / "build.log").write_text("on the server's disk")
    async with service.client(tokens.create("red")[1], mode) as client:
        await client.call_tool("offload", {"content": "Use port 7421.", "path": "/notes/a.md"})
        found = await client.call_tool("search", {"query": "port"})
        assert "1: Use port 7421." in found.content[0].text
        for tool in ("offload", "summarize_transcript"):
            for file in ("build.log", str(project / "build.log")):
                refused = await client.call_tool(tool, {"file": file})
                assert refused.is_error
                assert refused.content[0].text.startswith("file= is off over HTTP")
        offered = (await client.list_tools()).tools
        assert [t.name for t in offered if "file" in t.input_schema["properties"]] == []
        assert "file=" not in client.instructions


def test_without_sessions_no_subscription_is_offered_or_taken(service, tokens, http):
    def ask(method, **params):
        request = service.request(tokens.create("red")[1], method, params, modern=False)
        return http.request(**request).json()

    me = {"name": "test", "version": "1"}
    hello = ask("initialize", protocolVersion="2025-11-25", capabilities={}, clientInfo=me)
    assert hello["result"]["capabilities"]["resources"] == {
        "subscribe": False,
        "listChanged": False,
    }
    assert ask("resources/subscribe", uri="ctxfs://transcripts")["error"]["code"] == -32601


def test_half_an_emoji_harms_only_itself(service, tokens, http):
    arguments = {"content": "cut \ud83d here", "path": "/a"}
    call = {"name": "offload", "arguments": arguments}
    request = service.request(tokens.create("red")[1], "tools/call", call)
    request["headers"]["Content-Type"] = "application/json"
    request["content"] = json.dumps(request.pop("json"))
    assert http.request(**request).is_success
    assert command("cat", "/a", "--workspace", "red").stdout == "cut \ufffd here"


@pytest.fixture
def server(address):
    words = [sys.executable, "-m", "ctxfs.server.cli", "serve", "--http", "--port", "0"]
    with subprocess.Popen(words, stderr=subprocess.PIPE, text=True) as process:
        yield process, address(json.loads(process.stderr.readline())["url"])
        process.kill()


def test_a_shutdown_finishes_calls_and_the_log_holds_no_text(server, http):
    process, service = server
    token = command("token", "create", "--workspace", "red").stdout.strip()
    assert service.url.startswith("http://127.0.0.1:")
    assert http.get(service.url.replace("/mcp", "/health")).json() == {"status": "ok"}
    for method, params in [
        ("tools/call", {"name": "read_file", "arguments": {"path": "/xylophone"}}),
        ("tools/call", {"name": "xylophone"}),
        ("tools/call", {"name": ["xylophone"]}),
        ("xylophone", {}),
    ]:
        http.request(**service.request(token, method, params, modern=False))
    listen = service.request(token, "subscriptions/listen", {"notifications": {}})
    call = {"name": "offload", "arguments": {"content": "xylophone", "path": "/a"}}
    slow = service.request(token, "tools/call", call)
    slow["headers"]["Content-Type"] = "application/json"
    body = json.dumps(slow.pop("json")).encode()

    def interrupted():
        yield body[:10]
        with http.stream(**listen) as subscription:
            process.terminate()
            subscription.read()  # ends once the shutdown has begun
        yield body[10:]

    assert http.request(**slow, content=interrupted()).json()["result"]["isError"] is False
    log = process.communicate(timeout=20)[1]
    assert process.returncode == 0
    assert command("cat", "/a", "--workspace", "red").stdout == "xylophone"
    assert "xylophone" not in log
    assert token not in log
    events = [json.loads(line) for line in log.splitlines()]
    calls = [(e["tool"], e["workspace"], e["status"], "failed" in e) for e in events if "tool" in e]
    assert calls == [("read_file", "red", 200, True), ("offload", "red", 200, False)]
    assert [e["event"] for e in events if e["event"] != "request"][-2:] == ["stopping", "stopped"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--http", "--no-auth", "--host", "0.0.0.0"], "only on loopback"),
        (["--http", "--allow", "."], "file= is off"),
        (["--port", "8001"], "need --http"),
    ],
)
def test_options_that_cannot_work_are_refused(words, message):
    result = command("serve", *words)
    assert result.exit_code != 0
    assert message in result.stderr


def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        assert f"port {port}: Address already" in command("serve", "--http", "--port", port).stderr


def test_tokens_are_created_listed_and_revoked(tokens):
    secret = command("token", "create", "--workspace", "red", "--label", "CI\x1b[2J").stdout.strip()
    command("token", "create", "--workspace", "blue")
    token = tokens.find(secret)
    assert (token.workspace, token.label) == ("red", "CI")
    listed = command("token", "list").stdout
    assert [line.split()[1] for line in listed.splitlines()] == ["red", "blue"]
    assert secret not in listed
    [only] = json.loads(command("token", "list", "--workspace", "red", "--json").stdout)
    assert only["id"] == token.id
    assert command("token", "revoke", token.id).exit_code == 0
    assert [left.workspace for left in tokens.all()] == ["blue"]
    assert "No token has that id" in command("token", "revoke", token.id).stderr


def test_a_replica_is_unhealthy_only_while_its_database_is_down(cluster, service, tokens, http):
    request = service.request(tokens.create("red")[1], "resources/list")

    def answers():
        replies = http.get(service.url.replace("/mcp", "/health")), http.request(**request)
        return [(reply.status_code, str(cluster.port) in reply.text) for reply in replies]

    cluster.stop()
    assert answers() == [(503, False)] * 2
    cluster.start()
    assert answers() == [(200, False)] * 2


def test_two_replicas_lose_nothing_when_one_is_killed_or_the_database_crashes(postgres):
    run = subprocess.run(
        [sys.executable, "-m", "benchmarks.service", "--clients", "50", "--seconds", "2"],
        cwd=Path(__file__).parents[3],
        stdout=subprocess.PIPE,
        timeout=600,
    )
    report = json.loads(run.stdout)
    assert (report["lost_writes"], report["wrong_answers"]) == (0, [])
    assert report["acknowledged_writes"] >= 50
    assert report["steady"]["failed_calls"] == 0
    assert report["replica_killed"]["failed_calls"] > 0
    assert report["database_crashed"]["failed_calls"] > 0
