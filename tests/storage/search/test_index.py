import random
import shutil
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ctxfs.storage import content, erasure
from ctxfs.storage.search import english, indexer, sequence, shelf, terms
from ctxfs.storage.search.haystack import Haystack
from ctxfs.storage.search.postings import Corpus
from ctxfs.storage.search.ranked import Ranking

VOCABULARY = [
    *[
        "hoping",
        "happily",
        "ability",
        "went",
        "dying",
        "parseHTTPHeader",
        "max_retries",
        "E501",
        "Café",
        "東京都",
    ],
    *["\x1b[31merror\x1b[0m", "3f9a1c0de77b", "src/app/main.py", "cfg", "the", "a\n", "\n"],
]


def fill(store, path="/a.txt", seed=0):
    choose = random.Random(seed).choice
    text = " ".join(choose([*VOCABULARY, f"word{n}"]) for n in range(3000))
    return store.write(path, content.from_text(text))


def index(store):
    with shelf.lock(store.workspace):
        indexer.catch_up(store)


def found(store, query):
    hits = Ranking(store, query).hits()
    return [(hit.run.file.path, hit.run.first_line + hit.at) for hit in hits]


def volumes(store):
    return shelf.volumes(store.workspace, sequence.position(store))


def test_the_index_and_the_scan_give_the_same_postings(store):
    wanted = list(terms.slots_by_term(terms.fold(store.text(fill(store))[:4000])))

    def postings():
        return [(p.pages.tolist(), p.slots.tolist()) for p in Corpus(store, None).postings(wanted)]

    scanned = postings()
    index(store)
    assert volumes(store)
    assert postings() == scanned
    assert all(pages for pages, _ in scanned[:-1])


@given(
    st.text("abeilysgnAB_1é東 ", max_size=14)
    | st.sampled_from(sorted(map(bytes.decode, english.base_forms())))
)
def test_a_scan_finds_every_term_that_the_index_would_hold(text):
    folded = terms.fold(text)
    assert all(len(Haystack(folded).offsets(term)) for term in terms.slots_by_term(folded))


def test_a_write_after_indexing_is_found_at_once(store):
    fill(store)
    index(store)
    store.write("/new.txt", content.from_text("a quokka"))
    assert found(store, "quokka") == [("/new.txt", 1)]


def overwrite_middle(path):
    data = path.read_bytes()
    path.write_bytes(data[: len(data) // 2] + bytes(len(data) - len(data) // 2))


@pytest.mark.parametrize(
    "harm", [lambda path: path.unlink(), lambda path: path.write_bytes(b""), overwrite_middle]
)
@pytest.mark.parametrize("kind", ["*.trm", "*.pst", "*.toc"])
def test_a_damaged_index_loses_no_result_and_is_rebuilt(store, harm, kind):
    fill(store)
    expected = found(store, "happy header")
    index(store)
    [damaged] = shelf.folder(store.workspace).glob(f"*/{kind}")
    harm(damaged)
    assert found(store, "happy header") == expected
    assert volumes(store) == []
    index(store)
    assert found(store, "happy header") == expected
    assert len(volumes(store)) == 1


def test_deleting_the_index_while_it_is_open_loses_nothing(store):
    fill(store)
    index(store)
    expected = found(store, "retries")
    shutil.rmtree(shelf.folder(store.workspace), ignore_errors=True)
    assert found(store, "retries") == expected != []


def test_small_volumes_are_merged(store):
    for n in range(12):
        fill(store, f"/{n}.txt", n)
        index(store)
    assert len(list(shelf.folder(store.workspace).iterdir())) <= 3


def test_the_indexer_process_catches_up_and_exits(store):
    fill(store)
    workspace = store.workspace
    command = [sys.executable, "-m", indexer.__name__, workspace.home, workspace.name]
    subprocess.run(command, check=True, timeout=120)
    assert shelf.covered(volumes(store)) == sequence.position(store).last_page


def test_outdated_versions_cannot_crowd_out_the_newest(store):
    for n in range(80):
        store.write("/plan.md", content.from_text(f"deadline deadline deadline {n}"))
    store.write("/other.md", content.from_text("one deadline"))
    store.write("/plan.md", content.from_text("done"))
    assert found(store, "deadline") == [("/other.md", 1)]


def test_erased_text_is_in_no_file_of_the_data_folder(store, holding):
    fill(store)
    for version in ("first", "second"):
        secret = store.write("/secret.txt", content.from_text(f"{version} xyzzyplugh\n" * 500))
    index(store)
    assert holding(shelf.folder(store.workspace), "xyzzyplugh")
    erasure.erase(store, [secret])
    assert holding(store.workspace.home, "xyzzyplugh") == []
    assert (found(store, "xyzzyplugh"), store.find("/secret.txt@1")) == ([], None)
    assert found(store, "retries")


def test_the_index_of_a_log_of_ids_is_smaller_than_the_log(store, holding):
    ids = [f"{n:012x}" for n in random.Random(1).sample(range(1 << 48), 20_000)]
    file = store.write("/a.log", content.from_text("".join(f"served order {n}\n" for n in ids)))
    index(store)
    folder = shelf.folder(store.workspace)
    assert sum(path.stat().st_size for path in folder.glob("*/*")) < file.size
    assert holding(folder, ids[7])
    assert found(store, ids[7])[0] == ("/a.log", 8)
