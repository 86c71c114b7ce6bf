"""The official suite, @modelcontextprotocol/conformance.

Most scenarios call tools, prompts and resources of the suite's own example server by name. Where
ctxfs has one of the same kind, a relay puts that in the request, and the suite judges the reply.
"""

import json
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from ctxfs.server.api import Ctxfs

pytestmark = [pytest.mark.clients, pytest.mark.usefixtures("programs")]

AS_THEY_ARE = {
    "server-initialize",
    "ping",
    "tools-list",
    "resources-list",
    "prompts-list",
    "dns-rebinding-protection",
}
THROUGH_THE_RELAY = {
    "tools-call-simple-text",
    "tools-call-error",
    "resources-read-text",
    "resources-templates-read",
    "prompts-get-simple",
    "prompts-get-with-args",
}
COUNTERPARTS = {
    "test_simple_text": {"name": "read_file", "arguments": {"path": "/123"}},
    "test_error_handling": {"name": "read_file", "arguments": {"path": "/missing"}},
    "test://static-text": {"uri": "ctxfs://transcripts"},
    "test://template/123/data": {"uri": "ctxfs://files/123"},
    "test_simple_prompt": {"name": "hand_over"},
    "test_prompt_with_arguments": {
        "name": "hand_over",
        "arguments": {"session": "testValue1 testValue2"},
    },
}
NOT_APPLICABLE = {
    "the capability is not declared": (
        "logging-set-level tools-call-with-logging completion-complete"
        " resources-subscribe resources-unsubscribe"
    ),
    "ctxfs answers only with text": (
        "tools-call-image tools-call-audio tools-call-embedded-resource tools-call-mixed-content"
        " resources-read-binary prompts-get-embedded-resource prompts-get-with-image"
    ),
    "ctxfs never elicits": (
        "tools-call-elicitation elicitation-sep1034-defaults elicitation-sep1330-enums"
    ),
    "it needs a session or a streamed reply": (
        "tools-call-sampling tools-call-with-progress"
        " server-sse-polling server-sse-multiple-streams"
    ),
    "it looks for the $defs of one example tool": "json-schema-2020-12",
}


class Relay(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        params = request.get("params", {})
        params.update(COUNTERPARTS.get(params.get("name") or params.get("uri"), {}))
        headers = {
            name: value for name, value in self.headers.items() if "length" not in name.lower()
        }
        reply = self.server.http.post(self.server.target, json=request, headers=headers)
        self.send_response(reply.status_code)
        self.send_header("Content-Type", reply.headers["Content-Type"])
        self.end_headers()
        self.wfile.write(reply.content)


def outcomes(url, folder):
    """For each scenario, the statuses of its checks."""
    words = ["conformance", "server", "--suite", "all", "--url", url, "--output-dir", folder]
    subprocess.run(words, timeout=300)
    return {
        results.name.removeprefix("server-")[: -len("-2000-01-01T00-00-00-000Z")]: {
            check["status"] for check in json.loads((results / "checks.json").read_text())
        }
        for results in folder.iterdir()
    }


def test_every_scenario_that_applies_passes(start, http, tmp_path):
    with Ctxfs("red") as ctxfs:
        ctxfs.offload("Data for ID 123", path="/123")
    service = start(workspace="red", needs_token=False)
    direct = outcomes(service.url, tmp_path / "direct")
    with ThreadingHTTPServer(("127.0.0.1", 0), Relay) as relay:
        relay.http, relay.target = http, service.url
        threading.Thread(target=relay.serve_forever, daemon=True).start()
        relayed = outcomes(f"http://127.0.0.1:{relay.server_port}/mcp", tmp_path / "relayed")
        relay.shutdown()
    applied = {n: direct[n] for n in AS_THEY_ARE} | {n: relayed[n] for n in THROUGH_THE_RELAY}
    assert applied == {name: {"SUCCESS"} for name in applied}
    assert direct.keys() - applied.keys() == set(" ".join(NOT_APPLICABLE.values()).split())
