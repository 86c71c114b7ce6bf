"""Another process acts between two statements of a call. Every such moment is tried."""

import contextlib
import itertools

import pytest

from ctxfs.server.api import Ctxfs, CtxfsError
from ctxfs.storage import schema


def rows(word):
    return "".join(f'{{"word": "{word}", "row": {n}}}\n' for n in range(400))


def turns(count):
    roles = itertools.cycle(["user", "assistant"])
    return [{"role": next(roles), "content": f"Always do step {n}."} for n in range(count)]


def write(ctxfs, word="old", count=2):
    with ctxfs.store.writing():
        ctxfs.offload(rows(word), path="/a")
        ctxfs.summarize_transcript(turns(count), session="chat")


def write_again(ctxfs):
    write(ctxfs, "new", 4)


def delete(ctxfs):
    """The step of an erasure that others see. The rest would wait for the interrupted call."""
    with ctxfs.store.writing():
        ctxfs.store.database.run("DELETE FROM files")
        ctxfs.store.database.run("DELETE FROM pages")
        schema.start_edition(ctxfs.store.database)


CALLS = {
    "offload": lambda ctxfs: ctxfs.offload("mine", path="/a"),
    "read": lambda ctxfs: ctxfs.read_file("/a", start_line=-3),
    "query": lambda ctxfs: ctxfs.read_file("/a", query="[-1].word"),
    "original": lambda ctxfs: ctxfs.original("/a"),
    "exact": lambda ctxfs: ctxfs.search("99", path="/a", mode="exact"),
    "ranked": lambda ctxfs: ctxfs.search("row 300"),
    "read a transcript": lambda ctxfs: ctxfs.read_file("/transcripts/chat.md"),
    "exact in a transcript": lambda ctxfs: ctxfs.search("step", mode="exact"),
    "ranked in a transcript": lambda ctxfs: ctxfs.search("step"),
    "messages": lambda ctxfs: repr(ctxfs.messages("chat")),
    "summary": lambda ctxfs: ctxfs.summarize_transcript(session="chat", max_tokens=900),
}


def outcome(call, ctxfs):
    try:
        return call(ctxfs)
    except CtxfsError as error:
        return type(error)


@contextlib.contextmanager
def interrupted(database, moment, other):
    """Yields a list that says whether the moment came. In a writer's turn nobody else can act."""
    run, writing, statements, came = database.run, database.writing, itertools.count(), []
    turns_taken = []

    def run_after_the_other(sql, *values):
        if not turns_taken and next(statements) == moment:
            came.append(other())
        return run(sql, *values)

    @contextlib.contextmanager
    def counted_writing():
        turns_taken.append(True)
        with writing():
            yield
        turns_taken.pop()

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(database, "run", run_after_the_other)
        patch.setattr(database, "writing", counted_writing)
        yield came


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
@pytest.mark.parametrize(
    ("before", "meanwhile"), [(delete, write), (write, write_again), (write, delete)]
)
def test_a_call_comes_out_as_if_the_other_had_come_before_or_after(ctxfs, call, before, meanwhile):
    def after(*steps):
        for step in (delete, *steps):
            step(ctxfs)
        return ctxfs

    right = [outcome(call, after(before)), outcome(call, after(before, meanwhile))]
    with Ctxfs() as other:
        for moment in itertools.count():
            with interrupted(
                after(before).store.database, moment, lambda: meanwhile(other)
            ) as came:
                assert outcome(call, ctxfs) in right
            if not came:
                break
    assert moment > 0


def test_a_read_ends_although_something_is_erased_during_every_try(ctxfs):
    tries = []
    with Ctxfs() as other:
        ctxfs.store.between_erasures(lambda: tries.append((ctxfs.store.files("/"), delete(other))))
    assert len(tries) == 2
