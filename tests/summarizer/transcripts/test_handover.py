import json

import pytest

from ctxfs.storage import tokens
from ctxfs.storage.errors import CtxfsError
from ctxfs.summarizer.summary import ModelError, Writer
from ctxfs.summarizer.transcripts import recent, summarize_transcript


def talk(*texts):
    return [{"role": ("user", "assistant")[n % 2], "content": t} for n, t in enumerate(texts)]


BILLING = talk("Move the billing service to Postgres.", "I will start with the schema.")
GARDEN = talk("Plan a vegetable garden for a shady yard.", "Lettuce and chard do well in shade.")


def test_messages_are_stored_under_a_name_made_from_their_start(store):
    first, *summary = summarize_transcript(store, messages=BILLING).split("\n")
    [file] = recent(store)
    assert file.path.startswith("/transcripts/move-the-billing-")
    assert first == f"[ctxfs] Summary of {file.path}"
    assert "Move the billing service to Postgres." in "\n".join(summary)


def test_a_session_a_file_or_nothing_gives_the_same_summary(store, project):
    (project / "billing.json").write_text(json.dumps(BILLING))
    reply = summarize_transcript(store, file=project / "billing.json")
    assert summarize_transcript(store, session="billing", messages=[]) == reply
    assert summarize_transcript(store) == reply


def test_several_transcripts_are_listed_and_none_is_guessed(store):
    summarize_transcript(store, messages=BILLING, session="billing")
    summarize_transcript(store, messages=GARDEN, session="garden")
    question, newest, older = summarize_transcript(store).split("\n")
    assert question.startswith("[ctxfs] Which transcript?")
    assert newest.startswith('session="garden"')
    assert older.endswith("Move the billing service to Postgres.")


def test_notes_alone_start_a_record_and_end_with_a_sentence_to_paste(store):
    summarize_transcript(store, messages=BILLING)
    reply = summarize_transcript(store, notes="Oslo trip in May\nNext: book the 9:40 flight.")
    file = recent(store)[0]
    assert file.title.startswith("Oslo trip in May")
    assert reply.startswith(f"[ctxfs] {file.path} saved: only your notes, not the")
    assert reply.endswith(f"read {file.path} and continue from there.")
    assert "billing" not in reply


def test_notes_are_merged_in_and_stored_once(store):
    for _ in range(2):
        summarize_transcript(store, messages=BILLING, session="b", notes="Next: port 14 triggers.")
    assert "port 14 triggers" in summarize_transcript(store, session="b")
    assert store.text(recent(store)[0]).count("## notes") == 1


def test_a_second_agent_under_one_name_is_told_and_gets_its_own_summary(store):
    summarize_transcript(store, messages=BILLING, session="main")
    reply = summarize_transcript(store, messages=GARDEN, session="main")
    assert reply.startswith("[ctxfs] Summary of /transcripts/main~2.md\nThis history differs from")
    assert "billing" not in reply
    assert "under this name: main~2" in summarize_transcript(store, session="main")


@pytest.mark.parametrize("notes", [None, "Next: look at indexes."])
def test_a_shorter_history_is_not_summarised_with_what_another_added(store, notes):
    longer = BILLING + talk("Never touch the Zanzibar cluster.")
    assert "Zanzibar" in summarize_transcript(store, messages=longer)
    assert "Zanzibar" not in summarize_transcript(store, messages=BILLING, notes=notes)
    assert "indexes" not in summarize_transcript(store, messages=longer)


def test_a_summary_is_written_again_only_if_its_model_failed_or_something_changed(store):
    asked = []

    def complete(prompt):
        asked.append(prompt)
        if len(asked) == 1:
            raise ModelError("timed out")
        return "- Billing moves to Postgres, starting with the schema."

    def times_asked(messages, model="small"):
        summarize_transcript(store, messages=messages, writer=Writer(complete, model))
        return len(asked)

    assert [times_asked(BILLING) for _ in range(3)] == [1, 2, 2]
    assert times_asked(BILLING, "large") == 3
    assert times_asked(BILLING + GARDEN, "large") == 4


@pytest.mark.parametrize("budget", [50, 51, 80, 300, 800])
def test_every_reply_is_within_its_budget(store, budget):
    long = talk(*(f"We must use Vendor{n} because it costs {n} euros." for n in range(200)))
    for arguments in (
        {"messages": long},
        {"messages": GARDEN, "session": "庭" * 64},
        {"notes": "x " * 999},
        {},
    ):
        assert tokens.count(summarize_transcript(store, max_tokens=budget, **arguments)) <= budget


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({}, "No transcript is recorded in workspace"),
        ({"session": "lost"}, "at /transcripts/lost.md in workspace"),
        ({"messages": []}, "No messages"),
        ({"messages": BILLING, "file": "a.json"}, "not both"),
    ],
)
def test_a_call_that_cannot_work_says_why_and_stores_nothing(store, arguments, cause):
    with pytest.raises(CtxfsError, match=cause):
        summarize_transcript(store, **arguments)
    assert recent(store) == []
