import os
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ctxfs.storage import content, progress
from ctxfs.storage.errors import BadPathError, UnknownPathError
from ctxfs.storage.pages import TEXT_BYTES, Stream
from ctxfs.storage.store import Store

shares_the_store = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


def write(store, path, text):
    return store.write(path, content.from_text(text))


def page_count(store):
    return store.database.run("SELECT count(*) FROM pages")[0][0]


@shares_the_store
@given(st.lists(st.text(st.characters(), max_size=40)), st.integers(1, 300))
def test_any_text_comes_back(store, pieces, times):
    text = "\n".join(pieces) * times
    file = write(store, "/any.txt", text)
    assert store.original(file).decode(errors="surrogatepass") == text


@pytest.mark.parametrize("text", ["", "\ufeff", "".join(f"é {n}\n" for n in range(9000))], ids=len)
def test_a_byte_order_mark_does_not_double_a_file(store, text):
    data = text.encode("utf-8-sig")
    file = store.write("/marked.log", content.from_bytes(data))
    assert (store.text(file), store.original(file)) == (text, data)
    assert store.database.run("SELECT sum(length(body)) FROM pages") == [(len(data),)]
    assert store.write("/marked.log", content.from_bytes(data)).version == 1
    assert store.write("/marked.log", content.from_text(text)).version == 2


def test_a_lone_surrogate_is_kept_in_the_original_and_replaced_in_the_text(store):
    file = write(store, "/half.txt", "half \ud83d emoji")
    assert store.text(file) == "half \ufffd emoji"
    assert store.original(file) == b"half \xed\xa0\xbd emoji"


@pytest.mark.parametrize(
    ("text", "lines"),
    [("", 0), ("\n", 1), ("a", 1), ("a\n", 1), ("a\r\nb", 2), ("a\rb\u2028c\x0cd\n", 1)],
)
def test_lines_end_only_at_a_newline(store, text, lines):
    file = write(store, "/lines.txt", text)
    assert (file.lines, len(list(store.lines(file)))) == (lines, lines)


def test_lines_can_be_read_from_anywhere(store):
    file = write(store, "/numbers.txt", "".join(f"line {n}\n" for n in range(1, 5001)))
    assert [next(store.lines(file, n)) for n in (1, 467, 5000)] == [
        "line 1",
        "line 467",
        "line 5000",
    ]


def test_writing_a_path_again_keeps_the_old_version(store):
    write(store, "/notes/plan.md", "first")
    write(store, "notes/plan.md", "second")
    assert store.text(store.get("/notes/plan.md")) == "second"
    assert store.text(store.get("/notes/plan.md@1")) == "first"
    assert [file.version for file in store.files("/")] == [2]


def test_the_same_text_again_is_no_new_version_and_counts_as_recent(store):
    first, second = write(store, "/a.txt", "same"), write(store, "/a.txt", "same")
    assert (second.id, second.version) == (first.id, 1)
    assert store.get("/a.txt").written > first.written


def test_the_same_text_under_another_path_takes_no_new_pages(store):
    text = "".join(f"line {n}\n" for n in range(5000))
    write(store, "/a.txt", text)
    before = page_count(store)
    write(store, "/b.txt", text)
    assert page_count(store) == before > 1


def test_small_appends_share_pages(store):
    file = write(store, "/log.txt", "")
    for n in range(300):
        file = store.append(file, f"turn {n}\n", b"m")
    assert list(store.lines(file)) == [f"turn {n}" for n in range(300)]
    assert store.stream(file, Stream.MESSAGES) == b"m" * 300
    assert page_count(store) == 2


@pytest.mark.sqlite
def test_a_hurried_write_is_seen_at_once_and_leaves_the_log_at_the_end(store):
    text, file = "".join(f"{n}\n" for n in range(900_000)), store.database.path
    with store.database.hurrying():
        written = write(store, "/big.txt", text)
        assert Store(store.workspace).text(written) == text
        assert file.stat().st_size < len(text)
    assert file.stat().st_size > len(text)
    write(store, "/other.txt", text.replace("\n", " \n"))
    assert file.stat().st_size > 2 * len(text)


@pytest.mark.sqlite
@pytest.mark.skipif(sys.platform != "linux", reason="lists files that are open but deleted")
def test_a_large_write_needs_no_file_outside_the_data_folder(store):
    for name in "ab":
        with store.writing():
            write(store, f"/{name}", "".join(f"{name}{n}\n" for n in range(900_000)))
            opened = [os.path.realpath(link) for link in Path("/proc/self/fd").iterdir()]
            assert not [path for path in opened if "etilqs" in path]  # SQLite's temporary files


def test_a_cancelled_write_leaves_nothing(store):
    def cancel(activity, done, total):
        if done > 3 * TEXT_BYTES:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), progress.watched_by(cancel):
        write(store, "/big.txt", "".join(f"{n}\n" for n in range(500_000)))
    assert (store.files("/"), page_count(store)) == ([], 0)


@pytest.mark.parametrize(
    ("scope", "found"),
    [
        ("/a", ["/a/b/two.log", "/a/one.md"]),
        ("/a/*", ["/a/one.md"]),
        ("/a/**", ["/a/b/two.log", "/a/one.md"]),
        ("*.log", ["/a/b/two.log", "/ab/[x].log"]),
        ("/ab/[x].log", ["/ab/[x].log"]),
        ("ctxfs://files/a/one.md", ["/a/one.md"]),
    ],
)
def test_a_scope_is_a_file_a_folder_or_a_glob(store, scope, found):
    for path in ("/a/one.md", "/a/b/two.log", "/ab/[x].log"):
        write(store, path, path)
    assert [file.path for file in store.files(scope)] == found


@pytest.mark.parametrize("path", ["/", "/a/", "/../a", "/a\nb", "/a@1", "/*.md", "/" + "a" * 300])
def test_a_path_that_could_not_be_read_back_is_refused(store, path):
    with pytest.raises(BadPathError):
        write(store, path, "text")


def test_an_unknown_path_names_the_workspace_and_the_nearest_file(store):
    write(store, "/notes/plan.md", "text")
    with pytest.raises(UnknownPathError, match=f'{store.workspace.name}.*"/notes/plan.md"'):
        store.get("/notes/plans.md")
