"""A model on loopback that follows a script, in the four wire formats that the hosts speak."""

import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

# It also serves as the host's summary, so nothing of the conversation survives through the host.
ANSWER = "Done."


@dataclass(frozen=True)
class Turn:
    tool: str | None = None
    arguments: dict = field(default_factory=dict)
    tokens: int = 100
    """The size of the window that the model reports, which is what makes a host compact."""


def responses_events(turn, call_id):
    namespace, _, name = (turn.tool or "").rpartition(".")
    call = {"type": "function_call", "call_id": call_id, "name": name}
    call |= {"arguments": json.dumps(turn.arguments), "namespace": namespace or None}
    text = [{"type": "output_text", "text": ANSWER}]
    item = call if turn.tool else {"type": "message", "role": "assistant", "content": text}
    usage = {"input_tokens": turn.tokens, "output_tokens": 0, "total_tokens": turn.tokens}
    return [
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": call_id, "usage": usage}},
    ]


def chat_events(turn, call_id):
    function = {"name": turn.tool, "arguments": json.dumps(turn.arguments)}
    calls = [{"index": 0, "id": call_id, "type": "function", "function": function}]
    delta = {"tool_calls": calls} if turn.tool else {"content": ANSWER}
    choice = {"index": 0, "delta": delta, "finish_reason": "tool_calls" if turn.tool else "stop"}
    return [{"choices": [choice], "usage": {"prompt_tokens": turn.tokens, "completion_tokens": 0}}]


def messages_events(turn, call_id):
    usage = {"input_tokens": turn.tokens, "output_tokens": 1}
    message = {"id": call_id, "role": "assistant", "model": "m", "content": [], "usage": usage}
    block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": ANSWER}
    if turn.tool:
        block = {"type": "tool_use", "id": call_id, "name": turn.tool, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(turn.arguments)}
    stop = {"stop_reason": "tool_use" if turn.tool else "end_turn"}
    return [
        {"type": "message_start", "message": message},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": stop, "usage": usage},
        {"type": "message_stop"},
    ]


def gemini_events(turn, call_id):
    call = {"functionCall": {"id": call_id, "name": turn.tool, "args": turn.arguments}}
    content = {"role": "model", "parts": [call if turn.tool else {"text": ANSWER}]}
    candidates = [{"content": content, "finishReason": "STOP"}]
    return [{"candidates": candidates, "usageMetadata": {"promptTokenCount": turn.tokens}}]


FORMATS = {
    "/v1/responses": responses_events,
    "/v1/chat/completions": chat_events,
    "/v1/messages": messages_events,
}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if "count_tokens" in self.path:
            self.send_error(404)
            return
        turn = self.server.next_turn(request)
        events_of = FORMATS.get(self.path.partition("?")[0], gemini_events)
        whole = self.path.endswith(":generateContent")
        self.send_response(200)
        self.send_header("Content-Type", "application/json" if whole else "text/event-stream")
        self.end_headers()
        for event in events_of(turn, f"call{len(self.server.requests)}"):
            name = f"event: {event['type']}\n" if "type" in event else ""
            data = json.dumps(event)
            self.wfile.write((data if whole else f"{name}data: {data}\n\n").encode())

    def log_message(self, *_):
        pass


class ScriptedModel(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.script = []
        self.requests = []
        """The agent's requests as JSON. Those for a title or a summary offer no tools."""

    def will(self, *turn, **fields):
        self.script.append(Turn(*turn, **fields))

    def next_turn(self, request):
        if not request.get("tools"):
            return Turn()
        self.requests.append(json.dumps(request))
        return self.script.pop(0) if self.script else Turn()


@pytest.fixture
def model():
    with ScriptedModel() as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()
