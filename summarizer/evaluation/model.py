"""The model that answers questions and calls the tools, behind the user's own endpoint."""

import functools
import json
from collections.abc import Mapping, Sequence
from typing import Any

from ...storage.errors import CtxfsError
from ...storage.text import encodable
from ..formats.values import Record, dump
from ..summary import ModelError, Prompt, Writer, endpoint
from . import wording
from .questions import Model


def connect(environment: Mapping[str, str], answer_tokens: int) -> tuple[Model, Writer]:
    """The model that the variables name, in both its roles. Fails at once if it does not answer."""
    address, writer = endpoint.endpoint_from(environment), endpoint.from_environment(environment)
    if not (address and writer):
        raise CtxfsError(wording.NO_MODEL)
    try:
        writer.complete(Prompt(wording.READY, wording.GO_ON, answer_tokens))
    except ModelError as error:
        raise CtxfsError(wording.NO_ANSWER.format(model=writer.model, cause=error)) from None
    return functools.partial(_next_message, address, answer_tokens), writer


def _next_message(
    address: endpoint.Endpoint,
    answer_tokens: int,
    messages: Sequence[Record],
    tools: Sequence[Record],
) -> Record:
    import openai

    # Providers refuse a field that they do not know, and thoughts of another model.
    known = [{k: v for k, v in m.items() if k != "reasoning_content"} for m in messages]
    sent = json.loads(encodable(dump(known)))
    offered: Any = tools or openai.omit
    with endpoint.connected(address) as client:
        reply = client.chat.completions.create(
            model=address.model, messages=sent, tools=offered, max_completion_tokens=answer_tokens
        )
        message = reply.choices[0].message
        calls = [call.model_dump(exclude_none=True) for call in message.tool_calls or []]
    answer: Record = {"role": "assistant", "content": message.content or ""}
    return {**answer, "tool_calls": calls} if calls else answer
