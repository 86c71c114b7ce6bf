"""The official JavaScript tools against the server, the proxy and the bundle.

They need Node 22 or later, `uv` for the bundle, and the package registries: the versions in
clients/package.json are installed into a cache folder on first use.
"""

import hashlib
import json
import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = [pytest.mark.clients, pytest.mark.usefixtures("programs")]

CHECKOUT = Path(__file__).parents[2]
CTXFS = [sys.executable, "-m", "ctxfs.server.cli"]
LOG = "".join(f"[{n}/9000] compiled src/module_{n}.c\n" for n in range(9000))
CHAT = [
    {"role": "user", "content": "Move the billing service to Postgres."},
    {"role": "assistant", "content": "The schema is written."},
]


def call(tool, **arguments):
    return "callTool", {"name": tool, "arguments": arguments}


def text_of(answer):
    return answer["content"][0]["text"]


# Each step of the tour, and what its answer must hold.
TOUR = [
    (("listTools", {}), "compact_transcript"),
    (call("offload", content=LOG[:60_000], path="/logs/a.log", focus="module_77"), "module_77.c"),
    (call("read_file", path="/logs/a.log", start_line=501, end_line=501), "501: [500/9000]"),
    (call("search", query="module_1234", mode="exact"), "1235: [1234/9000]"),
    (call("summarize_transcript", messages=CHAT, session="billing"), "billing service"),
    (call("compact_transcript", messages=CHAT, context_window=8000), "tokens_after"),
    (("listResources", {}), "ctxfs://transcripts/billing"),
    (("listResourceTemplates", {}), "ctxfs://files/{+path}"),
    (("readResource", {"uri": "ctxfs://transcripts"}), "/transcripts/billing.md"),
    (("readResource", {"uri": "ctxfs://transcripts/billing"}), "The schema is written."),
    (("readResource", {"uri": "ctxfs://transcripts/billing/summary"}), "billing service"),
    (("readResource", {"uri": "ctxfs://files/logs/a.log"}), "1: [0/9000]"),
    (("listPrompts", {}), "hand_over"),
    (("getPrompt", {"name": "hand_over", "arguments": {}}), "summarize_transcript"),
    (("getPrompt", {"name": "resume", "arguments": {"session": "billing"}}), "billing service"),
]


