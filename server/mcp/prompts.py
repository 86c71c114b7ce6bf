"""The prompts that hand work over and resume it."""

import json

import mcp_types as types

from ...storage.errors import CtxfsError
from .. import wording
from ..api import Ctxfs

_DESCRIPTIONS = {"hand_over": wording.HAND_OVER_DESCRIPTION, "resume": wording.RESUME_DESCRIPTION}


def definitions() -> list[types.Prompt]:
    session = types.PromptArgument(
        name="session", description=wording.SESSION_ARGUMENT, required=False
    )
    return [
        types.Prompt(name=name, description=description, arguments=[session])
        for name, description in _DESCRIPTIONS.items()
    ]


def get(ctxfs: Ctxfs, name: str, session: str | None) -> types.GetPromptResult:
    if name == "hand_over":
        named = wording.HAND_OVER_SESSION.format(session=json.dumps(session)) if session else ""
        text = wording.HAND_OVER.format(session=named)
    elif name == "resume":
        text = wording.RESUME.format(summary=ctxfs.summarize_transcript(session=session))
    else:
        raise CtxfsError(wording.unknown_prompt(name))
    message = types.PromptMessage(role="user", content=types.TextContent(text=text))
    return types.GetPromptResult(description=_DESCRIPTIONS[name], messages=[message])
