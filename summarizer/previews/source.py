"""Source code: its classes and functions."""

import re

from ..loglines.recognition import is_log
from ..surroundings import landmarks
from . import excerpt, outline, sample, wording

_CODE_LINE = re.compile(
    r"""
      \s*+(?: (?:import|from|package|use|using|require|def|class|return|if|elif|else|for|while|try
                |except|end|func|fn|let|const|var|raise|assert|with)\b(?!(?:\ [a-z]+){4})
            | //|/\*|(?<=\s)\*(?:[ /]|$)|\#\ ?(?:include|define|if|endif)|@\w|\"\"\"|[)\]}]
            | [\w.$\[\]]++(?:\ [-+|:]?=\ |=\S+,$|\() )
    | .*[;{(\[]$
    """,
    re.VERBOSE,
)
_MARKDOWN = re.compile(r"```|#{2,4} \w.*[^#]$")
_CODE_SHARE = 0.35  # the rest may be comments, documentation and data
_ROOMY_ENTRY_TOKENS = 22  # with less for each definition, parameters give way to more names
_NAMED_IN_BRACKETS = ("class ", "describe(", "it(", "test(")
_PARAMETERS = re.compile(r"(?<=[\w>\]])\(")
# A C header has nothing but declarations. They enclose nothing, so a search never shows them.
_PROTOTYPE = re.compile(r"(?!return|typedef)(?:\w++[ *]++){1,6}\w++ ?(?:\w+ ?)?\(.{0,200}[;,]$")


def preview(text: str, name: str, budget: int) -> str | None:
    if not _is_source(text, landmarks.suffix(name)):
        return None
    lines = outline.lines_of(text)
    named = {line for line in set(lines) if landmarks.is_definition(line) or _PROTOTYPE.match(line)}
    found = [(number, line) for number, line in enumerate(lines, 1) if line in named]
    if len(found) * _ROOMY_ENTRY_TOKENS > budget:
        found = [(number, _without_parameters(line)) for number, line in found]
    entries = [outline.entry(number, landmarks.indent(line), line) for number, line in found]
    return outline.render(wording.source, entries, lines, budget) if entries else None


def _is_source(text: str, suffix: str) -> bool:
    if suffix in landmarks.SOURCE_SUFFIXES or suffix in landmarks.MARKDOWN_SUFFIXES:
        return suffix in landmarks.SOURCE_SUFFIXES
    sampled = outline.sampled(text)
    if sample.share(_CODE_LINE, sampled) < _CODE_SHARE:
        return False
    return not any(map(_MARKDOWN.match, sampled)) and not is_log(text)


def _without_parameters(line: str) -> str:
    parameters = _PARAMETERS.search(line)
    if not parameters or line.lstrip().startswith(_NAMED_IN_BRACKETS):
        return line
    return line[: parameters.start()] + excerpt.GAP
