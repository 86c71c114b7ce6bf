"""What differs over HTTP for a model, and what a client or an operator is told when refused."""

from ...storage import limits
from ...storage.errors import CtxfsError
from ..wording import ON_ANY_TRANSPORT

INSTRUCTIONS = f"""\
ctxfs keeps text on a server instead of in your context, and brings back any part, on any machine.
- To keep a note or a result for later: offload(content=…, path=…).
{ON_ANY_TRANSPORT}"""

DESCRIPTIONS = {
    "offload": (
        "Store content outside the context; returns its path and a short preview. With path "
        "(/notes/plan.md) it saves your own note. focus: what the preview should show."
    ),
    "summarize_transcript": (
        "Save a conversation whole and return a summary: goal, rules, state, files, decisions. "
        "Give messages, or just notes (your account: decisions, reasons, next steps). session "
        "alone, or nothing, recalls a saved one."
    ),
}

NO_TOKEN = "Send `Authorization: Bearer TOKEN`. `ctxfs token create --workspace NAME` makes one."
BAD_TOKEN = "This token is unknown, revoked, or for a workspace that is not served here."
FOREIGN_NAME = (
    "The Host or Origin header names a host that this server does not answer to. "
    "`ctxfs serve --http --allow-host NAME` adds one."
)
TOO_LARGE = (
    f"The request is over the limit of {limits.REQUEST_BYTES // limits.MEGABYTE} MB. "
    "Send it in parts."
)
UNAVAILABLE = "The database cannot be used at the moment. Try again."


class NoFilesError(CtxfsError):
    def __init__(self) -> None:
        super().__init__(
            "file= is off over HTTP: this server reads nothing from its disk and cannot see yours. "
            "Send the text itself: offload(content=…) or summarize_transcript(messages=…)."
        )


class OpenToAllError(CtxfsError):
    def __init__(self, host: str) -> None:
        super().__init__(
            f"--no-auth works only on loopback, and {host!r} is not. Leave out --host, or "
            "leave out --no-auth and make a token with `ctxfs token create`."
        )


class CannotListenError(CtxfsError):
    def __init__(self, host: str, port: int, cause: str) -> None:
        super().__init__(f"Cannot listen on {host!r}, port {port}: {cause}. Try --host or --port.")


class UnknownTokenError(CtxfsError):
    def __init__(self) -> None:
        super().__init__("No token has that id. `ctxfs token list` shows the ids.")
