"""`ctxfs demo`: the real server, a real client, and only figures that this run computed."""

import json
import random
import re
import sys
import tempfile
from collections.abc import Iterator
from importlib import resources
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ...storage import tokens
from ...storage.errors import CtxfsError
from .. import access
from .terminal import show

if TYPE_CHECKING:
    from mcp import Client

_TESTS = 6000
_FAILURE = """\
=================================== FAILURES ===================================
___________________________ test_refund_keeps_cents ____________________________
    def test_refund_keeps_cents():
>       assert refund(Decimal("19.99"), share=0.5) == Decimal("10.00")
E       AssertionError: assert Decimal('9.99') == Decimal('10.00')
tests/test_refunds.py:42: AssertionError
=========================== short test summary info ============================
FAILED tests/test_refunds.py::test_refund_keeps_cents - AssertionError"""


@click.command()
@click.argument(
    "file", type=click.Path(exists=True, dir_okay=False, path_type=Path), required=False
)
@click.option("--query", help="What to search FILE for. By default, words from its middle.")
def demo(file: Path | None, query: str | None) -> None:
    """Show ctxfs at work in a throwaway workspace, on a sample or on FILE."""
    import anyio

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        if failure := anyio.run(_tour, Path(scratch), file, query):
            raise failure


class _Window:
    """What a model would have read, beside what it would have read without ctxfs."""

    def __init__(self, client: "Client") -> None:
        self._client = client
        self.entered = self.without = 0

    async def call(self, why: str, tool: str, **arguments: Any) -> str:
        from mcp_types import TextContent

        result = await self._client.call_tool(tool, arguments)
        reply = "".join(block.text for block in result.content if isinstance(block, TextContent))
        if result.is_error:
            raise CtxfsError(reply)
        self.entered += (cost := tokens.count(reply))
        named = ", ".join(
            f"{k}={'[…]' if k == 'messages' else repr(v)}" for k, v in arguments.items()
        )
        click.secho(f"\n{why}\n→ {tool}({named}): {cost:,} tokens enter the window", fg="cyan")
        show(reply)
        return reply


async def _tour(scratch: Path, file: Path | None, query: str | None) -> CtxfsError | None:
    from mcp import Client, StdioServerParameters

    sample = file is None
    if file is None:
        file, query = scratch / "pytest.log", "tax rate cache expired"
        file.write_text("\n".join(_test_log()) + "\n", "utf-8")
    file = file.resolve()
    serve = [
        "-m",
        str(__package__),
        "serve",
        "--home",
        str(scratch / "data"),
        "--allow",
        str(file.parent),
    ]
    async with Client(StdioServerParameters(command=sys.executable, args=["-P", *serve])) as client:
        window = _Window(client)
        try:
            await _show_file(window, file, query)
            if sample:
                await _show_conversation(window)
        except CtxfsError as error:
            return error  # raised in here, the client would wrap it in an exception group
    saved = window.without - window.entered
    click.secho(
        f"\nWithout ctxfs: {window.without:,} tokens. With it: {window.entered:,}.", bold=True
    )
    if saved > 0:
        click.secho(f"Saved: {saved:,} tokens ({saved / window.without:.1%}).", bold=True)
    else:
        click.echo("A file this small is cheaper to read whole.")
    return None


async def _show_file(window: _Window, file: Path, query: str | None) -> None:
    from ...summarizer.offloading import read

    text = read(access.read(file)).text
    window.without += (size := tokens.count(text))
    stand_in = await window.call(
        f"A file of {size:,} tokens goes to disk.", "offload", file=str(file)
    )
    path = stand_in.split()[1]
    words = re.findall(r"[^\W\d_]{4,30}", text[len(text) // 2 :][:2000])
    if query := query or " ".join(words[1:5]):
        await window.call("Any part comes back by search.", "search", query=query, max_tokens=200)
    await window.call("Or by line.", "read_file", path=path, start_line=-3, max_tokens=200)


async def _show_conversation(window: _Window) -> None:
    bundled = resources.files("ctxfs.summarizer.evaluation") / "discussion.json"
    messages = json.loads(bundled.read_bytes())["messages"]
    window.without += (size := sum(tokens.count(message["content"]) for message in messages))
    why = f"A conversation of {len(messages)} messages and {size:,} tokens becomes a summary."
    await window.call(
        why, "summarize_transcript", messages=messages, session="design", max_tokens=500
    )
    why = "What the summary left out is still there."
    await window.call(why, "search", query="who asked about a graph database", max_tokens=150)


def _test_log() -> Iterator[str]:
    """A made-up test run, with one failure and one warning far from either end."""
    choose = random.Random(0).choice
    yield f"{' test session starts ':=^80}\ncollected {_TESTS} items\n"
    for n in range(1, _TESTS + 1):
        area = choose(["invoices", "ledger", "payments", "reports", "customers"])
        verb, noun = choose(["creates", "rejects", "rounds"]), choose(["draft", "total", "batch"])
        if n == _TESTS // 3:
            yield "tests/test_refunds.py::test_refund_keeps_cents FAILED"
        else:
            yield f"tests/test_{area}.py::test_{verb}_{noun}[{n}] PASSED [{n / _TESTS:4.0%}]"
        if n == _TESTS // 2:
            yield "note: the tax rate cache expired mid-run and was reloaded from rates-2026.csv"
    yield _FAILURE
    yield f"{f' 1 failed, {_TESTS - 1} passed in 84.21s ':=^80}"


COMMANDS = [demo]
