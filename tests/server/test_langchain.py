import itertools
import json
import re

import anyio
import pytest

pytest.importorskip("langchain.agents")

from langchain.agents import create_agent
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult

from ctxfs.server.api import Ctxfs
from ctxfs.server.langchain import CtxfsMiddleware
from ctxfs.storage.errors import CtxfsError
from ctxfs.summarizer.transcripts import export_messages, recent

GOAL = "Find out why the nightly export is slow."


class Scripted(BaseChatModel):
    """Each step is a call's (name, arguments), or a function from the request to one."""

    script: list
    requests: list = []  # noqa: RUF012 - pydantic copies it

    @property
    def _llm_type(self):
        return "scripted"

    def bind_tools(self, tools, **_):
        return self

    def _generate(self, messages, stop=None, run_manager=None, **_):
        self.requests.append(messages)
        answer = AIMessage("It is the index.")
        if self.script:
            step = self.script.pop(0)
            name, arguments = step(messages) if callable(step) else step
            call = {"name": name, "args": arguments, "id": f"c{len(self.requests)}"}
            answer = AIMessage("", tool_calls=[call])
        return ChatResult(generations=[ChatGeneration(message=answer)])


def logs(job: str, lines: int) -> str:
    """A job's log."""
    return "\n".join(f"{job} batch {n} took {n * 7} ms" for n in range(1, lines + 1))


@pytest.fixture(params=["create_agent", "create_deep_agent"])
def create(request):
    deep = request.param == "create_deep_agent"
    return pytest.importorskip("deepagents").create_deep_agent if deep else create_agent


@pytest.fixture(params=["sync", "async"])
def run(request, create):
    def run_script(script, system="Be brief.", **options):
        model = Scripted(script=script, profile={"max_input_tokens": 12_000})
        middleware = [CtxfsMiddleware(**options)]
        agent = create(model, tools=[logs], system_prompt=system, middleware=middleware)
        given = ({"messages": [("user", GOAL)]}, {"configurable": {"thread_id": "night"}})
        agent.invoke(*given) if request.param == "sync" else anyio.run(agent.ainvoke, *given)
        return model.requests

    return run_script


def stored_path(messages):
    return re.search(r"/outputs/\S+", messages[3].text)[0]


def test_a_large_result_is_replaced_and_any_part_comes_back(run):
    requests = run(
        [
            ("logs", {"job": "export", "lines": 5000}),
            ("ctxfs_search", {"query": "batch 3210 ", "mode": "exact"}),
            lambda sent: ("ctxfs_read_file", {"path": stored_path(sent), "start_line": -1}),
            lambda sent: ("read_file", {"file_path": stored_path(sent), "offset": 76, "limit": 1}),
            ("ctxfs_read_file", {"path": "/nowhere"}),
        ]
    )
    stand_in, found, last, redirected, error = (request[-1] for request in requests[1:])
    assert len(stand_in.text) < 2500
    assert "3210: export batch 3210 took 22470 ms" in found.text
    assert "5000: export batch 5000" in last.text
    assert "77: export batch 77 " in redirected.text
    assert (error.status, "Nothing is stored at /nowhere" in error.text) == ("error", True)
    assert error.text.endswith(' ctxfs_read_file(path="/") lists what is.')


def test_the_hint_for_the_next_page_names_the_agents_own_tool(run):
    def read(sent):
        return "ctxfs_read_file", {"path": stored_path(sent)}

    page = run([("logs", {"job": "export", "lines": 5000}), read])[-1][-1]
    assert "ctxfs_read_file(path=" in page.text.rpartition("\n")[2]


def test_a_long_run_keeps_its_goal_its_prefix_and_its_transcript(run, store):
    script = [("logs", {"job": f"job{n}", "lines": 80}) for n in range(20)]
    requests = run(script, system=None, max_turns=24)
    sent = [[(m.type, m.text) for m in request] for request in requests]
    changes = sum(after[: len(before)] != before for before, after in itertools.pairwise(sent))
    assert 1 <= changes <= 4
    assert all(GOAL in json.dumps(request) for request in sent)
    assert "<ctxfs-summary>" in requests[-1][0].text
    assert [file.path for file in recent(store)] == ["/transcripts/night.md"]
    saved = [m["content"] for m in export_messages(store, "night") if "type" in m]
    assert (len(saved), saved[2], saved[-1]) == (42, logs("job0", 80), "It is the index.")


def test_a_pointer_that_the_model_copies_never_reaches_a_tool(run):
    copied = "[ctxfs moved this argument to /inputs/a.txt after the call.]"
    reply = run([("logs", {"job": copied, "lines": 1})])[-1][-1]
    assert (reply.status, reply.text[:7]) == ("error", "Not run")


def test_the_agent_goes_on_with_the_original_if_nothing_can_be_stored():
    ctxfs = Ctxfs()
    with ctxfs.store.writing():
        ctxfs.store.database.run("DROP TABLE links")
    model = Scripted(script=[("logs", {"job": "a", "lines": 900})])
    agent = create_agent(model, [logs], middleware=[CtxfsMiddleware(ctxfs, context_window=4000)])
    agent.invoke({"messages": [("user", GOAL)]})
    assert model.requests[-1][-1].text == logs("a", 900)


def test_a_model_of_unknown_window_is_refused():
    agent = create_agent(Scripted(script=[]), middleware=[CtxfsMiddleware()])
    with pytest.raises(CtxfsError, match="context_window="):
        agent.invoke({"messages": [("user", GOAL)]})


def test_a_subagent_has_a_transcript_of_its_own(store):
    task = {"description": "Read the backup job's log.", "subagent_type": "general-purpose"}
    model = Scripted(script=[("task", task), ("logs", {"job": "backup", "lines": 3})])
    agent = pytest.importorskip("deepagents").create_deep_agent(
        model, [logs], middleware=[CtxfsMiddleware(context_window=50_000, session="night")]
    )
    agent.invoke({"messages": [("user", GOAL)]})
    parent, subagent = recent(store)
    assert (parent.path, subagent.title) == ("/transcripts/night.md", task["description"])
    assert "~" not in subagent.path
