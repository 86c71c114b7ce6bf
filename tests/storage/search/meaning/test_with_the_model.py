import subprocess
import sys

import pytest
from click.testing import CliRunner

from ctxfs.server.cli.semantic import semantic
from ctxfs.storage import content, erasure
from ctxfs.storage.search import indexer, shelf
from ctxfs.storage.search.meaning import sheets, switch
from ctxfs.storage.search.ranked import Ranking
from ctxfs.summarizer import replies

pytestmark = pytest.mark.models

PUPPY = "Our puppy was sick all night, so we drove to the vet."
ABOUT_THE_PUPPY = "dog illness animal doctor"


@pytest.fixture(scope="session")
def downloaded(tmp_path_factory):
    if not switch.has_libraries():
        pytest.skip("needs the extra")
    home = tmp_path_factory.mktemp("model")
    switch.turn_on(home)
    return switch.folder(home)


@pytest.fixture(autouse=True)
def held(store, downloaded):
    """The lock keeps the background indexer away, so each test decides what is embedded."""
    switch.turn_on(store.workspace.home, downloaded)
    with shelf.lock(store.workspace) as lock:
        write(store, "/pets.md", PUPPY)
        write(store, "/money.md", "The invoice for March is overdue.")
        yield lock


def write(store, path, text):
    return store.write(path, content.from_text(text))


def write_log(store):
    lines = (f"12:{n // 60 % 60:02}:{n % 60:02} INFO served request {n}\n" for n in range(3000))
    write(store, "/app.log", "".join(lines))


def found(store, query, files=None):
    return [hit.run.file.path for hit in Ranking(store, query, files).hits() if hit.good]


def sheet_files(store):
    return sorted(store.workspace.folder.rglob("*.vectors"))


def test_a_line_with_no_word_of_the_query_is_found(store):
    write_log(store)
    assert found(store, ABOUT_THE_PUPPY) == []
    indexer.catch_up_with_meaning(store)
    assert f"1: {PUPPY}" in replies.search(store, ABOUT_THE_PUPPY, "/", "ranked", 0, 1000)
    assert found(store, ABOUT_THE_PUPPY) == ["/pets.md"]
    assert found(store, ABOUT_THE_PUPPY, [store.get("/money.md")]) == []


def test_a_search_embeds_a_short_tail_itself(store):
    assert found(store, ABOUT_THE_PUPPY) == ["/pets.md"]
    assert sheet_files(store) == []


def test_a_long_tail_is_found_by_its_words_and_the_share_says_so(store):
    indexer.catch_up_with_meaning(store)
    assert Ranking(store, "served request").meaning_share == 1
    write_log(store)
    assert 0 < Ranking(store, "served request").meaning_share < 0.2
    assert set(found(store, "served request")) == {"/app.log"}


@pytest.mark.parametrize("query", ["volcanic basalt columns", "zzqxv", "火山", "404"])
def test_an_unrelated_query_finds_nothing(store, query):
    write(store, "/zh.md", "东京 是 日本的首都")
    indexer.catch_up_with_meaning(store)
    assert found(store, query) == []


def test_a_name_from_code_finds_its_own_line_first(store):
    write(store, "/a.py", 'def read_config(path):\n    """Load the settings file."""\n')
    write(store, "/b.py", "def main(argv):\n    paint(window, load_settings(argv))\n")
    assert found(store, "where is load_settings called")[0] == "/b.py"


def test_a_hit_in_a_long_line_says_where_the_related_part_is(store):
    filler = "Quarterly revenue rose while costs fell. " * 40
    line = f"{filler}{(PUPPY + ' ') * 20}{filler}"
    file = write(store, "/long.txt", line)
    indexer.catch_up_with_meaning(store)
    query = "my dog was ill overnight, took him to a veterinarian"
    [hit] = Ranking(store, query, [file]).hits()
    assert "puppy" in line[hit.related_at :][:300]
    assert "/long.txt" in replies.search(store, query, "/long.txt", "ranked", 0, 200)


def test_the_indexer_process_embeds_and_merging_volumes_keeps_the_vectors(store, held):
    held.release()
    workspace = store.workspace
    command = [sys.executable, "-m", indexer.__name__, workspace.home, workspace.name]
    subprocess.run(command, check=True, timeout=300)
    before = sheet_files(store)
    write_log(store)
    with held:
        indexer.catch_up(store)
    assert sheet_files(store) == before != []


def test_erasing_text_erases_its_vectors(store, held):
    indexer.catch_up_with_meaning(store)
    held.release()
    erasure.erase(store, [store.get("/pets.md")])
    assert sheet_files(store) == []
    with held:
        assert found(store, ABOUT_THE_PUPPY) == []


def test_damaged_vectors_leave_words_working_and_are_made_again(store):
    write_log(store)
    indexer.catch_up_with_meaning(store)
    for path in sheet_files(store):
        path.rename(path.with_name(f"0{path.name}"))  # as if its bytes had changed
    assert (found(store, "puppy"), found(store, ABOUT_THE_PUPPY)) == (["/pets.md"], [])
    indexer.catch_up_with_meaning(store)
    assert found(store, ABOUT_THE_PUPPY) == ["/pets.md"]


def test_a_damaged_model_leaves_words_working(store):
    (switch.folder(store.workspace.home) / "onnx/model_quantized.onnx").write_bytes(b"cut")
    indexer.catch_up_with_meaning(store)
    assert (found(store, "puppy"), found(store, ABOUT_THE_PUPPY)) == (["/pets.md"], [])
    assert "cannot be loaded" in str(CliRunner().invoke(semantic, ["status"]).exception)


def test_the_commands_embed_and_then_remove_everything(store, held):
    held.release()
    assert "100% of workspace" in CliRunner().invoke(semantic, ["status", "--wait"]).output
    assert sheets.of(store)
    CliRunner().invoke(semantic, ["off"])
    assert (sheet_files(store), found(store, ABOUT_THE_PUPPY)) == ([], [])
