import contextlib
import json
import re
import uuid

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ctxfs.storage import workspace
from ctxfs.storage.errors import CtxfsError
from ctxfs.storage.pages import Stream
from ctxfs.storage.store import Store
from ctxfs.summarizer.compaction import compact
from ctxfs.summarizer.transcripts import export_messages, recent

GOAL = "Migrate the billing service from MySQL to Postgres."
RULE = "Never change the public API."


def rows(name, count):
    """About eight tokens a row."""
    return "\n".join(f"{name} row {n} is fine" for n in range(count))


def step(provider, n, output=30, body=1):
    arguments = {"path": f"f{n}.py", "body": rows(f"body{n}", body)}
    return provider.work([(f"c{n}", arguments, rows(f"out{n}", output))])


def run(provider, steps, **sizes):
    work = [message for n in range(steps) for message in step(provider, n, **sizes)]
    return provider.user(f"{GOAL} {RULE}") + work


def window_of(result):
    return json.dumps([result.system, result.messages])


def test_a_history_that_fits_is_returned_as_it_came(store, provider):
    history = run(provider, 5)
    result = compact(store, history, context_window=100_000, system="Be brief.")
    assert (result.messages, result.system, result.steps) == (history, "Be brief.", [])
    assert result.tokens_before == result.tokens_after > 0


def test_a_large_result_becomes_a_stand_in_at_once(store, provider):
    result = compact(store, run(provider, 1, output=2000), context_window=1_000_000)
    [file] = store.files("/outputs")
    assert result.steps == ["stand-ins"]
    assert result.tokens_after < 700
    assert file.path in window_of(result)
    assert store.text(file) == rows("out0", 2000)
    provider.check(result.messages)


def test_past_the_trigger_older_results_and_arguments_become_pointers(store, provider):
    history = run(provider, 20, output=60, body=60)
    result = compact(store, history, context_window=20_000)
    assert result.steps == ["pointers"]
    assert result.messages[-8:] == history[-8:]
    assert len(result.messages) == len(history)
    provider.check(result.messages)
    argument = re.search(r"/inputs/\S+", window_of(result))[0]
    assert store.text(store.get(argument)) == rows("body0", 60)
    path, first, last = re.search(r"to (\S+), lines (\d+)-(\d+)", window_of(result)).groups()
    lines = store.text(store.get(path)).split("\n")
    assert "\n".join(lines[int(first) - 1 : int(last)]) == rows("out0", 60)


def test_then_all_but_the_recent_messages_become_a_summary(store, provider):
    history = run(provider, 100, output=8)
    result = compact(store, history, context_window=6000, system="Be brief.")
    assert result.steps == ["summary"]
    assert result.system.startswith("Be brief.\n\n")
    assert GOAL in result.system
    assert result.messages[-8:] == history[-8:]
    assert result.tokens_after < 6000 * 0.85 / 2
    provider.check(result.messages)


def test_without_a_system_prompt_the_summary_goes_where_the_provider_takes_it(store, provider):
    result = compact(store, run(provider, 100, output=8), context_window=6000)
    assert GOAL in (result.system or json.dumps(result.messages[0]))
    provider.check(result.messages)


def test_system_blocks_keep_their_cache_mark_and_get_one_summary(store, anthropic):
    system = prompt = [
        {"type": "text", "text": "Be brief.", "cache_control": {"type": "ephemeral"}}
    ]
    history = run(anthropic, 0)
    for n in range(30):
        history += step(anthropic, n)
        result = compact(store, history, context_window=9000, max_turns=12, system=system)
        history, system = result.messages, result.system
    assert (system[:1], len(system)) == (prompt, 2)


def test_max_turns_triggers_however_small_the_history_is(store, chat):
    history = run(chat, 15, output=1)
    assert compact(store, history[:29], context_window=10**6, max_turns=30).steps == []
    assert compact(store, history, context_window=10**6, max_turns=30).messages[2:] == history[-8:]


