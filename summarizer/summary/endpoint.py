"""A writer behind any OpenAI-compatible endpoint that the user names."""

import contextlib
import functools
import os
from collections.abc import Generator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from ...storage.errors import CtxfsError
from ...storage.text import decode
from . import wording
from .writer import DEFAULT_WINDOW, ModelError, Prompt, Writer

if TYPE_CHECKING:
    from openai import OpenAI

DEFAULT_TIMEOUT = 50  # seconds a request: hosts commonly give up on a tool call after 60

_HEADERS = frozenset({"accept", "content-length", "content-type", "host", "user-agent"})


@dataclass(frozen=True)
class Endpoint:
    url: str
    model: str
    key: str = field(default="", repr=False)
    timeout: float = DEFAULT_TIMEOUT


def from_environment(environment: Mapping[str, str] = os.environ) -> Writer | None:
    """The writer that the user has set up, if any."""
    if not (endpoint := endpoint_from(environment)):
        return None
    return Writer(
        functools.partial(complete, endpoint),
        model=f"{endpoint.model} at {_address(endpoint.url)}",
        window=_number(environment, "CTXFS_MODEL_WINDOW", DEFAULT_WINDOW),
        prompt=prompt_from(environment),
    )


def endpoint_from(environment: Mapping[str, str]) -> Endpoint | None:
    """No service and no key is ever assumed."""
    model, url, key = (
        environment.get(name, "").strip()
        for name in ("CTXFS_MODEL", "CTXFS_MODEL_URL", "CTXFS_MODEL_KEY")
    )
    if not model and not url:
        return None
    if not model:
        raise CtxfsError(wording.NO_MODEL)
    if not (key.isascii() and key.isprintable()) or " " in key:
        raise CtxfsError(wording.BAD_KEY)
    return Endpoint(url, model, key, _number(environment, "CTXFS_MODEL_TIMEOUT", DEFAULT_TIMEOUT))


def prompt_from(environment: Mapping[str, str] = os.environ) -> str:
    """The user's prompt, or else the default."""
    if not (path := environment.get("CTXFS_SUMMARY_PROMPT")):
        return wording.PROMPT
    try:
        prompt = decode(Path(path).expanduser().read_bytes()).strip()
    except OSError as error:
        raise CtxfsError(wording.BAD_PROMPT.format(path=path[:200], cause=error.strerror)) from None
    if not prompt:
        raise CtxfsError(wording.BAD_PROMPT.format(path=path, cause=wording.EMPTY_FILE))
    return prompt


def complete(endpoint: Endpoint, prompt: Prompt) -> str:
    with connected(endpoint) as client:
        reply = client.chat.completions.create(
            model=endpoint.model,
            messages=[
                {"role": "system", "content": prompt.system},
                {"role": "user", "content": prompt.text},
            ],
            max_completion_tokens=prompt.max_tokens,
        )
        choice = reply.choices[0]
        if choice.message.refusal or choice.finish_reason == "content_filter":
            raise ModelError(wording.REFUSED)
        answer = (choice.message.content or "").strip()
        # A line that was cut short may have lost its "not" or half a number.
        whole_lines = answer.rpartition("\n")[0]
        return whole_lines if whole_lines and choice.finish_reason == "length" else answer


@contextlib.contextmanager
def connected(endpoint: Endpoint) -> "Generator[OpenAI]":
    """A client. A failure is told in our own words, since a server's may repeat the key."""
    try:
        import openai
    except ImportError:
        raise ModelError(wording.NO_CLIENT) from None

    try:
        with openai.OpenAI(
            base_url=endpoint.url,
            api_key="unused",  # the client insists on one, and would look in the environment
            timeout=endpoint.timeout,
            max_retries=0,
            http_client=openai.DefaultHttpxClient(
                follow_redirects=False,  # the transcript goes where the user said, or nowhere
                event_hooks={"request": [functools.partial(_set_headers, endpoint.key)]},
            ),
        ) as client:
            yield client
    except openai.APITimeoutError:
        raise ModelError(wording.TIMED_OUT) from None
    except openai.APIConnectionError:
        raise ModelError(wording.UNREACHABLE) from None
    except openai.APIStatusError as error:
        raise ModelError(wording.HTTP_STATUS.format(status=error.status_code)) from None
    except (openai.OpenAIError, AttributeError, LookupError, TypeError, ValueError):
        # The client does not validate a reply: a web page or other JSON fails only when it is read.
        raise ModelError(wording.MALFORMED) from None


def _set_headers(key: str, request: Any) -> None:
    """The client adds what OPENAI_* variables hold, which may be meant for another service."""
    for name in set(request.headers) - _HEADERS:
        del request.headers[name]
    if key:
        request.headers["Authorization"] = f"Bearer {key}"


def _address(url: str) -> str:
    """The URL without the parts that may hold a secret."""
    try:
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname:
            return f"{parts.hostname}:{parts.port or parts.scheme}{parts.path}"
    except ValueError:
        pass
    raise CtxfsError(wording.NO_URL)


def _number(environment: Mapping[str, str], name: str, default: int) -> int:
    value = environment.get(name, "").strip() or str(default)
    if not value.isdecimal() or not int(value):
        raise CtxfsError(wording.BAD_NUMBER.format(name=name, example=default))
    return int(value)
