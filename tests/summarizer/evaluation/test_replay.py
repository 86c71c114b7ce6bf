from ctxfs.summarizer.evaluation import chat, retention
from ctxfs.summarizer.evaluation.costs import Cost, Meter
from ctxfs.summarizer.evaluation.replay import replay
from ctxfs.summarizer.summary import ModelError, Writer


def coding(last_command):
    """A name is seen once, fifteen calls before the last."""
    messages = [{"role": "user", "content": "Find out why the nightly export is slow."}]
    steps = [("ls", "export_ledger.py"), *((f"sleep {n}", "done") for n in range(15))]
    for n, (command, output) in enumerate([*steps, (last_command, "ok")]):
        messages += [m.raw for m in chat.exchange(f"c{n}", "bash", {"command": command}, output)]
    return messages


def test_the_sliding_window_loses_the_goal_and_then_the_rules(discussion, strategy):
    events = replay(discussion, strategy("sliding")).events
    assert (events[0].turn, events[0].drifted) == (7, [discussion.goal])
    assert events[-1].drifted == [discussion.goal, *discussion.rules]


def test_ctxfs_keeps_the_goal_the_rules_and_all_text(discussion, strategy):
    replayed = replay(discussion, strategy("ctxfs"))
    assert replayed.events
    assert [event.drifted for event in replayed.events] == [[]] * len(replayed.events)
    assert all(event.tokens_after < event.tokens_before for event in replayed.events)
    assert replayed.recoverable == 1
    assert len(replayed.windows) == 30


def test_what_a_baseline_drops_is_not_recoverable(discussion, strategy):
    sliding, rolling = (replay(discussion, strategy(m)).recoverable for m in ("sliding", "rolling"))
    assert 0.1 < sliding < 0.25 < rolling < 0.8


def test_a_strategy_that_breaks_the_cache_sends_less_and_costs_more(discussion, strategy):
    full, sliding = (replay(discussion, strategy(method)).cost for method in ("full", "sliding"))
    assert sliding.without_caching < full.without_caching / 2
    assert sliding.with_caching > full.with_caching * 2


def test_the_cache_holds_up_to_the_first_changed_message():
    one, two, other = (chat.said("user", word + " word" * 95) for word in ("one", "two", "other"))
    meter = Meter()
    assert meter.request([one], 100) == 200  # all written
    meter.request([one, two], 100)  # 200 read, 100 written
    meter.request([other, two], 100)  # 100 read, 200 written
    meter.extra(sent=50, written=10)
    assert meter.cost == Cost(850, 900, 30 + 625 + 100)


def test_ctxfs_pays_for_its_tools_in_every_request(discussion, strategy):
    full, ours = (replay(discussion, strategy(m, window=100_000)) for m in ("full", "ctxfs"))
    [extra] = {mine - theirs for mine, theirs in zip(ours.windows, full.windows, strict=True)}
    assert extra > 100


def test_a_name_that_has_left_the_window_costs_a_turn(run_of, strategy):
    needed, new = run_of(coding("cat export_ledger.py")), run_of(coding("cat export_budget.py"))
    charged, free = (replay(run, strategy("sliding")) for run in (needed, new))
    assert (charged.read_backs, free.read_backs) == (1, 0)
    assert charged.cost.input_tokens > free.cost.input_tokens + free.windows[-1] * 0.9
    assert replay(needed, strategy("full")).read_backs == 0


def test_a_model_that_writes_summaries_is_paid_for(discussion, strategy):
    writer = Writer(lambda prompt: "Marguerite owns the database.", "scripted")
    written = replay(discussion, strategy("rolling", writer=writer))
    assert written.cost.input_tokens > sum(written.windows) + 1000


def test_a_summary_that_the_model_failed_to_write_is_counted(discussion, strategy):
    def refuse(prompt):
        raise ModelError("refused")

    replayed = replay(discussion, strategy("ctxfs", writer=Writer(refuse, "scripted")))
    assert replayed.failed_summaries == len(replayed.events) > 0


def test_a_goal_in_a_tools_output_or_in_other_words_is_absent():
    goal = "Move the ledger to PostgreSQL by May"
    echoed = chat.exchange("c", "bash", {}, goal)
    shuffled = chat.said("user", "May the PostgreSQL ledger move? By all means, to be sure.")
    assert retention.absent([goal], [*echoed, shuffled]) == [goal]
    assert retention.absent([goal], [chat.said("system", f"- {goal.upper()} (L2)")]) == []


def test_a_goal_without_spaces_is_found_inside_a_longer_text():
    assert retention.absent(["不要删除测试"], [chat.said("user", "规则：请不要删除测试文件")]) == []


def test_recoverability_is_the_share_of_characters_in_lines_left_whole():
    original = [chat.said("user", "kept\n" + "x" * 12)]
    assert retention.recoverable(original, ["1: kept", "x" * 11]) == 0.25