def test_recent_messages_that_do_not_fit_are_offloaded_within(store, provider):
    paste = f"Look at this:\n{rows('pasted', 3000)}\nWhat is wrong?"
    history = run(provider, 3, output=300) + provider.answer("Done.") + provider.user(paste)
    result = compact(store, history, context_window=3000)
    assert result.tokens_after <= 3000 * 0.85
    assert all(words in window_of(result) for words in (GOAL, "Look at this:", "What is wrong?"))
    provider.check(result.messages)


def test_a_prompt_larger_than_the_window_is_reported_and_not_cut(store, chat):
    result = compact(store, run(chat, 3), context_window=500, system=rows("law", 200))
    assert result.steps[-1] == "too large"
    assert result.system.startswith(rows("law", 200))


def test_images_and_unknown_fields_pass_through(store, anthropic):
    image = {"type": "image", "source": {"type": "base64", "data": "QUJD"}}
    history = run(anthropic, 20, output=200)
    history[2]["content"][0]["content"].append(image)
    history[2]["content"][0]["mine"] = history[2]["mine"] = 7
    changed = compact(store, history, context_window=36_000).messages[2]
    [result] = changed["content"]
    assert result["content"][0]["text"].startswith("[ctxfs moved")
    assert (result["content"][1], result["mine"], changed["mine"]) == (image, 7, 7)


def test_the_prefix_holds_between_triggers_whether_or_not_the_caller_keeps_it(store, provider):
    full = kept = run(provider, 0)
    sent, changes = [], 0
    for n in range(45):
        new = step(provider, n, output=900 if n % 20 == 3 else 30, body=20)
        full, kept = full + new, kept + new
        options = {"context_window": 8000, "system": "Be brief."}
        of_kept, of_full = compact(store, kept, **options), compact(store, full, **options)
        assert window_of(of_kept) == window_of(of_full)
        kept, before, sent = of_kept.messages, sent, [of_kept.system, *of_kept.messages]
        changed = json.dumps(sent[: len(before)]) != json.dumps(before)
        assert changed == bool({"pointers", "summary", "recent"} & set(of_kept.steps))
        changes += changed
    assert 2 <= changes <= 7
    assert export_messages(store, recent(store)[0].path)[1:] == full


def test_fifty_compactions_lose_neither_the_goal_nor_a_message(store, chat):
    everything = [{"role": "system", "content": "Be brief."}, *run(chat, 0)]
    history, sizes = list(everything), []
    for round_ in range(50):
        new = [
            message for n in range(3) for message in step(chat, 1000 + round_ * 3 + n, output=20)
        ]
        everything += new
        result = compact(store, history + new, context_window=4000, max_turns=4, keep_recent=2)
        history = result.messages
        assert "summary" in result.steps
        assert GOAL in history[0]["content"]
        assert RULE in history[0]["content"]
        assert history[0]["content"].count("<ctxfs-summary>") == 1
        files = store.files("/")
        sizes.append(sum(file.size + len(store.stream(file, Stream.MESSAGES)) for file in files))
    [transcript] = recent(store)
    assert export_messages(store, transcript.path) == everything
    assert sizes[49] < 2.05 * sizes[24]


def test_editing_a_compacted_history_forks_with_all_that_came_before(store, chat):
    history = run(chat, 20)
    kept = compact(store, history, context_window=10**5, max_turns=20, session="run").messages
    edited = compact(store, kept[:-2] + chat.user("Stop."), context_window=10**5, max_turns=20)
    assert GOAL in window_of(edited)
    assert export_messages(store, "run") == history
    assert export_messages(store, "run~2") == history[:-2] + chat.user("Stop.")


def test_a_compacted_history_under_another_session_is_a_transcript_of_its_own(store, provider):
    history = run(provider, 12, output=300)
    options = {"context_window": 8000, "system": "Be brief."}
    kept = compact(store, history, session="main", **options).messages
    ends = {name: provider.answer(f"Said by {name}.") for name in ("sub", "main")}
    for name, end in [*ends.items(), *ends.items()]:
        result = compact(store, kept + end, session=name, **options)
        assert f"/transcripts/{name}.md" in result.system
        assert "missing" not in result.steps
        assert export_messages(store, name)[1:] == history + end
    assert len(recent(store)) == 2


