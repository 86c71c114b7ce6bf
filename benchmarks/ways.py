"""The ways in. Each makes the same calls in its own manner, and gives their cost."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

from ctxfs.server.offered import PREFIX
from ctxfs.summarizer.policy import SIGNATURE

from .processes import CTXFS, FailedError, Finished, Server, Site, child, serving

Arguments = dict[str, Any]

# A process for each call takes so long that few runs are enough.
_PROCESS_RUNS = 3


@dataclass(frozen=True)
class Cost:
    seconds: float
    """The median, so without what a server's first call has to load."""
    peak: int


Way = Callable[[Site, str, Sequence[Arguments]], Cost]
"""Calls a tool once with each of the arguments."""


def api(site: Site, tool: str, calls: Sequence[Arguments]) -> Cost:
    with Server(site, child("api")) as server:
        times = [server.ask(tool, **arguments)[1]["seconds"] for arguments in calls]
    return Cost(median(times), server.peak)


def stdio(site: Site, tool: str, calls: Sequence[Arguments]) -> Cost:
    with serving(site) as server:
        ask = server.ask if tool == "resources/read" else server.call
        times = [ask(tool, **arguments)[0] for arguments in calls]
    return Cost(median(times), server.peak)


def command_line(site: Site, tool: str, calls: Sequence[Arguments]) -> Cost:
    name = {"read_file": "ls", "original": "cat", "summarize_transcript": "summarize"}.get(tool)

    def words(arguments: Arguments) -> list[str]:
        first, *options = arguments.items()
        return [CTXFS, name or tool, first[1], *(f"--{key}={value}" for key, value in options)]

    return cost_of([site.run(words(arguments)) for arguments in calls[:_PROCESS_RUNS]])


def run(site: Site, tool: str, calls: Sequence[Arguments]) -> Cost:
    runs = [site.run([CTXFS, "run", "--", "cat", call["file"]]) for call in calls[:_PROCESS_RUNS]]
    require_stand_ins([done.output.decode() for done in runs])
    return cost_of(runs)


def hook(site: Site, tool: str, calls: Sequence[Arguments]) -> Cost:
    def event(file: str) -> Arguments:
        if tool == "offload":
            return command_ended(Path(file).read_bytes().decode())
        return transcript_event("SessionStart", file) | {"source": "compact"}

    runs = [send_to_hook(site, event(call["file"])) for call in calls[:_PROCESS_RUNS]]
    require_stand_ins([done.output.decode() for done in runs])
    return cost_of(runs)


def proxy(site: Site, tool: str, calls: Sequence[Arguments]) -> Cost:
    with serving(site, [CTXFS, "wrap", "--tools", "--", *child("upstream")]) as server:
        if tool == "offload":
            results = [
                result_file(site, Path(call["file"]).read_bytes().decode()) for call in calls
            ]
            replies = [server.call("fetch", result=result) for result in results]
            require_stand_ins([text for _, text in replies])
        else:
            replies = [server.call(PREFIX + tool, **arguments) for arguments in calls]
    return Cost(median(seconds for seconds, _ in replies), server.peak)


def cost_of(runs: Sequence[Finished]) -> Cost:
    return Cost(median(done.seconds for done in runs), max(done.peak for done in runs))


def require_stand_ins(replies: Sequence[str]) -> None:
    """The automatic ways in fail open, and a failure is quick."""
    for reply in replies:
        if SIGNATURE not in reply[:500]:
            raise FailedError("nothing was stored", reply[:200])


def result_file(site: Site, text: str) -> str:
    """What makes the upstream server answer with this text."""
    result = {"content": [{"type": "text", "text": text}]}
    return site.file(f"{hash(text)}.result", json.dumps(result, ensure_ascii=False))


def command_ended(output: str) -> Arguments:
    return {
        "hook_event_name": "PostToolUse",
        "tool_name": "Bash",
        "tool_input": {"command": "make test"},
        "tool_response": {"stdout": output, "stderr": ""},
    }


def transcript_event(name: str, file: str) -> Arguments:
    return {"hook_event_name": name, "session_id": Path(file).stem, "transcript_path": file}


def send_to_hook(site: Site, event: Arguments) -> Finished:
    return site.run([CTXFS, "hook", "claude-code"], json.dumps(event, ensure_ascii=False).encode())
