"""Files as people really save them give what a clean one gives, or the cause is named."""

import json
import re

import pytest

from ctxfs.server.api import CtxfsError
from ctxfs.storage import tokens

ROWS = [{"id": n, "name": f"Zoë {n}", "paid": n != 70} for n in range(300)]
TALK = [
    {"role": "user", "content": "Please port the café parser to Rust."},
    {"role": "assistant", "content": "I will start with the lexer."},
    {"role": "user", "content": "Never touch the lockfile."},
]


def lines(records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


FILES = {
    "app.log": "".join(
        f"2026-03-01 10:{n // 60:02}:{n % 60:02} "
        + ("ERROR Zoë 70 was refused\n" if n == 70 else f"INFO served /café/{n}\n")
        for n in range(300)
    ),
    "rows.json": json.dumps(ROWS, indent=1, ensure_ascii=False) + "\n",
    "rows.jsonl": lines(ROWS),
    "rows.csv": "id,name,paid\n" + "".join("{id},{name},{paid}\n".format(**row) for row in ROWS),
}
TRANSCRIPTS = {
    "list": json.dumps(TALK, indent=1, ensure_ascii=False) + "\n",
    "log": lines({"type": m["role"], "uuid": str(n), "message": m} for n, m in enumerate(TALK)),
    "plain": "".join(f"{m['role'].title()}: {m['content']}\n" for m in TALK),
}
SAVINGS = {
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "BOM": lambda text: text.encode("utf-8-sig"),
    "PowerShell": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "no final newline": lambda text: text.rstrip("\n").encode(),
}


def body(reply):
    return re.sub(r"/(?:clean|saved)", "", reply.partition("\n")[2])


@pytest.mark.parametrize("name", FILES)
def test_a_file_is_previewed_and_searched_alike_however_it_was_saved(ctxfs, project, name):
    def replies(folder, data):
        (file := project / f"mon résumé (1) {name}").write_bytes(data)
        path = f"/{folder}/{name}"
        stand_in = ctxfs.offload(file=file.name, path=path)
        assert ctxfs.original(path) == data
        found = ctxfs.search("Zoë 70", path=path, mode="exact")
        return body(stand_in), body(found), body(ctxfs.read_file(path, start_line=-2))

    clean = replies("clean", FILES[name].encode())
    assert "Zoë 70" in clean[1]
    for how, save in SAVINGS.items():
        assert replies("saved", save(FILES[name])) == clean, how


@pytest.mark.parametrize("text", TRANSCRIPTS.values(), ids=TRANSCRIPTS)
def test_a_transcript_is_summarised_alike_however_it_was_saved(ctxfs, project, text):
    savings = SAVINGS | {
        "CR": lambda text: text.replace("\n", "\r").encode(),
        "fenced": lambda text: f"```json\n{text}```\n".encode(),
    }
    clean = body(ctxfs.summarize_transcript(TALK))
    for how, save in savings.items():
        (project / how).write_bytes(save(text))
        assert body(ctxfs.summarize_transcript(file=how)) == clean, how


def test_windows_1252_is_named_in_a_transcript(ctxfs, project):
    (project / "talk.json").write_bytes(TRANSCRIPTS["list"].encode("cp1252"))
    assert "Windows-1252" in ctxfs.summarize_transcript(file="talk.json")


ODD = {
    "half a character": ("needle é".encode()[:-1], 1),
    "NUL bytes": (b"start\n" + b"\0" * 5000 + b"\nneedle\n", 3),
    "line separator": ("one\u2028line\x85still\x0cone\nneedle\n".encode(), 2),
    "special token": (b"<|endoftext|>\nneedle <|endoftext|>\n", 2),
    "a million spaces": (b" " * 1_000_000 + b"\nneedle\n", 2),
    "lone surrogate": (b'{"a": "\\ud83d",\n"b": "needle"}', 2),
}


@pytest.mark.parametrize(("data", "line"), ODD.values(), ids=ODD)
def test_odd_text_is_kept_found_and_summarised(ctxfs, project, data, line):
    (project / "odd.log").write_bytes(data)
    text = data.decode(errors="replace")
    assert tokens.fits(ctxfs.offload(file="odd.log", path="/odd"), 500)
    assert tokens.fits(ctxfs.read_file("/odd"), 2000)
    assert ctxfs.original("/odd") == data
    for mode in ("ranked", "exact", "regex"):
        assert re.search(rf"(?m)^{line}: .*needle", ctxfs.search("needle", mode=mode))
    talk = [*TALK, {"role": "assistant", "content": text}]
    assert TALK[0]["content"] in ctxfs.summarize_transcript(talk, session="s")
    assert ctxfs.messages("s") == talk


@pytest.mark.parametrize("words", [" " * 1_000_000 + "Fix it.", "Fix it. " + "\0" * 5000], ids=len)
def test_a_request_with_odd_text_is_still_the_goal(ctxfs, words):
    assert "- Fix it." in ctxfs.summarize_transcript([{"role": "user", "content": words}])


def test_an_empty_file_is_stored_but_is_no_transcript(ctxfs, project):
    (project / "empty").touch()
    assert "0 lines" in ctxfs.offload(file="empty", path="/empty")
    assert ctxfs.original("/empty") == b""
    with pytest.raises(CtxfsError, match="it is empty"):
        ctxfs.summarize_transcript(file="empty")
