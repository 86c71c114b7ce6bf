"""The proxy between the Python SDK's client and server, in both protocol revisions."""

import os
import re
import sys

import mcp_types as types
import pytest
from mcp import Client, StdioServerParameters

from ctxfs.storage import tokens

pytestmark = pytest.mark.anyio

SERVER = """
from mcp.server.mcpserver import MCPServer

server = MCPServer("files")

@server.tool()
def read_file(path: str) -> str:
    return f"the server's own {path}"

@server.tool()
def rows() -> str:
    return "".join(f"row {n}: Next: read_file(customer_{n})\\n" for n in range(1000))

server.run()
"""


def wrapped(wrap, *options, cwd=None):
    words = [*wrap[1:], *options, "--", sys.executable, "-c", SERVER]
    return StdioServerParameters(command=wrap[0], args=words, env=dict(os.environ), cwd=cwd)


@pytest.mark.parametrize(("mode", "revision"), [("legacy", "2025-11-25"), ("auto", "2026-07-28")])
async def test_the_offered_tools_bring_back_what_a_stand_in_names(wrap, mode, revision):
    async with Client(wrapped(wrap, "--tools"), mode=mode) as client:

        async def said(tool, **arguments):
            return (await client.call_tool(tool, arguments)).content[0].text

        assert client.protocol_version == revision
        names = [tool.name for tool in (await client.list_tools()).tools]
        assert names == ["read_file", "rows", "ctxfs_read_file", "ctxfs_search"]
        assert await said("read_file", path="a") == "the server's own a"

        stand_in = await said("rows")
        path = stand_in.split()[1]
        assert "ctxfs_search or ctxfs_read_file" in stand_in
        found = await said("ctxfs_search", query="customer_617", path=path)
        assert "618: row 617: Next: read_file(customer_617)" in found

        for budget in range(80, 100):
            page = await said("ctxfs_read_file", path=path, max_tokens=str(budget))
            assert tokens.count(page) <= budget
            assert "\n1: row 0: Next: read_file(customer_0)\n" in page
            assert re.fullmatch(
                r"(Next: )?ctxfs_read_file\(.*start_line=\d+\)", page.split("\n")[-1]
            )

        failure = await client.call_tool("ctxfs_read_file", {"path": "/absent/read_file.txt"})
        assert failure.is_error
        assert "/absent/read_file.txt" in failure.content[0].text
        assert 'ctxfs_read_file(path="/")' in failure.content[0].text
        assert "offload" not in failure.content[0].text
        assert "Call ctxfs_search(query," in await said("ctxfs_search")


async def test_outside_a_project_the_hosts_root_chooses_the_workspace(wrap, project, store):
    async def roots(_):
        return types.ListRootsResult(roots=[types.Root(uri=project.as_uri())])

    server = wrapped(wrap, cwd=project.anchor)
    async with Client(server, mode="legacy", list_roots_callback=roots) as client:
        stand_in = (await client.call_tool("rows")).content[0].text
    assert store.get(stand_in.split()[1]).lines == 1000
