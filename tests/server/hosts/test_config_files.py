import codecs
import json
import os
import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ctxfs.server.hosts.config import files
from ctxfs.server.hosts.config.files import ConfigFile
from ctxfs.storage.errors import CtxfsError

words = st.sampled_from(["a", "b", "c", "//", "/*", '"', ",]", "é\\", "\u2028"])
values = st.recursive(
    st.none() | st.integers(0, 3) | words,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(words, inner, max_size=3),
    max_leaves=8,
)
objects = st.dictionaries(words, values, max_size=4)
gaps = st.sampled_from(["", " ", "\n  ", "\r\n", ' // "note", }\n', "/* ], */"])


def saved_by_hand(value, draw):
    if isinstance(value, dict):
        items = [f"{json.dumps(k)}{draw(gaps)}:{saved_by_hand(v, draw)}" for k, v in value.items()]
    elif isinstance(value, list):
        items = [saved_by_hand(item, draw) for item in value]
    else:
        return json.dumps(value)
    body = ",".join(draw(gaps) + item + draw(gaps) for item in items)
    body += draw(st.sampled_from(["", ","])) * bool(items) + draw(gaps)
    return f"{{{body}}}" if isinstance(value, dict) else f"[{body}]"


def config(text, name="settings.json"):
    return ConfigFile(Path(name), text.encode())


@given(objects, objects, st.data())
def test_any_json_with_comments_can_be_given_any_settings(old, new, data):
    file = config(saved_by_hand(old, data.draw))
    assert file.settings() == old
    assert file.holding(new).settings() == new


@given(objects, st.data())
def test_adding_and_removing_an_entry_keeps_every_comment(old, data):
    file = config(saved_by_hand(old, data.draw))
    again = file.holding({**old, "new": {"x": [1]}}).holding(old)
    assert "".join(again.text.split()) == "".join(file.text.split())


def test_a_new_entry_follows_the_files_style_and_its_last_comment():
    file = config('{\n\t"a": 1 // why\n}\n')
    assert file.holding({"a": 1, "b": [2]}).text == '{\n\t"a": 1, // why\n\t"b": [\n\t\t2\n\t]\n}\n'


def test_removing_an_entry_does_not_pull_the_brace_into_a_comment():
    assert config('{"a": 1 // why\n,"b": 2}').holding({"a": 1}).text == '{"a": 1 // why\n}'


def test_a_bom_and_crlf_are_kept():
    file = ConfigFile(Path("c.toml"), codecs.BOM_UTF8 + b"# mine\r\na = 1\r\n")
    new = file.holding({"a": 1, "t": {"b": 2}})
    assert new.data == codecs.BOM_UTF8 + b"# mine\r\na = 1\r\n\r\n[t]\r\nb = 2\r\n"


@pytest.mark.parametrize(
    "text",
    [
        '[s.a]\ncommand = "x" # mine\n[other]\nk = 1\n[s.b]\ncommand = "y"\n',
        's = { a = { command = "x" } } # mine\n',
        's.a.command = "x" # mine\nk = 1\n',
        '[s]\na = { command = "x" } # mine\n',
        '[s.a]\ncommand = "x" # mine\n[s.a.env]\nK = "v"',
    ],
)
def test_toml_takes_a_server_however_its_tables_are_written(text):
    wanted = tomllib.loads(text)
    wanted["s"]["new"] = {"command": "C:\\it's", "args": ["a"]}
    wanted["s"]["a"]["args"] = ["b"]
    new = config(text, "config.toml").holding(wanted).text
    assert tomllib.loads(new) == wanted
    assert "# mine" in new


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b'// c\n{"a": 1 "b": 2}', "line 2 column 9"),
        (b"[1]", "not an object"),
        (b'{"a": NaN}', "NaN is not JSON"),
        (b"[" * 100_000, "cannot be used"),
        ("{}".encode("utf-16"), "not UTF-8"),
        ('{"a": "é"}'.encode("cp1252"), "not UTF-8"),
    ],
    ids=["syntax", "list", "nan", "deep", "utf-16", "cp1252"],
)
def test_a_file_that_does_not_parse_is_refused_with_the_cause(data, cause):
    with pytest.raises(CtxfsError, match=cause):
        ConfigFile(Path("c.json"), data).settings()


@pytest.mark.skipif(os.name != "posix", reason="links and modes")
def test_writing_keeps_the_link_and_the_mode(tmp_path):
    target, link = tmp_path / "dotfiles.json", tmp_path / "config.json"
    target.write_text("old")
    target.chmod(0o640)
    link.symlink_to(target)
    files.write(link, b"new")
    assert link.is_symlink()
    assert (target.read_text(), target.stat().st_mode & 0o777) == ("new", 0o640)
