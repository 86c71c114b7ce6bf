"""The kind of event that a log line reports: the line without what varies between repeats."""

import functools
import re
import string

from ...storage.text import undecorated

VARIES = "#"
_REACH = 500  # characters; lines that agree this far are one event

# How test runners open a line about one test. The rest is its name, in which numbers matter.
_TEST_RESULT = re.compile(
    r"\s*(?:\[gw\d+\] (?:\[ *\d+%\] )?)?"
    r"(?:(?:FAIL|PASS|XFAIL|XPASS|SKIP)(?:ED|PED)?\b|--- [A-Z]+:|=== [A-Z]+ |(?:not )?ok \d"
    r"|[✓✔√✕✖✗✘×●]|\d+\) |\[ +[A-Z]+ +\] |(?:Failed|Passed) [\w.]+\.|rspec |___+ "
    r"|test .* \.\.\. |\S+ > .* (?:FAILED|PASSED)$)"
)
_RUN_DETAIL = re.compile(r"\[gw\d+\] |\[ *\d+%\]|[(\[] *\d[\d.]* ?m?s[)\]]")
# Numbers that say what happened, and not to which or when: statuses, exit and error codes.
_CODE = re.compile(
    r"HTTP/[\d.]+\"? \d{3}|error(?:\[| )[A-Z]{1,3}\d{3,4}\b"
    r"|(?:[sS]tatus|[cC]ode|[eE]rrno|signal|HTTP|exit)\"?[ =:]{1,2}-?\d{1,3}\b"
)
# Words whose digits tell events apart.
_NAME = re.compile(
    r"test(?<![a-z]test)[_A-Z\d.]|Test|::(?<=[\w\]]::)[A-Za-z_]+\w*(?!\S*\d:)|\.spec\."
    rf"|(?P<code>{_CODE.pattern})"
)
_REST_OF_NAME = re.compile(r"[^\s\[]*(?:\[[^\]]*\]\S*)?")

_ZEROED = bytes.maketrans(b"123456789", b"000000000")
_CALENDAR = re.compile(
    r"\b(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? (?:0+ )?)?"
    r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)(?=[ /-]+0)"
)
_WORD_WITH_DIGIT = re.compile(r"(?<![\w-])(?=[\w-]*0)[\w-]+", re.ASCII)
_ID = re.compile(r"(?:0x)?[0a-f]{6,}|0x[0a-f]+|(?:[^0]*0+[^0]+0).*", re.IGNORECASE)
_NUMBER = re.compile(r"-?0+")
_ADJACENT = re.compile(r"#(?:[ .,:/+-]*#)+")
_LEADING = re.compile(r"(?:\[[# ]+\]|#|[ :|,-])*")


def event_kind(line: str) -> str:
    """A readable template, equal for lines that differ only in times, ids, numbers or addresses.

    Test names, statuses, and exit and error codes are kept as they are.
    """
    line = undecorated(line[:_REACH])
    if _TEST_RESULT.match(line):
        return " ".join(_RUN_DETAIL.sub("", line).split())
    parts: list[str] = []
    done = 0
    while name := _NAME.search(line, done):
        if name["code"]:  # in compact JSON, no space bounds it
            start, end = len(line[: name.start()].rstrip(string.ascii_letters)), name.end()
        else:
            rest = _REST_OF_NAME.match(line, name.end())
            start, end = line.rfind(" ", done, name.start()) + 1, (rest or name).end()
        start = max(done, start)
        parts += _masked(line[done:start], not done), line[start:end]
        done = end
    parts.append(_masked(line[done:], not done))
    return " ".join(filter(None, parts)) or (VARIES if line.strip() else "")


def codes_in(line: str) -> tuple[str, ...]:
    return tuple(_CODE.findall(line, 0, _REACH))


def _masked(text: str, opens_line: bool) -> str:
    """With every digit made 0, most lines of a log are the same few strings, so the cache hits."""
    return _template(text.encode(errors="replace").translate(_ZEROED), opens_line)


@functools.lru_cache(maxsize=4096)
def _template(zeroed: bytes, opens_line: bool) -> str:
    text = _WORD_WITH_DIGIT.sub(_masked_word, _CALENDAR.sub("0", zeroed.decode()))
    text = _ADJACENT.sub(VARIES, " ".join(text.split()))
    return _LEADING.sub("", text, count=1) if opens_line else text


def _masked_word(word: re.Match[str]) -> str:
    return VARIES if _ID.fullmatch(word[0]) else _NUMBER.sub(VARIES, word[0])
