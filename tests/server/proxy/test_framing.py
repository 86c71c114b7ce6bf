import json
import os
import tempfile
import threading

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ctxfs.server.proxy.lines import Outlet, Pump, encode

PROTOCOL = """id method params result error content type text name arguments task taskId tools
requestId resource structuredContent _meta tools/call tasks/get notifications/cancelled"""
WORDS = st.sampled_from(PROTOCOL.split())
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(0, 2) | WORDS | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=4),
    max_leaves=12,
)
MESSAGES = st.fixed_dictionaries(
    {"id": st.integers(0, 2) | VALUES},
    optional={"method": WORDS, "params": VALUES, "result": VALUES},
)
LINES = st.binary() | (VALUES | MESSAGES).map(lambda value: json.dumps(value).encode() + b"\r\n")
BYTES = st.lists(st.binary(max_size=30) | st.sampled_from([b"\n", b"\r\n", b"\xe2\x80\xa8"]))

sharing_fixtures = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


def pumped(writes, translate, longest):
    source, feed = os.pipe()
    with tempfile.TemporaryFile() as sink:
        pump = Pump(source, translate, Outlet(sink.fileno()), longest)
        pump.start()
        for piece in writes:
            os.write(feed, piece)
        os.close(feed)
        pump.join()
        os.close(source)
        sink.seek(0)
        return sink.read()


@given(BYTES, st.integers(1, 40))
def test_bytes_arrive_as_they_were_sent_and_only_whole_lines_are_looked_at(writes, longest):
    seen, sent = [], b"".join(writes)
    assert pumped(writes, lambda line: seen.append(line) or line, longest) == sent
    *ended, last = sent.split(b"\n")
    lines = [line + b"\n" for line in ended if len(line) < longest]
    assert seen == lines + ([last] if 0 < len(last) < longest else [])


@sharing_fixtures
@given(st.lists(st.tuples(st.booleans(), LINES)))
def test_whatever_is_small_passes_byte_for_byte(wire, traffic):
    host = wire()
    for is_request, line in traffic:
        assert (host.exchange.from_host if is_request else host.exchange.from_server)(line) == line
    assert host.sent == []


@sharing_fixtures
@given(st.lists(VALUES, max_size=2), st.dictionaries(WORDS, VALUES, max_size=3))
def test_a_malformed_large_result_is_passed_or_stored_but_never_lost(wire, store, log, odd, rest):
    result = {**rest, "content": [*odd, {"type": "text", "text": log}]}
    got = wire().call(result)
    if got != result:
        assert log in store.text(store.get(got["content"][0]["text"].split()[1]))


def test_a_servers_request_is_not_taken_for_the_reply_with_the_same_id(wire, log):
    exchange = wire().exchange
    exchange.from_host(encode({"id": 0, "method": "tools/call", "params": {"name": "build"}}))
    result = {"content": [{"type": "text", "text": log}]}
    for other in ({"id": 0, "method": "ping"}, {"id": "0", "result": result}):
        assert exchange.from_server(encode(other)) == encode(other)
    assert b"[ctxfs] /outputs/build-" in exchange.from_server(encode({"id": 0, "result": result}))


def test_a_cancelled_request_is_no_longer_awaited(wire):
    exchange = wire().exchange
    exchange.from_host(encode({"id": 4, "method": "tools/call", "params": {"name": "build"}}))
    assert exchange.is_awaited()
    exchange.from_host(encode({"method": "notifications/cancelled", "params": {"requestId": 4}}))
    assert not exchange.is_awaited()


def test_json_nested_past_the_parser_passes(wire):
    line = b"[" * 200_000 + b"]" * 200_000 + b"\n"
    assert wire().exchange.from_server(line) == line


def test_lines_from_two_threads_never_mix():
    source, sink = os.pipe()
    outlet, lines = Outlet(sink), [letter * 500_000 + b"\n" for letter in (b"a", b"b")]
    for line in lines:
        threading.Thread(target=outlet.send, args=(line,)).start()
    with os.fdopen(source, "rb") as reader:
        assert sorted([reader.readline(), reader.readline()]) == lines
    os.close(sink)
