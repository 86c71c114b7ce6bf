import json

import pytest

from ctxfs.server.api import Ctxfs
from ctxfs.storage import limits
from ctxfs.storage.workspace import data_folder

SECRET = "The launch code is xylophone-4417."
LISTEN = (
    "subscriptions/listen",
    {"notifications": {"resourceSubscriptions": ["ctxfs://transcripts"]}},
)


def tool(name, **arguments):
    return "tools/call", {"name": name, "arguments": arguments}


# Each of these gives the owner the secret.
WAYS_TO_READ = [
    tool("read_file", path="/notes/code.md"),
    tool("read_file", path="/transcripts/"),
    tool("search", query="launch code"),
    tool("search", query="launch", mode="exact"),
    tool("search", query=r"is (\S+)", mode="regex"),
    tool("summarize_transcript"),
    tool("summarize_transcript", session="launch"),
    ("resources/list", {}),
    ("resources/read", {"uri": "ctxfs://files/notes/code.md"}),
    ("resources/read", {"uri": "ctxfs://transcripts"}),
    ("resources/read", {"uri": "ctxfs://transcripts/launch"}),
    ("resources/read", {"uri": "ctxfs://transcripts/launch/summary"}),
    ("prompts/get", {"name": "resume", "arguments": {"session": "launch"}}),
]
HISTORY = [{"role": "user", "content": "Go on."}]
OTHER_CALLS = [
    tool("read_file", path="../red/notes/code.md"),
    tool("offload", content="mine", path="/notes/code.md"),
    tool("summarize_transcript", messages=HISTORY, session="launch"),
    tool("compact_transcript", messages=HISTORY, session="launch", context_window=1000),
    ("tools/list", {}),
]


@pytest.fixture
def red():
    with Ctxfs("red") as ctxfs:
        ctxfs.offload(SECRET, path="/notes/code.md")
        ctxfs.summarize_transcript([{"role": "user", "content": SECRET}], session="launch")
        yield ctxfs


@pytest.mark.parametrize("modern", [True, False])
def test_only_a_live_token_of_the_workspace_gets_anything(service, tokens, http, red, modern):
    own, other, revoked = (tokens.create(name)[1] for name in ("red", "blue", "red"))
    before = red.store.files("/")

    def ask(token, call):
        return http.request(**service.request(token, *call, modern=modern))

    assert ask(revoked, WAYS_TO_READ[0]).status_code == 200
    tokens.revoke(revoked)
    for call in WAYS_TO_READ:
        assert "xylophone" in ask(own, call).text, call
    for call in [*WAYS_TO_READ, *OTHER_CALLS]:
        for token in (None, revoked):
            refused = ask(token, call)
            assert refused.status_code == 401
            assert refused.headers["WWW-Authenticate"].startswith("Bearer")
            assert "xylophone" not in refused.text
        answered = ask(other, call)
        assert (answered.status_code, "xylophone" in answered.text) == (200, False), call
    for token in (None, revoked, own[:-1], tokens.find(own).id):
        assert ask(token, LISTEN).status_code == 401
    assert red.store.files("/") == before


def test_a_subscription_tells_nothing_after_its_token_is_revoked(service, tokens, http, red):
    kept, revoked = (tokens.create("red")[1] for _ in range(2))
    with (
        http.stream(**service.request(kept, *LISTEN)) as lasting,
        http.stream(**service.request(revoked, *LISTEN)) as ended,
    ):
        told, untold = (filter(lambda s: "data:" in s, r.iter_lines()) for r in (lasting, ended))
        assert "acknowledged" in next(told)
        assert "acknowledged" in next(untold)
        tokens.revoke(revoked)
        red.summarize_transcript(notes="We chose blue.", session="launch")
        assert "resources/updated" in next(told)
        assert list(untold) == []


def test_a_subscription_must_say_so_in_its_header(service, tokens, http):
    token = tokens.create("red")[1]
    unmarked, disguised = (service.request(token, *LISTEN) for _ in range(2))
    del unmarked["headers"]["Mcp-Method"]
    disguised["headers"]["Mcp-Method"] = "ping"
    for request in (unmarked, disguised, service.request(token, *LISTEN, modern=False)):
        assert "error" in http.request(**request).json()


def test_a_server_for_one_workspace_refuses_the_tokens_of_others(start, tokens, http):
    service = start(workspace="red")
    requests = [service.request(tokens.create(name)[1], "tools/list") for name in ("red", "blue")]
    assert [http.request(**request).status_code for request in requests] == [200, 401]


@pytest.mark.parametrize("needs_token", [True, False])
def test_a_foreign_host_or_origin_is_refused(start, tokens, http, needs_token):
    service, token = start(workspace="red", needs_token=needs_token), tokens.create("red")[1]
    for headers, status in [
        ({"Host": "elsewhere.test"}, 421),
        ({"Host": "ctxfs.test.elsewhere.test"}, 421),
        ({"Origin": "https://elsewhere.test"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "ctxfs.test:8443", "Origin": "https://ctxfs.test"}, 200),
    ]:
        request = service.request(token, "tools/list")
        request["headers"] |= headers
        response = http.request(**request)
        assert (response.status_code, "--allow-host" in response.text) == (status, status != 200)


@pytest.mark.parametrize("declares_its_size", [True, False])
def test_a_request_past_the_limit_is_refused(service, tokens, http, declares_its_size):
    request = service.request(tokens.create("red")[1], "tools/list")
    body = json.dumps(request.pop("json")).encode().ljust(limits.REQUEST_BYTES + 1)
    response = http.request(**request, content=body if declares_its_size else iter([body]))
    assert (response.status_code, "64 MB" in response.text) == (413, True)


@pytest.mark.sqlite
def test_a_token_is_in_no_file(tokens):
    token, secret = tokens.create("red")
    files = list(data_folder().iterdir())
    stored = b"".join(file.read_bytes() for file in files)
    assert token.id.encode() in stored
    assert secret.removeprefix("ctxfs_").encode() not in stored
    assert {file.stat().st_mode & 0o777 for file in files} == {0o600}