def output(*command, **options):
    words = [shutil.which(command[0]) or command[0], *command[1:]]
    done = subprocess.run(words, capture_output=True, encoding="utf-8", timeout=600, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def drive(installed):
    def run(command, steps, mode="legacy", root=None):
        plan = json.dumps({"command": command, "steps": steps, "mode": mode, "root": root})
        return json.loads(output("node", installed / "drive.mjs", input=plan))

    return run


def assert_toured(answers):
    for (step, expected), answer in zip(TOUR, answers, strict=True):
        assert "error" not in answer, answer
        assert not answer.get("isError"), answer
        assert expected in json.dumps(answer), step[0]


@pytest.mark.parametrize(("mode", "revision"), [("legacy", "2025-11-25"), ("auto", "2026-07-28")])
def test_everything_works_through_the_typescript_sdk(drive, mode, revision):
    seen = drive([*CTXFS, "serve"], [step for step, _ in TOUR], mode)
    assert seen["revision"] == revision
    assert_toured(seen["answers"])
    for listing, kind, method in ((0, "tools", "callTool"), (12, "prompts", "getPrompt")):
        toured = {params["name"] for (used, params), _ in TOUR if used == method}
        assert {item["name"] for item in seen["answers"][listing][kind]} == toured


def inspector_words(method, params):
    arguments = params.get("arguments", {})
    match method:
        case "callTool":
            given = json.dumps(arguments)
            return ["tools/call", "--tool-name", params["name"], "--tool-args-json", given]
        case "getPrompt":
            pairs = [word for n, v in arguments.items() for word in ("--prompt-args", f"{n}={v}")]
            return ["prompts/get", "--prompt-name", params["name"], *pairs]
        case "readResource":
            return ["resources/read", "--uri", params["uri"]]
        case "listResourceTemplates":
            return ["resources/templates/list"]
        case "listTools":
            return ["tools/list", "--strict"]
        case _:
            return [method.removeprefix("list").lower() + "/list"]


def test_everything_works_through_the_inspector_from_a_fresh_checkout(tmp_path):
    fresh = tmp_path / "checkout"
    shutil.copytree(CHECKOUT, fresh, ignore=shutil.ignore_patterns(".*", "*.egg-info", "tests"))
    output("python3", "scripts/run.py", "ctxfs", "--version", cwd=fresh)
    inspector = ["mcp-inspector", "--cli", "--config", "mcp.json", "--server", "ctxfs"]
    inspector += ["-e", f"CTXFS_HOME={os.environ['CTXFS_HOME']}", "--method"]
    assert_toured(
        [json.loads(output(*inspector, *inspector_words(*step), cwd=fresh)) for step, _ in TOUR]
    )


def both_ways(drive, server, steps, root=None):
    """What the client sees without the proxy and with it, but for the output schemas."""
    plain, wrapped = (
        drive([*before, *server], [("listTools", {}), *steps], root=root)
        for before in ([], [*CTXFS, "wrap", "--"])
    )
    assert any([tool.pop("outputSchema", None) for tool in plain["answers"][0]["tools"]])  # noqa: C419
    return plain, wrapped


def test_the_filesystem_server_differs_only_in_large_results(drive, project, store):
    (project / "small.txt").write_text("Grüße, 世界\n", "utf-8")
    (project / "module.py").write_text(LOG[:30_000])
    (project / "photo.png").write_bytes(random.Random(1).randbytes(300_000))
    (project / "build.log").write_text(LOG)
    (project / ".env").write_text(LOG)
    steps = [
        call("write_file", path="new.txt", content="one\n"),
        call("edit_file", path="new.txt", edits=[{"oldText": "one", "newText": "two"}]),
        call("list_directory", path="."),
        call("directory_tree", path="."),
        call("search_files", path=".", pattern="*.log"),
        call("read_media_file", path="photo.png"),
        *(call("read_text_file", path=p) for p in ("small.txt", "module.py", ".env", "absent")),
        call("read_text_file"),
        call("read_text_file", path="build.log"),
    ]
    plain, wrapped = both_ways(drive, ["mcp-server-filesystem", str(project)], steps)
    whole, stand_in = text_of(plain["answers"].pop()), text_of(wrapped["answers"].pop())
    assert wrapped == plain
    assert [bool(a.get("isError")) for a in plain["answers"]] == [False] * 10 + [True] * 2
    [file] = store.files("/")
    assert stand_in.startswith(f"[ctxfs] {file.path} ")
    assert store.text(file) == whole


def test_the_everything_server_differs_only_in_large_results(drive, project, store):
    prompt = {"type": "ref/prompt", "name": "completable-prompt"}
    steps = [
        call("trigger-sampling-request", prompt="Say something."),
        call("trigger-elicitation-request"),
        call("trigger-long-running-operation", duration=0.4, steps=2),
        (*call("trigger-long-running-operation", duration=1, steps=4), True),
        ("request", {"method": "no/such-method"}),
        call("get-sum", a=2, b=3),
        call("get-sum", a="two"),
        call("get-tiny-image"),
        call("get-annotated-message", messageType="error", includeImage=True),
        call("get-structured-content", location="Chicago"),
        call("get-resource-links", count=2),
        call("get-roots-list"),
        *((name, {}) for name in ("listResources", "listResourceTemplates", "listPrompts")),
        ("readResource", {"uri": "demo://resource/static/document/architecture.md"}),
        ("getPrompt", {"name": "args-prompt", "arguments": {"city": "Oslo"}}),
        ("complete", {"ref": prompt, "argument": {"name": "department", "value": "E"}}),
        ("setLoggingLevel", "debug"),
        call("echo", message=LOG),
    ]
    plain, wrapped = both_ways(drive, ["mcp-server-everything"], steps, project.as_uri())
    whole, stand_in = text_of(plain["answers"].pop()), text_of(wrapped["answers"].pop())
    assert wrapped == plain
    assert store.text(store.get(stand_in.split()[1])) == whole
    _, sampled, elicited, slow, cancelled, unknown, *rest = wrapped["answers"]
    assert "Sampled." in text_of(sampled)
    assert "Elicited" in json.dumps(elicited)
    assert slow["progress"] == {"progress": 1, "total": 2}
    assert "enough" in cancelled["error"]["message"]
    assert unknown["error"]["code"] == -32601
    assert not [answer for answer in rest if "error" in answer]


# Claude Desktop's own library turns the manifest and the user's choices into a command.
LAUNCH = """
import { getMcpConfigForManifest } from "@anthropic-ai/mcpb";
const options = { ...JSON.parse(process.argv[1]), systemDirs: {}, pathSeparator: "/" };
const { command, args } = await getMcpConfigForManifest(options);
console.log(JSON.stringify([command, ...args]));
"""


def test_the_bundle_starts_as_its_manifest_says_and_reads_only_the_picked_folders(
    drive, installed, tmp_path
):
    import docx

    url, folder = "https://example.com/ctxfs.mcpb", tmp_path / "Claude Extensions" / "ctxfs"
    build = [sys.executable, CHECKOUT / "scripts" / "build_bundle.py", "--out", tmp_path / "dist"]
    bundle, entry = output(*build, "--name", "com.example/ctxfs", "--url", url).splitlines()
    [package] = json.loads(Path(entry).read_bytes())["packages"]
    digest = hashlib.sha256(Path(bundle).read_bytes()).hexdigest()
    assert (package["identifier"], package["fileSha256"]) == (url, digest)
    output("mcpb", "unpack", bundle, folder)
    output("mcpb", "validate", folder / "manifest.json")
    manifest = json.loads((folder / "manifest.json").read_bytes())

    picked = [tmp_path / "Logs", tmp_path / "Mes documents é"]
    for each in picked:
        each.mkdir()
    (picked[0] / "build.log").write_text(LOG)
    lease = docx.Document()
    lease.add_paragraph("The rent is 900 euros.")
    lease.save(picked[1] / "lease.docx")
    files = ("build.log", "lease.docx", str(folder / "main.py"))
    steps = [("listTools", {}), *(call("offload", file=file) for file in files)]

    def answers(**choices):
        options = {"manifest": manifest, "extensionPath": str(folder), "userConfig": choices}
        node = ["node", "--input-type=module", "-e", LAUNCH, json.dumps(options)]
        return drive(json.loads(output(*node, cwd=installed)), steps)["answers"]

    listed, log, document, outside = answers(folders=list(map(str, picked)))
    assert manifest["tools"] == [
        {"name": tool["name"], "description": tool["title"]} for tool in listed["tools"]
    ]
    assert "9,000 lines" in text_of(log)
    assert "900 euros" in text_of(document)
    assert "is outside" in text_of(outside)
    for nothing in ({}, {"folders": []}, {"folders": [""]}):
        assert all("no allowed folder" in text_of(a) for a in answers(**nothing)[1:])
