import pytest

from ctxfs.storage import tokens
from ctxfs.summarizer.summary import Writer, summarize
from ctxfs.summarizer.summary.writer import prompts

WRITTEN = "Decisions and next steps (model-written)"


def saying(answer, **fields):
    return Writer(lambda prompt: answer, "scripted", **fields)


@pytest.fixture
def talk(chat):
    chat.talk("Never block the exit. We'll lease 4 forklifts from Linde.", "Noted.")
    return chat.call("Write", file_path="plan.md")


def test_the_model_writes_decisions_but_not_goal_rules_or_files(talk):
    writer = saying("<think>hm</think>## Rules\nDecisions:\n* **Linde** supplies 4 forklifts (L6)")
    assert talk.section(WRITTEN, writer=writer) == ["Linde supplies 4 forklifts"]
    for title in ("Goal", "Rules", "Files"):
        assert talk.section(title, writer=writer) == talk.section(title) != []


def test_a_wrong_citation_is_mended_and_an_invented_number_marked(talk):
    text = talk.summary(writer=saying("- Lease 75 forklifts from Linde (L999)"))
    assert "- Lease 75 forklifts from Linde [75: not in the transcript] (L6)" in text


@pytest.mark.parametrize(
    ("writer", "cause"),
    [
        (saying(" \n"), "empty reply"),
        (saying("<think>and on and on"), "empty reply"),
        (saying("I'm sorry, but I can't help with that."), "refused"),
        (saying("- fine", window=200), "its window is too small for the prompt"),
    ],
)
def test_a_useless_answer_falls_back_and_says_so(talk, writer, cause):
    summary = summarize(talk.entries, 500, writer)
    assert summary.fell_back
    assert (
        summary.text
        == f"The model failed ({cause}), so this summary is extracted.\n{talk.summary()}"
    )


def test_the_fall_back_is_told_at_the_smallest_budget(talk):
    text = talk.summary(20, saying(""))
    assert text.startswith("Model failed")
    assert tokens.count(text) <= 20


def test_a_long_transcript_is_asked_in_parts_that_fit_and_miss_nothing(chat):
    for n in range(300):
        chat.talk(f"Shelf S{n}x goes north.", "Noted.")
    chat.talk("龘" * 3000)
    asked = prompts(chat.entries, 500, window=1024)
    assert all(tokens.count(p.system + p.text) + p.max_tokens <= 1024 for p in asked)
    whole = "".join(prompt.text for prompt in asked)
    assert all(f"S{n}x" in whole for n in range(300))
    assert whole.count("龘") == 3000


def test_answers_can_be_collected_beforehand(chat):
    for n in range(100):
        chat.talk(f"Shelf {n} goes north.", "Noted.")
    asked = prompts(chat.padded().entries, 500, window=1024, prompt="Be brief.")
    answers = {prompt: f"- Shelves of part {n}" for n, prompt in enumerate(asked, 1)}
    writer = Writer(answers.__getitem__, "collected", 1024, "Be brief.")
    assert len(answers) > 1
    assert chat.section(WRITTEN, 500, writer) == [answer[2:] for answer in answers.values()]


def test_identity_follows_the_model_window_and_prompt():
    writers = [saying(""), saying("", window=99), saying("", prompt="x"), Writer(str, "other")]
    assert len({writer.identity for writer in writers}) == 4
