"""Whether a text is a log or a command's output, judged on a sample of its lines."""

import re

from ....storage.text import undecorated

_SAMPLE = 2000  # characters, from each of the start, the middle and the end
_LOG_SHARE = 0.25  # logs quote code, tables and messages, so only some lines look like a log's
_PROSE_SHARE = 0.5

_TERMINAL = re.compile(r"\x1b\[[\d;]*[mK]|^\ufeff?\d{4}-\d\d-\d\dT[\d:]{8}\.\d{6,7}Z ", re.M)
_LOG_LINE = re.compile(
    r"""
      \d\d:\d\d:\d\d | ^\[\ *\d+\.\d+\]                                    # a time
    | \b(?:TRACE|DEBUG|INFO|NOTICE|WARN(?:ING)?|ERR(?:OR)?|SEVERE|FATAL|CRITICAL)\b
    | \b(?:PASS(?:ED)?|FAIL(?:ED|URE)?|SKIP(?:PED)?|SUCCESS(?:FUL)?)\b
    | (?:^|[\[\s])(?:error|warning|note|info|debug|warn)(?:\]|:|\[|\ [A-Z]+\d)
    | \blevel"?[=:] | \w(?:Error|Exception):
    | ^\s*(?:[✓✔√✕✖✗✘●]|(?:not\ )?ok\s|test\ \S+\ \.\.\.|===\ RUN|\#\ Subtest) | \.\.\.\ ?\w+$
    | \[\ *\d+(?:%|/\d+)\] | ^[.FEsx]{20} | ^\#\d+\ [\[\d]                 # progress
    | ^\s+at\ \S+\ ?\( | ^\s+File\ " | ^\s*\d*\ \|(?:\ |$)                 # traces, quoted code
    | ^\S+\.\w+[:(]\d+[:,]\d+ | ^(?:[$+]|>\ Task)\ \S | ^\S+(?:\ -{1,2}\w\S*){2}
    | ^(?:npm|make(?:\[\d+\])?:|checking|Get:\d+|Step\ \d+/\d+|Requirement\ already)\s
    | ^\s*[A-Z][a-z]+ing\ \S*[\d/_.-]\w                                    # Compiling serde-json
    | ^\s*[A-Z][a-z]+(?:ing|ed)\ .*\d\.\d
    """,
    re.VERBOSE,
)
_SENTENCE = re.compile(r"(?: [a-z']+,?){7} [a-z]")


def is_log(text: str) -> bool:
    """Takes the same short time for any length, and works on a single page of a file."""
    sample = _sample(text)
    lines = [line[:200] for line in undecorated(sample).split("\n") if line.strip()]
    if not lines:
        return False
    if len(_TERMINAL.findall(sample)) >= max(2, _LOG_SHARE * len(lines)):
        return True
    logged = [line for line in lines if _LOG_LINE.search(line)]
    if len(logged) < _LOG_SHARE * len(lines):
        return False
    # A chat or a set of subtitles has a time on each line too.
    return sum(bool(_SENTENCE.search(line)) for line in lines) < _PROSE_SHARE * len(lines)


def _sample(text: str) -> str:
    if len(text) <= 3 * _SAMPLE:
        return text
    middle = len(text) // 2
    return "\n".join((text[:_SAMPLE], text[middle : middle + _SAMPLE], text[-_SAMPLE:]))