def test_a_branch_under_a_name_that_is_taken_leaves_both_transcripts_alone(store, chat):
    compact(store, chat.user("Something else."), context_window=10**5, session="sub")
    options = {"context_window": 10**5, "max_turns": 12}
    kept = compact(store, run(chat, 10), session="main", **options).messages
    compact(store, kept + chat.answer("Mine."), session="sub", **options)
    assert export_messages(store, "main") == run(chat, 10)
    assert export_messages(store, "sub") == chat.user("Something else.")
    assert export_messages(store, "sub~2") == run(chat, 10) + chat.answer("Mine.")


def compacted_elsewhere(history, name="elsewhere", **options):
    with contextlib.closing(Store(workspace.resolve(name))) as elsewhere:
        return compact(elsewhere, history, session="run", **options)


@pytest.mark.parametrize("keeps", [True, False])
def test_a_summary_whose_transcript_is_missing_is_carried_on_as_one(store, provider, keeps):
    options = {"context_window": 10**5, "max_turns": 14}
    start = run(provider, 2) + provider.answer("Ok.") + provider.user("Never use tabs.")
    tested = provider.work([("t", {"command": "pytest"}, "3 passed")])
    first = compacted_elsewhere(start + tested + run(provider, 10)[1:], **options)
    history, system = first.messages, first.system
    for n in range(10, 25):
        history = history + step(provider, n)
        result = compact(store, history, system=system, session="run", **options)
        assert ("missing" in result.steps) == (n == 10 or not keeps)
        history, system = (result.messages, result.system) if keeps else (history, system)
        window = window_of(result)
        assert (window.count("## Goal"), window.count("transcript is missing")) == (1, 1)
        assert "## Earlier state" in window
        [transcript] = recent(store)
        lines = store.text(transcript).split("\n")
        for words in (GOAL, "Never use tabs."):
            assert words in lines[int(re.search(rf"{words}.*?\(L(\d+)", window)[1]) - 1]
        provider.check(result.messages)


def test_the_goal_outlives_several_workspaces_and_a_namesake(store, chat):
    options = {"context_window": 10**5, "max_turns": 12}
    other = chat.user("Paint the shed.") + run(chat, 40)[41:]
    compact(store, other, session="run", **options)
    history = run(chat, 0)
    for n in range(3):
        work = [message for m in range(6) for message in step(chat, n * 6 + m)]
        history = compacted_elsewhere(history + work, f"box{n}", **options).messages
    window = window_of(compact(store, history, session="run", **options))
    assert [window.count(words) for words in (GOAL, RULE, "shed")] == [1, 1, 0]
    assert export_messages(store, "run") == other


def test_a_pointer_from_another_workspace_names_no_lines_of_this_one(store, provider):
    history = compacted_elsewhere(run(provider, 20, output=130), context_window=20_000).messages
    assert ", lines " in json.dumps(history)
    once = compact(store, history, context_window=20_000, session="run")
    twice = compact(store, once.messages, context_window=20_000, session="run")
    assert (once.steps, twice.steps, twice.messages) == (["missing"], [], once.messages)
    assert ", lines " not in window_of(once)
    assert len(recent(store)) == 1


BULKY = {
    "list": {"table": "t", "rows": [{"id": n, "name": f"c{n}"} for n in range(2000)]},
    "numbers": {"table": "t", "rows": list(range(9000))},
    "long strings": {"table": "t", "rows": [rows(f"r{n}", 20) for n in range(300)]},
    "object": {"table": "t", "rows": {f"k{n}": n for n in range(3000)}},
    "arguments": {f"k{n}": n for n in range(3000)},
}


