"""What a call looked at, by a tool or by the shell: the file that it read, or what it sought."""

import re

from .steps import Step

_READING = re.compile(r"read|view|open")
_SEARCHING = re.compile(r"grep|search_?file|glob|find_?file")
_LONGEST_COMMAND = 300  # characters; a longer one does more than look
_SHELL_READ = re.compile(r"(?:cat|head|tail|nl|sed -n) (?:[^|<>;&]* )?([\w./-]+)(?: \|[^<>;&]*)?")
_SHELL_SEARCH = re.compile(r"""(?:grep|rg) (?:-\S+ (?:\d+ )?)*(?:"([^"]+)"|'([^']+)'|(\w\S*))""")


def viewed(step: Step) -> str:
    """The path of the file that the call showed, if it showed one."""
    if step.failed or not step.output:
        return ""
    if step.command:
        shell = _SHELL_READ.fullmatch(step.command[:_LONGEST_COMMAND])
        path = shell[1] if shell else ""
    else:
        path = step.path if _READING.search((step.argument("command") or step.tool).lower()) else ""
    # Folders are viewed too, and may have a version at the end of their name.
    return path if "." in path and path.rpartition(".")[2].isalpha() else ""


def sought(step: Step) -> str:
    """The pattern that the call searched files for, if it did."""
    if step.failed or not step.output:
        return ""
    if shell := _SHELL_SEARCH.match(step.command[:_LONGEST_COMMAND]):
        return shell[1] or shell[2] or shell[3]
    return step.argument("pattern", "query") if _SEARCHING.search(step.tool.lower()) else ""
