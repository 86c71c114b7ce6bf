import pytest

from ctxfs.summarizer.messages import Cited, Entry
from ctxfs.summarizer.summary import summarize


class Conversation:
    """Builds a transcript, turn by turn, and reads its summary."""

    def __init__(self):
        self.entries = []
        self.line = 1

    def add(self, kind, text="", **fields):
        self.entries.append(Cited(Entry(kind, text, **fields), self.line))
        self.line += text.count("\n") + 2
        return self

    def talk(self, *turns):
        for n, text in enumerate(turns):
            self.add("assistant" if n % 2 else "user", text)
        return self

    def call(self, tool, output="ok", failed=False, **arguments):
        call_id = str(self.line)
        self.add("call", tool=tool, call_id=call_id, arguments=arguments)
        if output is not None:
            self.add("result", output, tool=tool, call_id=call_id, failed=failed)
        return self

    def padded(self):
        """Long enough that the budget, not a third of the source, limits the summary."""
        return self.add("host", "filler " * 6000)

    def summary(self, max_tokens=1500, writer=None):
        return summarize(self.entries, max_tokens, writer).text

    def section(self, title, max_tokens=1500, writer=None):
        """Its rows, without bullets and citations."""
        for block in f"\n{self.summary(max_tokens, writer)}".split("\n## "):
            if block.startswith(title):
                rows = (row for row in block.split("\n") if row.startswith("- "))
                return [row[2:].rpartition(" (L")[0] for row in rows]
        return []


@pytest.fixture
def blank():
    return Conversation()


@pytest.fixture
def chat():
    return Conversation().talk("We need to plan the warehouse relocation for spring.", "Gladly.")