@pytest.mark.parametrize("arguments", BULKY.values(), ids=BULKY)
def test_a_large_structured_argument_moves_whole(store, provider, arguments):
    history = provider.user(GOAL) + provider.work([("c", arguments, "ok")])
    if "<function=" in json.dumps(history):
        call = json.dumps({"name": "sh", "arguments": arguments}, indent=1)
        history[1:] = provider.answer(f"<tool_call>{call}</tool_call>") + provider.user("ok")
    once = compact(store, history, context_window=4000)
    twice = compact(store, once.messages, context_window=4000)
    [file] = store.files("/inputs")
    assert json.loads(store.text(file)) == arguments.get("rows", arguments)
    assert file.path in window_of(once)
    assert len(window_of(once)) < 1500
    assert (once.steps, twice.steps, twice.messages) == (["recent"], [], once.messages)
    assert export_messages(store, recent(store)[0].path) == history
    provider.check(once.messages)


@pytest.mark.parametrize("words", [[], [{"type": "text", "text": "Review it."}]])
@pytest.mark.parametrize("key", ["source", "text"])
def test_a_text_document_that_does_not_fit_loses_its_middle(store, chat, key, words):
    text = rows("page", 3000)
    document = {"type": "document", "source": {"type": "text", "data": text}}
    document = document if key == "source" else {"type": "text-plain", "text": text}
    result = compact(store, chat.user([document, *words]), context_window=4000, session="doc")
    kept, *rest = result.messages[0]["content"]
    assert (result.steps, kept.keys(), rest) == (["recent"], document.keys(), words)
    first, last = re.search(r"lines (\d+)-(\d+)", json.dumps(kept[key])).groups()
    lines = store.text(store.get("/transcripts/doc.md")).split("\n")
    assert "\n".join(lines[int(first) - 1 : int(last)]) == text


@pytest.mark.sqlite
def test_nothing_is_replaced_if_it_cannot_be_stored(store, chat):
    store.database.run("PRAGMA query_only = ON")
    with pytest.raises(CtxfsError, match="cannot be used"):
        compact(store, run(chat, 40), context_window=2000)


@pytest.mark.parametrize(
    "bad",
    [{"context_window": 0}, {"trigger": 85}, {"keep_recent": -1}, {"max_turns": 1}, {"system": 5}],
)
def test_a_bad_setting_is_named(store, chat, bad):
    with pytest.raises(CtxfsError, match=f"^{next(iter(bad))} is"):
        compact(store, run(chat, 1), **{"context_window": 1000, **bad})


SIZES = st.sampled_from([1, 5, 40, 200, 700])
TURNS = st.lists(SIZES | st.lists(st.tuples(SIZES, SIZES), min_size=1, max_size=3), max_size=10)


@settings(
    max_examples=settings.default.max_examples // 2,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(TURNS, st.integers(1500, 12_000), st.integers(0, 9), st.none() | st.integers(2, 12))
def test_any_history_comes_out_valid_within_the_window_and_stays_so(
    store, provider, turns, window, keep_recent, max_turns
):
    session = uuid.uuid4()
    history = run(provider, 0)
    for n, turn in enumerate(turns):
        if isinstance(turn, int):
            history += provider.answer(rows(f"said{n}", turn)) + provider.user(
                rows(f"asked{n}", turn)
            )
        else:
            calls = [
                (f"c{n}-{m}", {"a": rows(f"a{m}", a)}, rows("o", o))
                for m, (a, o) in enumerate(turn)
            ]
            history += provider.work(calls)
    options = {"context_window": window, "keep_recent": keep_recent, "max_turns": max_turns}
    once = compact(store, history, session=str(session), **options)
    twice = compact(store, once.messages, system=once.system, session=str(session), **options)
    provider.check(once.messages)
    assert once.tokens_after <= window
    assert (window_of(twice), twice.steps) == (window_of(once), [])
    assert export_messages(store, str(session)) == history
    assert not store.files(f"/transcripts/{session}~*")
