import json
from pathlib import Path

import psutil
import pytest

from ctxfs.server import faults
from ctxfs.server.proxy import wording
from ctxfs.server.proxy.lines import encode
from ctxfs.storage import limits, tokens, usage
from ctxfs.summarizer.replies.wording import THE_REST

IMAGE = {"type": "image", "mimeType": "image/png", "data": "iVBORw0KGgo1" * 5000}


def text(value):
    return {"type": "text", "text": value}


def stored(store, stand_in):
    assert tokens.count(stand_in) <= 500
    return store.original(store.get(stand_in.split()[1])).decode(errors="surrogatepass")


def test_a_large_result_is_stored_and_all_else_in_it_is_kept(wire, store, log):
    rest = {"isError": True, "_meta": {"trace": 7}, "resultType": "complete", "novel": [1]}
    others = [IMAGE, {"type": "hologram"}]
    result = wire().call({"content": [text(log), *others], **rest})
    stand_in, *kept = result.pop("content")
    assert (stored(store, stand_in["text"]), kept, result) == (log, others, rest)


def test_the_same_result_gives_the_same_stand_in(wire, log):
    assert wire().call({"content": [text(log)]}) == wire().call({"content": [text(log)]})


@pytest.mark.parametrize("odd", ["\ud83d", "\u2028\r\n\0", "<|endoftext|>"])
@pytest.mark.parametrize("copies", [1, 40])
def test_odd_characters_are_stored_exactly(wire, store, log, odd, copies):
    [block] = wire().call({"content": [text(log * copies + odd)]})["content"]
    assert stored(store, block["text"]) == log * copies + odd


def test_structured_content_that_repeats_the_text_is_stored_once(wire, store, log):
    result = wire().call({"content": [text(log)], "structuredContent": {"content": log}})
    assert "structuredContent" not in result
    assert stored(store, result["content"][0]["text"]) == log


@pytest.mark.parametrize("blocks", [{}, {"content": []}])
def test_structured_content_is_stored_before_it_is_dropped(wire, store, log, blocks):
    rows = {"rows": log.splitlines()}
    result = wire().call({**blocks, "structuredContent": rows})
    assert "structuredContent" not in result
    assert json.loads(stored(store, result["content"][0]["text"])) == rows


def test_an_embedded_file_becomes_a_stand_in(wire, store, log):
    file = {"type": "resource", "resource": {"uri": "repo://a/b.log", "text": log}}
    result = wire().call({"content": [text("Fetched."), file], "structuredContent": {"n": 1}})
    note, block = result["content"]
    assert (note, result["structuredContent"]) == (text("Fetched."), {"n": 1})
    assert block["resource"]["uri"] == "repo://a/b.log"
    assert stored(store, block["resource"]["text"]) == log


@pytest.mark.sqlite
def test_many_embedded_files_share_one_open_store(wire, log):
    host, process = wire(), psutil.Process()
    files = [
        {"type": "resource", "resource": {"uri": "a:b", "text": f"{n}{log}"}} for n in range(9)
    ]
    host.exchange.from_host(encode({"id": 1, "method": "tools/call", "params": {"name": "get"}}))

    def open_stores():
        return sum(Path(file.path).name == "store.db" for file in process.open_files())

    before = open_stores()
    reply = host.exchange.from_server(encode({"id": 1, "result": {"content": files}}))
    assert reply.count(b"[ctxfs] ") == 9
    assert open_stores() <= before + 1
    host.exchange.tidy()
    assert open_stores() <= before


def test_an_image_passes_even_where_structured_content_repeats_it(wire):
    result = {"content": [IMAGE], "structuredContent": {"content": [IMAGE]}}
    assert wire().call(result) == result


def test_a_file_that_was_asked_for_passes_whole(wire, log):
    result = {"content": [text(log)]}
    assert wire().call(result, "read_text_file", path="build.log") == result


@pytest.mark.parametrize("arguments", [{"path": "/app/.env"}, {"paths": ["a", "~/.ssh/id_rsa"]}])
def test_a_credential_file_is_never_stored(wire, store, log, arguments):
    result = {"content": [text(log)]}
    assert wire().call(result, "fetch", **arguments) == result
    assert store.files("/") == []


def test_only_tool_results_are_replaced(wire, log):
    result = {"content": [text(log)], "contents": [{"uri": "a://b", "text": log}]}
    assert wire().ask("resources/read", {"uri": "a://b"}, result) == result


def test_a_question_of_the_stateless_revision_passes(wire, log):
    result = {"resultType": "input_required", "requestState": log}
    assert wire().call(result) == result


def test_a_tasks_result_is_replaced_in_both_revisions(wire, store, log):
    older, newer, done = wire(), wire(), {"content": [text(log)]}
    older.call({"task": {"taskId": "t", "status": "working"}})
    newer.call({"resultType": "task", "taskId": "t", "status": "working"})
    fetched = older.ask("tasks/result", {"taskId": "t"}, done)
    polled = newer.ask("tasks/get", {"taskId": "t"}, {"status": "completed", "result": done})
    assert polled == {"status": "completed", "result": fetched}
    assert stored(store, fetched["content"][0]["text"]) == log


