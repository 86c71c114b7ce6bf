"""The small servers that the benchmarks start: `children.py api | upstream | empty`."""

import json
import shutil
import sys
import time
from pathlib import Path


def api() -> None:
    """Calls the Python API, in a process of its own so that its memory can be told."""
    from ctxfs.server.api import Ctxfs

    ctxfs = Ctxfs()
    for request in map(json.loads, sys.stdin.buffer):
        method, params = getattr(ctxfs, request["method"]), request["params"]
        started = time.perf_counter()
        method(**params)
        result = {"seconds": time.perf_counter() - started}
        print(json.dumps({"id": request["id"], "result": result}), flush=True)


def upstream() -> None:
    """An MCP server that takes no time: the result of its tool is in the file that a call names."""
    output = sys.stdout.buffer
    for request in map(json.loads, sys.stdin.buffer):
        if "id" not in request:
            continue
        output.write(b'{"jsonrpc":"2.0","id":%s,"result":' % json.dumps(request["id"]).encode())
        if request["method"] == "tools/call":
            with Path(request["params"]["arguments"]["result"]).open("rb") as result:
                shutil.copyfileobj(result, output)
        else:
            output.write(b'{"protocolVersion":"2025-11-25","capabilities":{},"tools":[]}')
        output.write(b"}\n")
        output.flush()


def empty() -> None:
    """The least that a server on the `mcp` SDK can be."""
    from mcp.server import MCPServer

    MCPServer("empty").run()


if __name__ == "__main__":
    {"api": api, "upstream": upstream, "empty": empty}[sys.argv[1]]()
