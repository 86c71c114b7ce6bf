"""Whether a text is a log or a command's output, judged on a sample of its lines."""

import re

from ...storage.text import undecorated

_SAMPLE = 2000  # characters, from each of the start, the middle and the end
_WIDTH = 200  # characters of a line
_LOG_SHARE = 0.25  # logs quote code, tables and messages, so only some lines look like a log's
_PROSE_SHARE = 0.4

# The patterns are compiled on first use, by `re`'s own cache.
_LEVEL = r"\b(?:TRACE|DEBUG|INFO|NOTICE|WARN(?:ING)?|ERR(?:OR)?|SEVERE|FATAL|CRITICAL)\b"
_LOG_LINE = rf"""(?x)
      \d\d:\d\d:\d\d(?!\d*Z?(?:"|$|,(?!\d\d\d\b))) | ^\[\ *\d+\.\d+\]      # a time, not a cell
    | {_LEVEL} | \b(?:PASS(?:ED)?|FAIL(?:ED|URE)?|SKIP(?:PED)?|SUCCESS(?:FUL)?)\b
    | (?:^|[\[\s])(?:error|warning|note|info|debug|warn)(?:\]|:|\[|\ [A-Z]+\d|\ \ )
    | \blevel"?[=:] | \w(?:Error|Exception):\s | ^E\ \ \ | \.\.\.\ ?\w+$
    | ^\s*(?:[✓✔√✕✖✗✘●]|(?:not\ )?ok\s|===\ RUN|\#\ Subtest)
    | \[\ *\d+(?:%|/\d+)\] | \d%\| | ^[.FEsx]{{20}} | ^\#\d+\ [\[\d]       # progress
    | ^\s+at\ \S+\ ?\( | ^\s+File\ " | ^\s*\d*\ \|(?:\ |$) | ^\s*-->\s     # traces, quoted code
    | ^\S+\.\w+[:(]\d+[:,]\d+ | ^(?:[$+]|>\ Task)\ \S | ^\S+(?:\ -{{1,2}}\w\S*){{2}}
    | ^(?:npm|make(?:\[\d+\])?:|checking|Get:\d+|Step\ \d+/\d+|Requirement\ already)\s
    | ^\s*[A-Z][a-z]+ing\ \S*[\d/_.-]\w | ^\s*[A-Z][a-z]+(?:ing|ed)\ .*\d\.\d
"""
# One of these settles it, whatever else the program printed.
_TERMINAL = r"(?m)\x1b\[[\d;]*[mK]|^\ufeff?\d{4}-\d\d-\d\dT[\d:]{8}\.\d{7}Z "
_ENDING = (
    r"(?m)^\S{1,200}\.\w+(?::\d+)+: (?:error|warning): |^error(?:\[E\d+\]: |: could not)"
    r"|^\w[\w.]{0,99}(?:Error|Exception): |^Traceback \(most recent"
    r"|^thread '.{1,200} panicked at|^panic: |^Exception in thread "
    r"|^\s{1,8}at \S{1,200} ?\(.{1,300}:\d+\)\r?$|^make(?:\[\d+\])?: \*\*\*|^npm (?:ERR!|error) "
    r"|^=+ .{1,200} in [\d.]+s|^Ran \d+ tests? in |^(?:# |ℹ )pass \d|^Tests?(?: run)?: +\d"
)
_RECORD = (
    rf"{_LEVEL}|\[[a-z]+\]|\d\]: |\.\w+[:(]\d|\d [VDIWEF] |\blevel="
    r"|^\s*(?:[✓✔√]|ok \d|\d* [|=] |(?:error|warning|note|help)[:\[])"
)
_SENTENCE = r"(?: [a-z']+,?){7} [a-z]"


def is_log(text: str, name: str = "") -> bool:
    """Takes the same short time for any length, and works on a single page of a file."""
    sample = _sample(text)
    lines = [line[:_WIDTH] for line in undecorated(sample).split("\n") if line.strip()]
    # A chat or a set of subtitles has a time on each line too, and a letter may quote a trace.
    prose = (line for line in lines if re.search(_SENTENCE, line) and not _is_record(line))
    if sum(map(len, prose)) >= _PROSE_SHARE * sum(map(len, lines)):
        return False
    if name.endswith(".log") or re.search(_TERMINAL, sample) or re.search(_ENDING, text[-_SAMPLE:]):
        return True
    return sum(bool(re.search(_LOG_LINE, line)) for line in lines) >= _LOG_SHARE * len(lines)


def _is_record(line: str) -> bool:
    """Programs write sentences too, but after a level, a process id or a place in a file."""
    return bool(re.search(_RECORD, line))


def _sample(text: str) -> str:
    if len(text) <= 3 * _SAMPLE:
        return text
    middle = len(text) // 2
    return "\n".join((text[:_SAMPLE], text[middle : middle + _SAMPLE], text[-_SAMPLE:]))
