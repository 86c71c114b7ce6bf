import pytest

from ctxfs.summarizer.evaluation import chat
from ctxfs.summarizer.evaluation.comparison import baselines, by_strategy, compare, recall
from ctxfs.summarizer.evaluation.questions import ask, mentioned
from ctxfs.summarizer.evaluation.runs import Question
from ctxfs.summarizer.evaluation.strategies import started

QUESTION = Question(question="Who asked about graphs?", keywords=["board member"])


def test_each_strategy_recalls_more_than_the_one_that_keeps_less(discussion, strategy):
    ours = strategy("ctxfs")
    grouped = by_strategy([compare(discussion, [*baselines(ours), ours])])
    full, sliding, rolling, ctxfs = (recall(outcomes) for outcomes in grouped.values())
    assert sliding.keywords < 0.1 < rolling.keywords < ctxfs.keywords <= full.keywords == 1
    assert (sliding.reasons, full.reasons) == (0, 1)


@pytest.mark.parametrize(
    ("keyword", "text", "found"),
    [
        ("5 seconds", "after 5\n  SECONDS.", True),
        ("5 seconds", "15 seconds", False),
        ("postgresql 16", "PostgreSQL 160", False),
        ("postgres", "PostgreSQL", True),
        ("ram", "program", False),
        ("数据库", "用了数据库吗", True),
        ("c++ (v2)", "in C++ (v2)", True),
    ],
)
def test_a_keyword_is_found_as_a_reader_would_find_it(keyword, text, found):
    assert mentioned([keyword], [text]) == [keyword] * found


def test_the_question_does_not_answer_itself(strategy):
    question = Question(question="Was it Redis?", keywords=["redis"])
    with started(strategy("full")) as agent:
        assert ask(question, [chat.said("user", "Hello")], agent, None).missed == ["redis"]


def test_a_model_that_never_stops_calling_is_told_its_errors_and_then_made_to_answer(strategy):
    def stubborn(messages, tools):
        if tools:
            return chat.exchange("c", "search", {"words": "graph"}, "")[0].raw
        return {"role": "assistant", "content": messages[-1]["content"]}

    with started(strategy("ctxfs")) as agent:
        answer = ask(QUESTION, [], agent, stubborn)
    assert (answer.tool_calls, answer.missed) == (4, ["board member"])
    assert "Call search(query" in answer.text


def test_a_model_can_read_the_transcript(discussion, strategy):
    def reader(messages, tools):
        if messages[-1]["role"] == "tool":
            return {"role": "assistant", "content": messages[-1]["content"]}
        return chat.exchange("c", "read_file", {"path": "/transcripts/run.md"}, "")[0].raw

    with started(strategy("ctxfs")) as agent:
        window = agent.fit([*discussion.messages], force=True).messages
        assert ask(QUESTION, window, agent, reader).found == ["board member"]