def test_the_tool_list_loses_only_its_output_schemas(wire):
    tool = {"name": "build", "inputSchema": {"type": "object"}, "novel": 1}
    listed = {"tools": [{**tool, "outputSchema": {"type": "object"}}], "nextCursor": "2"}
    assert wire().ask("tools/list", {}, listed) == {"tools": [tool], "nextCursor": "2"}


def test_a_tool_with_a_user_interface_is_left_alone(wire, log):
    chart = {"name": "chart", "outputSchema": {}, "_meta": {"ui": {"resourceUri": "ui://chart"}}}
    result, host = {"content": [], "structuredContent": {"points": log}}, wire()
    assert host.ask("tools/list", {}, {"tools": [chart]}) == {"tools": [chart]}
    assert host.call(result, "chart") == result


def test_offered_tools_are_listed_once(wire):
    host, inner = wire(offers_tools=True), {"tools": [{"name": "ctxfs_search"}, {"name": "build"}]}
    first, later = host.ask("tools/list", {}, inner), host.ask("tools/list", {"cursor": "2"}, inner)
    assert [tool["name"] for tool in first["tools"]] == ["build", "ctxfs_read_file", "ctxfs_search"]
    assert later["tools"] == [{"name": "build"}]


def test_naming_the_offered_tools_makes_no_stand_in_longer(wire, log):
    plain, named = (wire(o).call({"content": [text(log)]})["content"][0]["text"] for o in (0, 1))
    assert named == plain.replace(THE_REST, wording.THE_REST) != plain
    assert tokens.count(named) <= tokens.count(plain)


def test_a_result_that_cannot_be_stored_passes_and_the_fault_is_logged(wire, tmp_path, log):
    (tmp_path / "workspaces").write_text("a file where a folder belongs")
    result = {"content": [text(log)]}
    assert wire(home=str(tmp_path)).call(result) == result
    [fault] = faults.recent(tmp_path)
    assert " wrap: " in fault


def test_no_stand_in_is_made_where_the_server_might_look_in_another_workspace(
    wire, log, monkeypatch, project
):
    monkeypatch.chdir(project.anchor)
    meta = {"io.modelcontextprotocol/clientCapabilities": {"roots": {}}}
    result = {"content": [text(log)]}
    assert wire().ask("tools/call", {"name": "build", "_meta": meta}, result) == result
    assert "--project DIR" in faults.recent()[0]


def answered(host, reply):
    """What the host gets for the very line that the server wrote."""
    host.exchange.from_host(encode({"id": 1, "method": "tools/call", "params": {"name": "get"}}))
    line = host.exchange.from_server(reply.encode())
    host.exchange.tidy()
    return line.decode()


@pytest.mark.parametrize("copies", [1, 40])
@pytest.mark.parametrize(
    "number", ["NaN", "-Infinity", "1e999", "1e-999", "0.12345678901234567890"]
)
def test_numbers_beside_a_large_result_keep_their_spelling(wire, store, log, number, copies):
    content, rest = json.dumps([text(log * copies)]), f'"_meta":{{"n":[{number},"{number}"]}}}}}}\n'
    line = answered(wire(), f'{{"id":1,"result":{{"content":{content},{rest}')
    assert line.endswith(rest)
    assert stored(store, json.loads(line)["result"]["content"][0]["text"]) == log * copies
    assert [row.calls for row in usage.history(store)] == [1]


def test_numbers_in_structured_content_are_stored_as_they_were_spelled(wire, store):
    rows = "[" + ", ".join(["NaN, 1e999, 2.50"] * 1000) + "]"
    line = answered(wire(), f'{{"id":1e0,"result":{{"structuredContent":{rows}}}}}\n')
    assert stored(store, json.loads(line)["result"]["content"][0]["text"]) == rows


@pytest.mark.parametrize(
    ("said", "exact", "is_repeat"),
    [("2.5", "2.50", True), ("2.50", "2.50", True), ("0.1", "0.10000000000000000001", False)],
)
def test_structured_content_is_a_repeat_only_if_every_digit_is(wire, store, said, exact, is_repeat):
    rows, exact_rows = (f"[{', '.join([number] * 3000)}]" for number in (said, exact))
    result = f'{{"content":{json.dumps([text(rows)])},"structuredContent":{exact_rows}}}'
    line = answered(wire(), f'{{"id":1,"result":{result}}}\n')
    kept = stored(store, json.loads(line)["result"]["content"][0]["text"])
    assert kept == (rows if is_repeat else f"{rows}\n{exact_rows}")


def test_no_saving_is_counted_for_a_result_that_passes_after_part_of_it_was_stored(
    wire, store, log, monkeypatch
):
    monkeypatch.setattr(limits, "FILE_BYTES", 2 * len(log))
    file = {"type": "resource", "resource": {"uri": "a:b", "text": log}}
    host, result = wire(), {"content": [file, text(log * 3)]}
    assert host.call(result) == result
    assert (len(store.files("/")), usage.history(store)) == (1, [])
    host.call({"content": [text(log)]})
    assert [row.calls for row in usage.history(store)] == [1]
