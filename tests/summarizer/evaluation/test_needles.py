import pytest

from ctxfs.summarizer.evaluation.needles import trials


def test_ctxfs_moves_each_needle_by_one_mechanism_and_recovers_it(discussion, strategy):
    found = trials(discussion, strategy("ctxfs"), None, seed=0)
    assert {trial.place: trial.steps for trial in found} == {
        "message": ["summary"],
        "tool argument": ["pointers"],
        "old tool result": ["pointers"],
        "large tool result": ["stand-ins"],
    }
    assert all(trial.recovered == trial.left > 0 for trial in found)


def test_the_sliding_window_loses_every_needle(discussion, strategy):
    found = trials(discussion, strategy("sliding"), None, seed=0)
    assert [(trial.left, trial.recovered) for trial in found] == [(3, 0)] * 4


def test_a_needle_that_never_left_is_not_counted_as_recovered(discussion, strategy):
    found = trials(discussion, strategy("full"), None, seed=0)
    assert [(trial.left, trial.recovered) for trial in found] == [(0, 0)] * 4


@pytest.mark.parametrize("method", ["sliding", "ctxfs"])
def test_needles_leave_the_window_of_the_shortest_run(run_of, strategy, method):
    run = run_of([{"role": "user", "content": "Hello"}, {"role": "assistant", "content": "Hi"}])
    assert all(trial.left for trial in trials(run, strategy(method), None, seed=1))


def test_a_model_that_does_not_search_recovers_nothing(discussion, strategy):
    def guess(messages, tools):
        return {"role": "assistant", "content": "It is 00000000."}

    found = trials(discussion, strategy("ctxfs"), guess, seed=0)
    assert [trial.recovered for trial in found] == [0] * 4
