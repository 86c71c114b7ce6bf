from ctxfs.summarizer.previews.logs.lines import Lines


def test_numbers_hold_across_blocks_and_huge_lines():
    written = [
        f"line {n} é" + "x" * (200_000 if n % 9000 == 0 else n % 7) for n in range(1, 30_001)
    ]
    lines = Lines("\n".join(written).encode())
    assert lines.total == 30_000
    assert all(lines[n].startswith(f"line {n} ") for n in range(1, 30_001))
    assert [n for n, _ in lines.matching(r"line \d*001 ")] == list(range(1001, 30_000, 1000))


def test_only_a_newline_ends_a_line():
    lines = Lines("a\u2028b\x0cc\r\n10%\r100%\r\n\nlast\n".encode())
    assert [lines[n] for n in range(1, lines.total + 1)] == ["a\u2028b\x0cc", "100%", "", "last"]


def test_a_match_deep_in_a_huge_line_comes_with_its_cuts_marked():
    [(number, text)] = Lines(b"one\n" + b"x " * 50_000 + b"needle" + b" y" * 50_000).matching(
        "needle"
    )
    assert number == 2
    assert text.startswith("…")
    assert text.endswith("…")
    assert "needle" in text[:60]
