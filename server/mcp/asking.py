"""Asking the client for its roots or for a model's answer, in either protocol revision.

The older revision sends a request and waits. The stateless one ends the call with the question,
and the client calls again with the answer; earlier answers travel in the request's state.
"""

import contextlib
import hashlib
import json
import os
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import anyio.from_thread
import mcp_types as types
from mcp import MCPError
from mcp.server.context import ServerRequestContext
from mcp.shared.message import ServerMessageMetadata
from mcp_types.version import MODERN_PROTOCOL_VERSIONS

from .. import access, wording

if TYPE_CHECKING:
    from ...summarizer.summary import Prompt, Writer

Context = ServerRequestContext[Any, Any]
_Answer = TypeVar("_Answer", types.ListRootsResult, types.CreateMessageResult)

_SAMPLING_SECONDS = 120  # the user may be asked to approve it first
_HOST_MODEL_WINDOW = 64_000  # hosts do not say; their models all have at least this


class Unanswered(BaseException):
    """Ends the call until the client answers. Like cancellation, it is no fault to be caught."""

    def __init__(self, result: types.InputRequiredResult) -> None:
        self.result = result


class Client:
    """The client of one request, for use in a worker thread."""

    def __init__(self, context: Context, params: object) -> None:
        self._context = context
        self._answers: dict[str, Any] = {}
        self._stateless = context.protocol_version in MODERN_PROTOCOL_VERSIONS
        self._may_ask = not self._stateless and context.session.can_send_request
        if self._stateless and isinstance(params, types.InputResponseRequestParams):
            self._may_ask = True
            with contextlib.suppress(ValueError, TypeError):
                self._answers = {**json.loads(params.request_state or "{}")}
            for key, answer in (params.input_responses or {}).items():
                self._answers[key] = answer.model_dump(
                    mode="json", by_alias=True, exclude_none=True
                )

    def roots(self) -> list[Path] | None:
        """None if this request cannot tell."""
        offered = self._context.session.client_capabilities
        if not (offered and offered.roots is not None):
            return []
        if not self._may_ask:
            return None
        answer = self._ask(types.ListRootsRequest(), types.ListRootsResult, access.ROOTS_SECONDS)
        uris = [str(root.uri) for root in answer.roots] if answer else []
        return access.root_folders(uris)

    def writer(self) -> "Writer | None":
        """The host's model, if it offers one."""
        offered = self._context.session.client_capabilities
        if not (self._may_ask and offered and offered.sampling is not None):
            return None
        from ...summarizer.summary import Writer
        from ...summarizer.summary.endpoint import prompt_from

        return Writer(self._sample, "sampling", _HOST_MODEL_WINDOW, prompt_from(os.environ))

    def _sample(self, prompt: "Prompt") -> str:
        from ...summarizer.summary import ModelError

        message = types.SamplingMessage(role="user", content=types.TextContent(text=prompt.text))
        params = types.CreateMessageRequestParams(
            messages=[message], system_prompt=prompt.system, max_tokens=prompt.max_tokens
        )
        request = types.CreateMessageRequest(params=params)
        answer = self._ask(request, types.CreateMessageResult, _SAMPLING_SECONDS)
        if answer and isinstance(answer.content, types.TextContent):
            return answer.content.text
        raise ModelError(wording.NO_SAMPLE)

    def _ask(
        self,
        request: types.ListRootsRequest | types.CreateMessageRequest,
        kind: type[_Answer],
        seconds: float,
    ) -> _Answer | None:
        """None if the client refuses, is too slow, or answers something else."""
        with contextlib.suppress(MCPError, TimeoutError, ValueError):
            if not self._stateless:
                related = ServerMessageMetadata(related_request_id=self._context.request_id)
                send = self._context.session.send_request
                return anyio.from_thread.run(lambda: send(request, kind, seconds, related))
            key = hashlib.sha256(request.model_dump_json().encode()).hexdigest()[:16]
            if key in self._answers:
                return kind.model_validate(self._answers[key])
            state = json.dumps(self._answers) if self._answers else None
            raise Unanswered(
                types.InputRequiredResult(input_requests={key: request}, request_state=state)
            )
        return None
