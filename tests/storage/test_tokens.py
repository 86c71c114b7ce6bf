from hypothesis import given
from hypothesis import strategies as st

from ctxfs.storage import tokens


def test_the_table_is_o200k():
    assert tokens.encoding().encode_ordinary("hello world") == [24912, 2375]


def test_a_special_token_is_ordinary_text():
    assert tokens.count("<|endoftext|>") == 7


def test_a_million_spaces_can_be_counted():
    assert 7000 < tokens.count(" " * 1_000_000) < 9000


@given(st.text(), st.integers(0, 30))
def test_a_clipped_text_is_a_start_that_fits(text, budget):
    clipped = tokens.clip(text, budget)
    assert text.startswith(clipped)
    assert tokens.count(clipped) <= budget
    assert tokens.fits(text, budget) == (tokens.count(text) <= budget)


def test_an_estimate_is_near_the_count():
    text = "".join(f"request {n} took {n * 7 % 300} ms\n" for n in range(20_000))
    assert abs(tokens.estimate(text) / tokens.count(text) - 1) < 0.05
