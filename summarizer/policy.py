"""Which tool results leave the window. Hooks, the proxy and compaction share this one policy.

A hook imports this module on every tool call, so it loads nothing heavy to let a result pass.
"""

from __future__ import annotations

import re

TYPE_CHECKING = False  # importing `typing` alone would cost a hook a fifth of its time
if TYPE_CHECKING:
    from collections.abc import Mapping

    from ..storage.store import Store
    from .offloading import Frame, StandIn

LARGE_RESULT_TOKENS = 4000
LARGE_READ_TOKENS = 20_000
"""For a file that the agent asked to read: it may be about to rewrite it."""

SIGNATURE = "[ctxfs] "
"""How ctxfs's own replies start."""

# Cuts text more finely than o200k does, so it counts at least as many tokens in practice.
_PIECE = rb"(?s) ?[a-z]{1,3}|[0-9]{1,3}| {1,8}|."
_PIECES_WORTH_COUNTING = 4 * LARGE_RESULT_TOKENS

_TOOL_WIDTH = 80  # in the usage table, where a name may be anything that a caller sent

_READ_TOOL = (
    r"(?i)(?:^|[_.:/-])(?:read|view|open|(?:read|view|get|open)_?(?:text_|many_|multiple_)?"
    r"files?(?:_contents?)?)$"
)
_OWN_TOOL = r"ctxfs.{0,2}(?:offload|read_file|search|summarize_transcript|compact_transcript)$"
_PREAMBLE = r"(?:\S*sh -l?c ['\"]?)?(?:cd [^;&|]+(?:&&|;) *)?"
_READ_COMMAND = (
    _PREAMBLE + r"(?:cat|nl|sed -n|head|type|Get-Content) [^;&|]+(?:\| *(?:sed|head|nl) [^;&|]+)?$"
)
_OWN_COMMAND = _PREAMBLE + r"\S*ctxfs (?:cat|search|ls|summarize|offload)\b"


def may_be_large(text: str) -> bool:
    """False for what is surely small, without loading the tokenizer."""
    if len(text) > _PIECES_WORTH_COUNTING:
        return True
    data = text.encode(errors="replace")
    return len(data) > LARGE_RESULT_TOKENS and len(re.findall(_PIECE, data)) > LARGE_RESULT_TOKENS


def is_large(text: str, tool: str = "", arguments: Mapping[str, object] | None = None) -> bool:
    """Whether this result should become a stand-in."""
    if not may_be_large(text):
        return False
    from ..storage import limits, tokens

    command = _command(arguments or {})
    # Any tool can print the signature, so it counts only from one that is named like ours.
    is_signed = text.startswith(SIGNATURE) and tool.endswith(("read_file", "search"))
    if is_signed or re.search(_OWN_TOOL, tool) or re.match(_OWN_COMMAND, command):
        return not tokens.fits(text, limits.MOST_REPLY_TOKENS)
    reads = command == "view" or re.search(_READ_TOOL, tool) or re.match(_READ_COMMAND, command)
    return not tokens.fits(text, LARGE_READ_TOKENS if reads else LARGE_RESULT_TOKENS)


def stand_in_for(store: Store, text: str, tool: str, arguments: Mapping[str, object]) -> str | None:
    """`offloaded`, counted at once: for a caller who is sure to use the stand-in."""
    if not (stand_in := offloaded(store, text, tool, arguments)):
        return None
    count_saving(store, tool, stand_in)
    return stand_in.text


def offloaded(
    store: Store,
    text: str,
    tool: str,
    arguments: Mapping[str, object],
    ending: str = "",
    frame: Frame = str,
) -> StandIn | None:
    """Stores a large result and returns its stand-in. None means that the result should pass."""
    if not is_large(text, tool, arguments):
        return None
    from ..storage import content
    from .offloading import offload

    file = next((arguments[k] for k in ("file_path", "filePath", "path") if k in arguments), "")
    name = str(file).replace("\\", "/").rpartition("/")[2]
    return offload(
        store,
        content.from_text(text),
        name=name if "." in name and re.search(_READ_TOOL, tool) else tool.replace(".", "-"),
        title=f"{tool}: {_command(arguments) or file}".rstrip(": "),
        ending=ending,
        frame=frame,
    )


def count_saving(store: Store, tool: str, stand_in: StandIn) -> None:
    from ..storage import usage
    from ..storage.text import one_line

    usage.record(store, one_line(tool, _TOOL_WIDTH), kept_out=stand_in.saved)


def _command(arguments: Mapping[str, object]) -> str:
    match arguments.get("command") or arguments.get("cmd"):
        case str(command):
            return command[:500].strip()
        case [*words]:  # pyright: ignore[reportUnknownVariableType]
            return " ".join(map(str, words))[:500]  # pyright: ignore[reportUnknownArgumentType]
        case _:
            return ""
