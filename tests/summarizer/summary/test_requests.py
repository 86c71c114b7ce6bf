from ctxfs.storage import tokens


def test_the_goal_of_a_talk_leaves_out_greetings_and_decisions(blank):
    blank.talk("Morning! We want to open a bakery by June. We'll use Stripe for cards.", "Lovely.")
    assert blank.section("Goal") == ["We want to open a bakery by June."]
    assert blank.section("Decisions") == ["Use Stripe for cards"]


def test_the_goal_may_come_after_a_greeting(blank):
    blank.talk("hi there", "Hello!", "I need to reconcile the quarterly invoices.", "Sure.")
    assert blank.section("Goal") == ["I need to reconcile the quarterly invoices."]


def test_a_host_s_words_are_no_goal(blank):
    blank.add("host", "Please analyse this codebase.").talk("fix the login bug").call("Read")
    assert blank.section("Goal") == ["fix the login bug"]


def test_a_bare_yes_goes_with_its_question(blank):
    blank.talk("Fix the parser.").call("Read").add("assistant", "Fixed. Shall I port the lexer?")
    blank.talk("yes please").call("Read")
    assert blank.section("Goal")[1] == 'yes please (answering "Shall I port the lexer?")'


def test_the_first_and_newest_requests_share_a_quarter_of_the_budget(blank):
    blank.talk("Rewrite the importer. " + "It mangles accented surnames. " * 200).call("Read")
    for n in range(50):
        blank.talk(f"Now handle format number {n}.").call("Read")
    rows = blank.padded().section("Goal", 800)
    assert rows[0].startswith("Rewrite the importer.")
    assert rows[0].endswith("…")
    assert rows[-1] == "Now handle format number 49."
    assert tokens.count("\n".join(rows)) <= 200


def test_a_restated_goal_is_added(chat):
    chat.talk("Our goal is now to sublet the warehouse.", "Understood.", "Thanks!")
    assert chat.section("Goal")[1:] == ["Our goal is now to sublet the warehouse."]


def test_a_template_s_comments_are_no_goal_or_rule(blank):
    blank.talk("Fix this.\n<!--\nAlways search the tracker first.\n-->\nExports crash.").call(
        "Read"
    )
    assert blank.summary() == "## Goal\n- Fix this. Exports crash. (L2)"


def test_a_rule_within_a_request_is_told_once(blank):
    blank.talk("Port the lexer. Never touch the tests. Start with strings.").call("Read")
    assert blank.section("Goal") == ["Port the lexer. … Start with strings."]
    assert blank.section("Rules") == ["Never touch the tests."]


def test_a_request_that_is_all_rule_stays_the_goal(blank):
    blank.talk("Port the lexer, but never touch the tests.").call("Read")
    assert blank.summary() == "## Goal\n- Port the lexer, but never touch the tests. (L2)"
