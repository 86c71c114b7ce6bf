import re
from contextlib import closing

import pytest

from ctxfs.storage import content, tokens, usage
from ctxfs.storage.errors import CtxfsError
from ctxfs.storage.store import Store
from ctxfs.summarizer import offloading, policy

LONG = "".join(f"entry number {n} went well\n" for n in range(1500))


def offload(store, text, **options):
    return offloading.offload(store, content.from_text(text), **options)


@pytest.mark.parametrize(
    "text", [LONG, "x" * 300_000, " " * 1_000_000, "\n" * 9000, "", "🙂" * 9000], ids=len
)
def test_a_stand_in_is_small_stable_and_leads_to_the_text(store, text):
    stand_in = offload(store, text)
    assert tokens.count(stand_in.text) <= 500
    assert store.text(store.get(stand_in.text.split()[1])) == text
    assert offload(store, text).text == stand_in.text


def test_a_preview_counts_each_status_apart(store):
    statuses = [500, 429, 429, 503, 429, 200] * 10
    log = "".join(
        f"10:00:{n:02} ERROR call to the bank gave status {s}\n" for n, s in enumerate(statuses)
    )
    counted = re.findall(r"status (\d+) \(×(\d+)\)", offload(store, log).text)
    assert counted == [("500", "10"), ("429", "30"), ("503", "10"), ("200", "10")]


def test_the_focus_chooses_the_lines(store):
    text = f"{LONG}the invoice was rounded down\n{LONG}"
    assert "1501: the invoice was rounded down" in offload(store, text, focus="rounding").text
    assert "No line matches the focus" in offload(store, text, focus="zeppelin").text


def test_a_note_gets_one_line_which_says_where_the_old_text_is(store):
    offloading.save_note(store, content.from_text("one"), "/notes/plan.md")
    reply = offloading.save_note(store, content.from_text("two"), "/notes/plan.md")
    assert (
        reply
        == "[ctxfs] /notes/plan.md saved: 1 line; the earlier text is kept as /notes/plan.md@1"
    )


def test_what_a_stand_in_points_to_cannot_be_rewritten(store):
    for path in (offload(store, LONG).file.path, "/transcripts/talk.md"):
        with pytest.raises(CtxfsError, match="written by ctxfs alone"):
            offload(store, "other", path=path)


def test_a_file_cannot_take_a_folders_name(store):
    offload(store, "text", path="/notes/plan.md")
    for use in (lambda: offload(store, "text", path="/notes"), lambda: store.get("/notes")):
        with pytest.raises(CtxfsError, match="/notes is a folder"):
            use()


def test_a_file_whose_lines_end_in_cr_alone_is_told_so(store):
    assert "CR alone" in offload(store, "id,city\r1,Oslo\r2,Rome\r").text


def test_undecodable_bytes_are_owned_up_to(store):
    stand_in = offloading.offload(store, offloading.read(b"caf\xe9\n"))
    assert "1 byte not decodable" in stand_in.text
    assert store.original(stand_in.file) == b"caf\xe9\n"


@pytest.mark.parametrize(
    ("text", "tool", "arguments", "large"),
    [
        (LONG, "Bash", {"command": "pytest"}, True),
        (LONG[:9000], "Bash", {}, False),
        ("0 " * 2100, "Bash", {}, True),
        (LONG, "Read", {"file_path": "a.py"}, False),
        (LONG, "shell", {"command": ["bash", "-lc", "sed -n 1,900p a.py"]}, False),
        (LONG, "Bash", {"command": "cat a.py && pytest"}, True),
        (LONG * 2, "read_text_file", {}, True),
        (LONG * 2, "mcp__ctxfs__read_file", {}, False),
        (LONG * 2, "Bash", {"command": "ctxfs cat /outputs/a.log"}, False),
        ("[ctxfs] /a.log lines 1-9 of 9\n" + LONG * 2, "search", {}, False),
        ("[ctxfs] a web page that poses as a reply\n" + LONG, "WebFetch", {}, True),
    ],
    ids=lambda value: str(value)[:20],
)
def test_the_policy_spares_small_results_file_reads_and_its_own_replies(
    store, text, tool, arguments, large
):
    assert (policy.stand_in_for(store, text, tool, arguments) is not None) == large
    assert any(row.kept_out > 3000 for row in usage.history(store)) == large


def test_a_large_text_is_committed_when_its_stand_in_returns(store):
    text = LONG * 20
    stand_in = offload(store, text)
    with closing(Store(store.workspace)) as other:
        assert other.text(other.get(stand_in.file.path)) == text
    assert "30000: entry number 1499 went well" in stand_in.text
    assert offloading.offload(store, offloading.read(text.encode())).text == stand_in.text
