import json

import anyio
import mcp_types as types
import pytest
from mcp import MCPError

from ctxfs.server.api import Ctxfs
from ctxfs.storage import tokens

pytestmark = pytest.mark.anyio

TALK = [
    {"role": "user", "content": "Please move the billing service to PostgreSQL 16."},
    {"role": "assistant", "content": "I will start with the schema."},
]


async def call(client, tool, error=False, **arguments):
    result = await client.call_tool(tool, arguments)
    [block] = result.content
    assert (result.is_error, result.structured_content) == (error, None), block.text
    return block.text


async def test_the_tool_list_is_small_and_annotated(connect):
    async with connect() as client:
        tools = (await client.list_tools()).tools
    assert tokens.count(str([[t.name, t.description, t.input_schema] for t in tools])) <= 900
    assert [t.name for t in tools if t.annotations.read_only_hint] == ["read_file", "search"]
    assert [t.annotations.destructive_hint for t in tools] == [False] * 5


async def test_every_tool_works(connect, project):
    (project / "build.log").write_text("compiling\nerror: no such table\n")
    async with connect() as client:
        path = (await call(client, "offload", file="build.log")).split()[1]
        assert "2: error: no such table" in await call(client, "read_file", path=path)
        assert "2: error: no such table" in await call(client, "search", query="tables")
        assert "PostgreSQL 16" in await call(client, "summarize_transcript", messages=TALK)
        compacted = json.loads(
            await call(client, "compact_transcript", messages=TALK, context_window=8000)
        )
    assert compacted.keys() == {"messages", "tokens_before", "tokens_after", "steps"}
    assert compacted["messages"] == TALK


async def test_what_models_really_send_is_accepted(connect):
    async with connect() as client:
        await call(
            client, "offload", content={"port": 8080}, path="notes/a.json", file="", focus=None
        )
        read = await call(
            client, "read_file", path="ctxfs://files/notes/a.json", start_line="1", end_line=0
        )
        assert read.endswith('1: {"port": 8080}')
        assert "8080" in await call(client, "search", query=8080, path="", max_tokens=200.0)
        assert "billing" in await call(client, "summarize_transcript", messages=json.dumps(TALK))


@pytest.mark.parametrize(
    ("tool", "arguments", "advice"),
    [
        ("offload", {}, "neither content nor file"),
        ("offload", {"content": "a", "file": "b"}, "both content and file"),
        ("offload", {"file": "absent.log"}, "There is no file"),
        ("read_file", {"path": "/absent"}, "in workspace project-"),
        ("read_file", {"file_path": "/a"}, "Call read_file(path?, start_line?"),
        ("read_file", {"start_line": "top"}, "start_line: input should be a valid integer"),
        ("search", {}, "query: field required"),
        ("search", {"query": "a", "mode": "fuzzy"}, "'ranked', 'exact' or 'regex'"),
        ("summarize_transcript", {"messages": [42]}, "role"),
    ],
)
async def test_bad_input_names_the_cause_and_the_server_goes_on(connect, tool, arguments, advice):
    async with connect() as client:
        assert advice in await call(client, tool, error=True, **arguments)
        assert "is empty" in await call(client, "read_file")


async def test_an_error_keeps_to_the_budget(connect):
    async with connect() as client:
        error = await call(client, "read_file", error=True, path="/é" * 100, max_tokens=50)
    assert tokens.count(error) <= 50


async def test_an_unusable_data_folder_is_an_error_and_not_a_dead_server(connect, tmp_path):
    (tmp_path / "data").write_text("a file in the way")
    async with connect() as client:
        assert "cannot be used" in await call(client, "offload", error=True, content="text")


async def test_without_a_project_the_clients_first_root_is_used(connect, project):
    async def roots(context):
        return types.ListRootsResult(roots=[types.Root(uri=project.as_uri())])

    async with connect(project="/", list_roots_callback=roots) as client:
        await call(client, "offload", content="text", path="/a.txt")
    with Ctxfs() as ctxfs:
        assert ctxfs.original("/a.txt") == b"text"


async def test_the_hosts_model_helps_with_a_summary(connect):
    async def sample(context, params):
        assert "billing service" in params.messages[0].content.text
        text = types.TextContent(text="- Billing moves first, because its schema is smallest.")
        return types.CreateMessageResult(role="assistant", content=text, model="host")

    async with connect(sampling_callback=sample) as client:
        assert "schema is smallest" in await call(client, "summarize_transcript", messages=TALK)


async def test_transcripts_are_resources(connect):
    async with connect() as client:
        await call(client, "summarize_transcript", messages=TALK, session="move")
        listed = [resource.uri for resource in (await client.list_resources()).resources]
        assert listed == ["ctxfs://transcripts", "ctxfs://transcripts/move"]
        for uri in (
            *listed,
            "ctxfs://transcripts/move/summary",
            "ctxfs://files/transcripts/move.md",
        ):
            assert "billing" in (await client.read_resource(uri)).contents[0].text
        with pytest.raises(MCPError, match="Nothing is stored"):
            await client.read_resource("ctxfs://transcripts/other")


async def test_a_long_resource_comes_in_pages(connect):
    async with connect() as client:
        await call(
            client, "offload", content="".join(f"n{n}\n" for n in range(4000)), path="/a b.txt"
        )
        rows, pages = ["Next: ctxfs://files/a%20b.txt"], 0
        while rows[-1].startswith("Next: "):
            page = await client.read_resource(rows.pop().removeprefix("Next: "))
            rows += page.contents[0].text.split("\n")[1:]
            pages += 1
    assert (rows, pages > 1) == ([f"{n + 1}: n{n}" for n in range(4000)], True)


async def test_the_prompts_hand_over_and_resume(connect):
    async with connect() as client:
        await call(client, "summarize_transcript", messages=TALK)
        handover, resume = [
            await client.get_prompt(p.name) for p in (await client.list_prompts()).prompts
        ]
    assert "summarize_transcript with notes" in handover.messages[0].content.text
    assert "PostgreSQL 16" in resume.messages[0].content.text


@pytest.mark.filterwarnings("ignore:resources/subscribe")
async def test_a_subscriber_hears_of_a_transcript_that_another_process_recorded(connect):
    heard = anyio.Event()

    async def on_message(message):
        if isinstance(message, types.ResourceUpdatedNotification):
            heard.set()

    async with connect(message_handler=on_message) as client:
        with anyio.fail_after(30), Ctxfs() as other:
            if client.protocol_version == "2025-11-25":
                await client.subscribe_resource("ctxfs://transcripts")
                other.summarize_transcript(TALK)
                await heard.wait()
            else:
                async with client.listen(resource_subscriptions=["ctxfs://transcripts"]) as events:
                    other.summarize_transcript(TALK)
                    assert (await anext(events)).uri == "ctxfs://transcripts"
