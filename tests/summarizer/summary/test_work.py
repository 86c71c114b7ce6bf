"""State, files and errors: what a summary tells of tool calls."""

import pytest


@pytest.fixture
def work(blank):
    return blank.talk("Fix the importer.").padded()


def test_only_the_latest_to_do_list_is_shown(work):
    work.call("TodoWrite", todos=[{"content": "Old plan", "status": "pending"}])
    plan = [{"step": "Parse", "status": "completed"}, {"step": "Test", "status": "pending"}]
    work.call("update_plan", plan=plan)
    assert work.section("State") == ["To do: Test", "Done: Parse"]


def test_tasks_made_one_by_one_are_followed(work):
    work.call("TaskCreate", subject="Parse").call("TaskCreate", subject="Test")
    work.call("TaskUpdate", taskId="2", status="in_progress")
    assert work.section("State") == ["To do: Parse", "In progress: Test"]


def test_a_call_that_changed_the_world_is_state(work):
    work.call("get_booking", id="K7").call("cancel_booking", id="K7")
    assert work.section("State") == ["Called cancel_booking `id: K7`"]


def test_a_change_is_told_with_its_purpose_and_its_code(work):
    work.add("assistant", "Now let me stream the rows:")
    work.call("Edit", file_path="/app/load.py", old_string="read_all()", new_string="read_rows()")
    assert work.section("Files in /app") == [
        "load.py: edited; purpose: stream the rows; "
        "in the last edit `read_all()` became `read_rows()`"
    ]


def test_an_edit_is_told_by_the_functions_that_it_touched(work):
    work.call("Read", "  7→def load(path):\n  8→    rows = readAll(path)", file_path="a.py")
    work.call("Edit", file_path="a.py", old_string="rows = readAll(path)", new_string="rows = []")
    new = "def stream(path):\n    db = openTable(path)\n    db.lockRows()\n    yield db.nextRow()"
    work.call("Edit", file_path="a.py", old_string="def slurp():\n    pass", new_string=new)
    assert work.section("Files") == ["a.py: edited; added stream; removed slurp; changed load"]


def test_the_commands_that_build_and_test_are_state(work):
    work.call("Bash", "", command="make").call("Bash", "3 passed\nbye now", command="make test")
    work.call("Bash", "a.py", command="ls -l")
    assert work.section("State") == ["Ran `make`", 'Ran `make test`, tool output "3 passed"']


def test_a_failure_that_left_no_trace_is_not_told(work):
    work.call("KillShell", "Not running", failed=True, shell_id="7")
    work.call("Bash", "", failed=True, command="grep -r sku .")
    work.call("Edit", "No match", failed=True, file_path="a.py").call("Edit", file_path="a.py")
    assert work.section("State") == work.section("Errors") == []


def test_an_edit_that_failed_or_has_no_result_is_not_told_as_made(work):
    work.call("Edit", "No match", failed=True, file_path="a.py").call("Write", file_path="b.py")
    work.call("Edit", "No match", failed=True, file_path="b.py").call("Write", None, path="c.py")
    assert work.section("Files") == [
        "a.py: unchanged, the edit failed",
        "b.py: written, last edit failed",
        "c.py: edit unconfirmed",
    ]


@pytest.mark.parametrize(
    ("command", "rows"),
    [
        ("cat <<'EOF' > a.md\nx > y\nrm z\nEOF", ["a.md: written"]),
        ("sed -i 's/a/b/' a.py && rm -f b.py", ["b.py: deleted", "a.py: edited"]),
        ("git mv a.py b.py", ["b.py: written", "a.py: deleted"]),
        ("*** Begin Patch\n*** Add File: a.md\n+hello\n*** End Patch", ["a.md: written"]),
        ("pytest 2>&1 > /dev/null", []),
        ("python -c 'print(a > b)'; echo 'rm x'", []),
    ],
)
def test_files_changed_by_the_shell_are_found(work, command, rows):
    assert work.call("Bash", command=command).section("Files") == rows


def test_a_file_that_was_only_viewed_is_read_not_changed(work):
    work.add("assistant", "Let me look at `load_rows` and `Table`.")
    shown = "  4\tdef load_rows():\n  5\t    parseAll()\n  6\tdef other():"
    work.call("str_replace_editor", shown, command="view", path="a.py")
    work.call("Bash", "class Table:", command="cat b.py")
    assert work.section("Files") == []
    assert work.section("Read") == [
        "a.py: load_rows is at line 4; other is at line 6",
        "b.py: Table is defined here",
    ]


def test_an_error_is_told_with_what_fixed_it(work):
    traceback = "Traceback (most recent call last):\n  File x\nKeyError: 'sku'"
    work.call("Bash", traceback, failed=True, command="pytest -q")
    work.call("Edit", file_path="load.py").call("Bash", "3 passed", command="pytest -x 2>&1 | tail")
    assert work.section("Errors") == [
        "Bash `pytest -q` failed, tool output \"KeyError: 'sku'\"; passed after editing load.py"
    ]


def test_a_failure_hidden_by_a_pipe_stays_open_until_it_is_run_again(work):
    work.call("Bash", "2 failed, 1 passed", command="pytest | tail").call("Edit", file_path="a.py")
    assert work.section("State") == [
        'Bash `pytest | tail` failed, tool output "2 failed, 1 passed"; '
        "not run again since editing a.py"
    ]


def test_spare_room_shows_what_a_large_edit_wrote(work):
    work.call("Write", file_path="a.py", content="a = 1\n# why\nb = 2\nc = 3\nd = 4\n")
    assert work.section("Latest code") == ["a.py got `a = 1 ⏎ b = 2 ⏎ c = 3 ⏎ d = 4`"]
