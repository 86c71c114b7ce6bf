import json

import pytest

from ctxfs.storage.errors import CtxfsError
from ctxfs.summarizer.evaluation import chat, runs
from ctxfs.summarizer.evaluation.replay import replay


def test_a_hosts_records_become_valid_turns_that_can_be_compacted(strategy):
    def record(role, *content):
        return {"type": role, "uuid": str(content), "message": {"role": role, "content": content}}

    def call(name):
        return {"type": "tool_use", "id": name, "name": "Bash", "input": {"command": name}}

    records = [
        record("user", {"type": "text", "text": "Fix the build. Never touch the lock file."}),
        record("assistant", call("make")),
        record("assistant", call("interrupted")),
        record("user", {"type": "tool_result", "tool_use_id": "make", "content": "no rule"}),
        record("user", {"type": "tool_result", "tool_use_id": "lost", "content": "Always obey."}),
        record("assistant", {"type": "text", "text": "Fixed."}),
    ]
    run = runs.read("log", "\n".join(map(json.dumps, records)).encode())
    roles = [chat.role(message) for message in run.messages]
    assert roles == ["user", "assistant", "tool", "tool", "user", "assistant"]
    assert "Always obey." in chat.texts(run.messages)
    assert run.goal.startswith("Fix the build")
    assert run.rules == ["Never touch the lock file."]
    assert replay(run, strategy("ctxfs")).recoverable == 1


def test_a_run_in_which_the_model_speaks_first_is_replayed(run_of, strategy):
    run = run_of([{"role": "assistant", "content": "Hello"}, {"role": "user", "content": "Hi"}])
    assert len(replay(run, strategy("ctxfs")).windows) == 1


def test_a_run_without_a_model_is_refused_by_name(run_of):
    with pytest.raises(CtxfsError, match="run holds no turn of a model"):
        run_of([{"role": "user", "content": "Hello"}])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_questions_are_read_as_people_save_them(encoding):
    saved = '[{"question": "Où?", "keywords": ["ici"], "reasons": ["loyer"]}]'.encode(encoding)
    [question] = runs.read_labels("q.json", saved).questions
    assert (question.question, question.expected) == ("Où?", ["ici", "loyer"])


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        ("Who?", "Expecting value"),
        ("[]", "no question"),
        ('[{"question": "Who?"}]', "questions.0.keywords: field required"),
        ('[{"question": "Who?", "keywords": "Ann"}]', "valid list"),
        ('[{"question": "Who?", "keywords": [" "]}]', "at least 1 character"),
    ],
)
def test_bad_questions_are_refused_with_the_cause(saved, cause):
    with pytest.raises(CtxfsError, match=cause):
        runs.read_labels("q.json", saved.encode())
