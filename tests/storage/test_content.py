import gzip

import pytest

from ctxfs.storage import content, text
from ctxfs.storage.errors import BinaryFileError, UnknownEncodingError

WORDS = "café, 東京\n"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_byte_order_mark_decides_and_the_original_is_kept(encoding):
    data = WORDS.encode(encoding)
    assert content.from_bytes(data) == content.Content(WORDS.encode(), data)


def test_plain_utf8_is_its_own_original():
    assert content.from_bytes(WORDS.encode()) == content.Content(WORDS.encode())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_no_character_is_split_between_the_pieces_of_a_long_file(encoding):
    words = "a🙂東" * 50_000
    read = content.from_bytes(words.encode(encoding))
    assert (read.text, read.undecodable) == (words, 0)


def test_a_bad_byte_harms_only_itself_and_is_counted():
    read = content.from_bytes("café \ufffd".encode() + b" \xe9 ok " + "東".encode()[:2])
    assert (read.text, read.undecodable) == ("café \ufffd \ufffd ok \ufffd", 2)


def test_a_named_encoding_is_used():
    assert content.from_bytes(b"caf\xe9", "windows-1252").text == "café"
    assert content.from_bytes(b"caf\xe9", "latin-1").text == "café"
    for name in ("klingon", "base64"):
        with pytest.raises(UnknownEncodingError):
            content.from_bytes(b"text", name)


def test_a_binary_file_is_refused_by_its_type():
    with pytest.raises(BinaryFileError, match="application/gzip"):
        content.from_bytes(gzip.compress(bytes(range(256)) * 9))


def test_a_log_with_a_run_of_nul_bytes_is_text():
    assert content.from_bytes(b"before\n" + b"\0" * 4000 + b"after\n").text.endswith("after\n")


def test_colour_and_ci_timestamps_are_decoration_but_a_services_own_time_is_not():
    assert text.undecorated("2026-04-22T16:09:37.3317193Z \x1b[31mred\x1b[0m\r") == "red"
    assert text.undecorated("2026-04-22T16:09:37.331Z up") == "2026-04-22T16:09:37.331Z up"


def test_controls_become_symbols():
    assert text.printable("a\x1bc\r\x9b\tb") == "a␛c␍\\x9b\tb"
