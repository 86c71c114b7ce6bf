"""What someone said, as sentences and clauses that know their line."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ..messages import Cited
from . import english

_LONGEST_LINE = 4000  # characters; nobody types more without a break

# What was pasted or quoted, not said: fenced code, block quotes, tables, diffs and bare tags.
_PASTED = re.compile(
    r"^diff --git [^\n]*(?:\n(?:[ +@-]|index )[^\n]*|\n(?=\n[ +@-]))*|"
    r"^ {0,8}(```|~~~).*?(?:^ {0,8}\1|\Z)|^ {0,8}(?:[>|][^\n]*|</?\w+>\r?$)",
    re.M | re.DOTALL,
)
_COMMENT = re.compile(r"^ {0,8}<!--.*?(?:-->|\Z)", re.M | re.DOTALL)  # a template's own words
_BULLET = re.compile(r"(?:[-*•+✅✓]|\d{1,2}[.)]) +(?:\[[ x]\] )?")
_LINK = re.compile(r"\[([^\[\]]{1,100})\]\([^()\s]{1,300}\)")
_SENTENCE_END = re.compile(
    r"(?<=[.!?])(?<!\b[A-Z]\.)(?<!\.\.\.)(?<!\b(?:Dr|Mr|Ms|St|vs)\.)(?<!e\.g\.|i\.e\.|Mrs\.)"
    r"(?<!approx\.) +|(?<=[。！？])"
)
_BREAK = re.compile(r"[,;:] | [—–-] |—|[，；]| (?=because |so that )")
_PAIRS = (("(", ")"), ("[", "]"), ("“", "”"), ("{", "}"))
_LIST_ITEM_WORDS = 3  # what is this short between commas is an item of a list or an aside


@dataclass(frozen=True)
class Sentence:
    text: str
    line: int
    heading: str = ""
    """Of the list that it is an item of, or of its section."""
    listed: bool = False

    @property
    def asks(self) -> bool:
        is_unmarked = self.text[-1:].isalnum() and bool(english.ASKING.opening(self.text))
        return is_unmarked or self.text.endswith(("?", "？", "?!"))


@dataclass(frozen=True)
class Clause:
    text: str
    joint: str = ""
    """What stood before it, if it cannot stand without the clause that it follows."""


def own_words(text: str) -> str:
    """The same lines, with those that were pasted or quoted left empty."""
    if not any(mark in text for mark in ("```", "~~~", ">", "|", "diff --git")):
        return text
    return _PASTED.sub(_blank, uncommented(text))


def uncommented(text: str) -> str:
    return _COMMENT.sub(_blank, text)


def _blank(found: re.Match[str]) -> str:
    return "\n" * found[0].count("\n")


def lines(cited: Cited, reach: int | None = None) -> Iterator[Sentence]:
    """Each line of prose in the first `reach` characters, whole, without its Markdown."""
    heading, over_list = "", False
    for number, raw in enumerate(own_words(cited.entry.text[:reach]).split("\n"), cited.line + 1):
        text = raw[:_LONGEST_LINE].strip()
        bullet = _BULLET.match(text)
        text = text[bullet.end() if bullet else 0 :].replace("**", "")
        if "](" in text:
            text = _LINK.sub(r"\1", text)
        if not any(map(str.isalnum, text)) and not english.ASSENT.opening(text):
            continue
        if text.startswith("#") and text.lstrip("#").startswith(" "):
            heading, over_list = text.lstrip("# "), False
            continue
        if over_list and not bullet:
            heading = ""
        yield Sentence(text, number, heading, bool(bullet))
        if text.endswith(":") and not bullet:
            heading, over_list = _SENTENCE_END.split(text)[-1], True


def split(line: Sentence) -> list[Sentence]:
    texts = filter(None, _SENTENCE_END.split(line.text))
    return [Sentence(text, line.line, line.heading, line.listed) for text in texts]


def sentences(cited: Cited, reach: int | None = None) -> list[Sentence]:
    return [sentence for line in lines(cited, reach) for sentence in split(line)]


def without(text: str, *openings: english.Cue) -> str:
    """The text from its first word that is none of these openings."""
    while length := max(opening.opening(text) for opening in openings):
        text = text[length:].lstrip(" ,!:—–").removeprefix("- ")
    return text


def clauses(sentence: str) -> list[Clause]:
    """The parts of a sentence, each of which may be left out and the rest still be true."""
    text = without(sentence.rstrip(".!。 "), english.FILLER)
    found: list[Clause] = []
    start, joint = 0, ""
    breaks = list(_BREAK.finditer(text))
    ends = [*(mark.start() for mark in breaks[1:]), len(text)]
    for mark, end in zip(breaks, ends, strict=False):
        before, after = text[start : mark.start()], text[mark.end() : end]
        if _parts_at(before, mark[0], after, is_last=end == len(text)):
            found.append(Clause(before, joint))
            stands_alone = mark[0] == "; " or after.startswith("and ")
            start, joint = mark.end(), "" if stands_alone else mark[0]
    found.append(Clause(text[start:], joint))
    bare = (c if c.joint else Clause(without(c.text, english.FILLER)) for c in found)
    return [clause for clause in bare if clause.text]


def _parts_at(before: str, mark: str, after: str, is_last: bool) -> bool:
    """Whether `before` is whole and true without `after`."""
    is_open = any(before.count(a) > before.count(b) for a, b in _PAIRS)
    if is_open or before.count("`") % 2 or before.count('"') % 2:
        return False
    if english.LIMITING.opening(after.removeprefix("and ")) or mark == ": ":
        return False
    if mark in ("; ", "；"):
        return True
    if english.LIMITING.opening(before):
        return False
    if english.BECAUSE.opening(after) or english.ASSENT.opening(before) == len(before):
        return True
    is_short = len(before.rpartition(", ")[2].split()) <= _LIST_ITEM_WORDS
    if after.startswith("and "):
        is_whole = not is_short or bool(english.ASSENT.opening(before))
        return is_whole and len(after.split()) > _LIST_ITEM_WORDS
    if english.DEPENDENT.opening(after):
        # Between a subject and its verb ("the job, stuck in a loop, failed") nothing can be cut.
        return not is_short and (
            english.DECIDING.within(before) or (is_last and ", " not in before)
        )
    is_clause = len(after.split()) > _LIST_ITEM_WORDS and bool(english.SUBJECT.opening(after))
    return is_clause and not is_short and not english.ADVERBIAL.opening(before)
