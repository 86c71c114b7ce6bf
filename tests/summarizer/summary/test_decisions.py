import pytest

from ctxfs.summarizer.summary import prose

ASIDE = ("Lovely weather today.", "Indeed.")


def test_problem_proposal_and_owner_make_one_row(chat):
    chat.talk(
        "Last year the movers dropped a server.",
        "I would hire Pickfords for 3 days. Their crates are padded.",
        "Agreed, and Tobias will own it. My tea is cold.",
        "Enjoy.",
    )
    assert chat.section("Decisions")[0].startswith(
        "Last year the movers dropped a server. Hire Pickfords for 3 days. "
        "Their crates are padded. Tobias will own it"
    )


def test_a_proposal_that_was_turned_down_is_not_told_as_decided(chat):
    chat.talk("Ideas?", "I would hire Pickfords for 3 days.", "No, too dear.", "Fine.")
    assert chat.section("Decisions") == chat.section("Assistant") == []


def test_an_owner_named_a_turn_later_joins_the_decision(chat):
    chat.talk("We'll lease 4 forklifts from Linde.", "Who arranges that?", "Svetlana.", "Noted.")
    assert chat.section("Decisions") == ["Lease 4 forklifts from Linde. Svetlana"]


def test_a_decision_after_a_yes_is_not_taken_for_its_owner(chat):
    chat.talk(
        "What now?",
        "We might consider insurance for the stock in transit.",
        "Yes. I want cover for 35 days, and Henrike will be accountable for it.",
        "Good.",
    )
    assert "I want cover for 35 days. Henrike will be accountable for it" in chat.section(
        "Decisions"
    )


def test_a_list_is_one_decision(chat):
    chat.talk("Racking:\n- Decision: Dexion\n- Owner: Yolanda\n- Why: fits the low roof", "Noted.")
    assert chat.section("Decisions") == ["Racking: Dexion. Owner: Yolanda. Why: fits the low roof"]


@pytest.mark.parametrize(
    "advice",
    ["I would not hire Pickfords", "I'd advise against Pickfords", "I suggest never using DHL"],
)
def test_trimming_never_loses_a_negation(chat, advice):
    chat.talk("Ideas?", f"{advice}.", "Agreed.", "Good.")
    assert chat.section("Decisions") == [advice]


@pytest.mark.parametrize(
    "sentence",
    [
        "If the lease is signed by Friday, we move the stock in May",
        "We will move the stock in May, unless the lease falls through",
        "We will take the north unit, not the one by the river",
        "In March a single supplier, stuck at the border, delayed every order",
        "We will pack the shelves, the desks, and the safe",
    ],
)
def test_a_sentence_is_not_cut_where_a_part_would_mislead(sentence):
    assert prose.clauses(sentence) == [prose.Clause(sentence)]


def test_a_corrected_figure_stands_as_new_was_old(chat):
    chat.talk("We'll keep the old lease for 6 weeks.", "Six weeks, noted.", *ASIDE)
    chat.talk("Correction: 9 weeks, not 6 weeks. The racking arrives late.", "Noted.")
    assert chat.section("Decisions") == [
        "Keep the old lease for 9 weeks (was 6 weeks). The racking arrives late"
    ]


def test_a_correction_in_the_last_turn_or_worded_as_a_rule_is_applied(chat):
    chat.talk("We'll keep the old lease for 6 weeks.", "Noted.", "It must be 9 weeks, not 6 weeks.")
    assert chat.section("Decisions") == ["Keep the old lease for 9 weeks (was 6 weeks)"]


def test_a_replaced_choice_loses_its_old_reason(chat):
    chat.talk("We'll hire Pickfords, because they are cheapest.", "Noted.", *ASIDE)
    chat.talk("Drop Pickfords and book Crown. Only they can lift the safe.", "Noted.")
    assert chat.section("Decisions") == [
        "Drop Pickfords and book Crown (was: hire Pickfords). Only they can lift the safe"
    ]


def test_a_likely_correction_keeps_both_and_marks_the_newer(chat):
    chat.talk("Let's move on 14 March.", "Noted.", *ASIDE, "The move is now 2 April.", "Noted.")
    assert chat.section("Decisions") == ["Move on 14 March. Later: The move is now 2 April"]


def test_an_old_value_is_never_shown_without_the_new(chat):
    chat.talk("We'll hold the party at Oakfield Barn.", "Noted.", *ASIDE)
    chat.talk("Oakfield Barn fell through, so it's the Corn Exchange now.", "Noted.")
    summaries = [chat.summary(budget) for budget in range(20, 90)]
    assert "at Oakfield" in summaries[-1]
    assert not [text for text in summaries if "at Oakfield" in text and "Corn Exchange" not in text]


@pytest.mark.parametrize(
    "later",
    ["Drop the Redis keys after each deploy.", "Raise the TTL to 9 days; backups stay 5 days."],
)
def test_a_mention_is_no_correction(chat, later):
    chat.talk("We'll use Redis, with backups for 5 days.", "Noted.", later, "Noted.")
    assert "(was" not in chat.summary()


def test_a_decision_is_found_amid_hours_of_chatter(chat):
    for n in range(1500):
        if n == 700:
            chat.talk("We'll lease 4 forklifts from Linde, and Svetlana owns it.", "Noted.")
        chat.talk("it is still raining here and the cat is asleep", "that sounds peaceful")
    assert any("4 forklifts from Linde" in row for row in chat.section("Decisions", 300))


def test_two_figures_for_one_thing_are_a_change_without_any_cue(chat):
    chat.talk("We'll build five docks.", "Noted.", *ASIDE)
    chat.talk("Five docks won't fit. It's four docks.", "Noted.")
    assert chat.section("Decisions") == [
        "Build five docks. Later: It's four docks. Five docks won't fit"
    ]


def test_what_the_assistant_found_is_told_without_its_options_requests_and_reports(blank):
    blank.talk("Imports are slow:\n- Python 3.12\n- rows = load(path, strict=True)").call("Read")
    blank.add(
        "assistant",
        "The cause is that `load_rows` opens the database for each row.\n"
        "**Option 1: Redis** (since you run it already)\n"
        "- Better speed: one connection instead of thousands\n"
        "Please send me your `settings.toml` file.\n"
        "I've updated `load.py` successfully.",
    )
    blank.call("Read").add("assistant", "Done.")
    assert blank.section("Decisions") == []
    assert blank.section("Assistant's findings") == [
        "The cause is that `load_rows` opens the database for each row"
    ]


def test_a_decision_given_amid_work_is_kept(blank):
    blank.talk("Fix the importer.").call("Read").add("assistant", "Fixed.")
    blank.talk("We'll use Parquet for the archive, because CSV loses types.", "Noted.")
    assert blank.section("Decisions") == ["Use Parquet for the archive, because CSV loses types"]


def test_a_figure_that_the_assistant_corrects_stands_as_new_was_old(blank):
    blank.talk("Quote the move.").call("get_quote").add("assistant", "The removal costs $800.")
    blank.call("get_quote").add("assistant", "The removal actually costs $950.")
    blank.call("get_quote").add("assistant", "Done.")
    assert blank.section("Assistant's findings") == ["The removal actually costs $950 (was $800)"]
