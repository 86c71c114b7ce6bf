import json
import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest

from ctxfs.summarizer.evaluation import chat, runs

pytest.importorskip("deepagents")


@pytest.fixture(scope="module")
def benchmark():
    script = Path(__file__).parents[2] / "benchmarks" / "deep_agents.py"
    return SimpleNamespace(**runpy.run_path(str(script)))


def run_of(*steps):
    messages = [{"role": "user", "content": "Find out why the nightly export is slow."}]
    for n, (arguments, output) in enumerate(steps):
        messages += [message.raw for message in chat.exchange(f"c{n}", "bash", arguments, output)]
    messages.append({"role": "assistant", "content": "It is the index."})
    return runs.read("run", json.dumps(messages).encode())


def lines(what, count):
    return "\n".join(f'{what} <{n}> took "{n * 7}" ms' for n in range(count))


def test_where_nothing_is_compacted_only_the_tool_lists_differ(benchmark):
    run = run_of(({"command": "ls"}, "export.py"), ({"command": "cat export.py"}, "pass"))
    theirs, ours = benchmark.through_deep_agents(run, 32_000), benchmark.through_ctxfs(run, 32_000)
    assert theirs.cost_of_messages == ours.cost_of_messages
    assert theirs.cost.input_tokens - ours.cost.input_tokens == 3 * (
        theirs.tool_tokens - ours.tool_tokens
    )


def test_a_log_goes_before_the_output_of_tests_only(benchmark, tmp_path):
    log = tmp_path / "ci.log"
    log.write_text("a log")
    plain = run_of(({"command": "pytest -x"}, "passed"), ({"command": "ls"}, "export.py"))
    logged = benchmark.with_logs(plain, [log], draw=0).messages
    results = [message.raw["content"] for message in logged if chat.role(message) == "tool"]
    assert results == ["a log\npassed", "export.py"]


@pytest.mark.parametrize("side", ["through_deep_agents", "through_ctxfs"])
def test_each_side_pays_to_read_back_a_name_that_it_moved(benchmark, side):
    files = "\n".join(f"ledger_{n}.py" for n in range(7000))
    run = run_of(({"command": "ls"}, files), ({"command": "cat ledger_3456.py"}, ""))
    assert getattr(benchmark, side)(run, 128_000).read_backs == 1


def many_logs():
    yield {"command": "ls"}, "export_ledger.py"
    for n in range(8):
        yield {"command": "make", "script": lines(f"step {n}", 20)}, lines(f"job {n}", 150)
    yield {"command": "cat export_ledger.py"}, ""


def test_their_escaped_history_is_recoverable_and_their_cut_arguments_are_not(benchmark):
    summarised = benchmark.through_deep_agents(run_of(*many_logs()), 8000)
    assert summarised.cost.with_caching > summarised.cost_of_requests
    assert summarised.recoverable == 1
    writes = run_of(*(({"command": "create", "text": lines(n, 150)}, "ok") for n in range(10)))
    assert benchmark.through_deep_agents(writes, 8000).recoverable < 0.6
    assert benchmark.through_ctxfs(writes, 8000).recoverable == 1
