"""The lines by which a reader finds the way: definitions, headings and dates."""

import re

SOURCE_SUFFIXES = frozenset(
    "bash c cc cjs clj cpp cs cxx dart ex exs go groovy h hpp java jl js jsx kt kts lua m mjs php "  # noqa: SIM905
    "pl pm proto ps1 py pyi rb rs scala sh sql swift ts tsx vue zig zsh".split()
)
MARKDOWN_SUFFIXES = frozenset({"md", "markdown", "mdx", "docx", "pdf"})

_MODIFIERS = (
    r"(?:(?:export|default|declare|pub(?:\(\w+\))?|public|private|protected|internal|static|final"
    r"|abstract|sealed|open|data|case|partial|override|async|suspend|unsafe|local|typedef) ){0,5}"
)
_FUNCTION = r"(?:def|defp|defmacro|fn|func|fun|function\*?|sub) (?:\([^()]*\) )?[\w$.:?!-]++"
_TYPE = (
    r"(?:class|struct|enum|interface|trait|impl(?:<[^>]*>)?|module|defmodule|namespace|object"
    r"|protocol|extension|record|message|service) [\w.:]++"
)
_STATEMENTS = r"(?:if|else|elif|for|foreach|while|switch|catch|return|new|throw|await|case|with)\b"
_FORMS = (
    rf"{_FUNCTION}(?: ?[(<\[{{]| do$|$)",
    rf"{_TYPE}(?: ?[(<\[{{]|:$| ?: ?[A-Zp]| (?:extends|implements|for|do)\b|$)",
    r"type \w+(?:<[^>]*>)? (?:struct|interface|= ?\{)",
    # A function that is given a name: `const f = (a) => {`, `exports.f = function (`.
    r"(?:const |let |var )?[\w$.]++ ?[=:] ?(?:async )?"
    r"(?:function\b|(?:\([^()]*\)[^=]{0,60}|\w+ )=> ?[{(]$)",
    # C and its heirs, which have no keyword: `int main(void) {`, `render() {`, `Foo::bar(int a)`.
    rf"(?!{_STATEMENTS})(?:[\w:<>\[\],.*&?~]++ ){{0,6}}[\w$:*&~]++\([^;()]*+\)"
    r"(?:[\w\s:,.<>\[\]|?]{0,80})\{$",
    rf"(?!{_STATEMENTS})(?:[\w:<>\[\]*&?]++ ){{1,6}}[\w:*&~]++\("
    r"(?:(?:[\w:<>\[\]*&]++ )++[\w*&\[\]]++(?:, ?|\)$)|void\)$)[^;]*$",
    r"(?:describe|it|test)\(['\"`].*\{$",
    r"(?:CREATE|create) (?:OR REPLACE |or replace )?(?:TABLE|VIEW|FUNCTION|table|view|function) ",
)
DEFINITION = re.compile(rf"[ \t]*+{_MODIFIERS}(?:{'|'.join(_FORMS)})")
DEFINITION_WIDTH = 240  # a longer line is minified code or data

HEADING = re.compile(r"(#{1,6}) +\S")
FENCE = re.compile(r" {0,3}(`{3,}|~{3,})([^`]*)$")

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
DATE = re.compile(
    rf"\b(?:\d{{4}}[-/]\d\d?[-/]\d\d?(?!\d)|\d\d?[./]\d\d?[./]\d{{4}}|{_DAY}\.? {_MONTH},? \d{{4}}"
    rf"|{_MONTH} {_DAY},? \d{{4}})|\d{{4}}年\d\d?月\d\d?日",
    re.IGNORECASE,
)


def suffix(name: str) -> str:
    """Of a file name or path, in lower case, without the dot or a version's `@1`."""
    _, dot, ending = name.rpartition("/")[2].rpartition(".")
    return ending.partition("@")[0].lower() if dot else ""


def is_definition(line: str) -> bool:
    return len(line) <= DEFINITION_WIDTH and DEFINITION.match(line.rstrip()) is not None


def indent(line: str) -> int:
    return len(line) - len(line.lstrip(" \t"))
