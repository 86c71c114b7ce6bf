"""The file trail: what was changed and what was read, with the code that it concerned."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from ...storage.text import one_line
from ..messages import Cited
from . import wording
from .changes import Change
from .layout import Item
from .steps import Step, code

_PATH_CHARACTERS = 160
_DETAILED_FILES = 12  # the newest; older files are named only
_DETAILED_CHANGES = 6  # of one file
_REACH = 12_000  # characters of a file or an edit that are looked through
_MENTION_REACH = 60_000  # characters of the latest talk that show which names matter
_NAMES = 6  # after one verb; more would be a list, not an account
_SEARCHES = 6

_IDENTIFIER = re.compile(r"\b(?:[A-Za-z][a-z\d]+[A-Z]|_?[A-Za-z][A-Za-z\d]*_)\w{1,50}\b")
_DEFINITION = re.compile(
    r"\b(?:def|class|function|func|fn|interface|struct|enum|trait) (?!__)([A-Za-z_]\w{3,50}) ?[(:{<]"
    r"|\.(\w{4,50}) = (?:async )?function\b"
)
_READING = re.compile(r"read|view|open")
_CODE_SUFFIX = re.compile(r"\.(?!(?:md|txt|rst|csv|log|lock)$)\w+$")


@dataclass(frozen=True)
class Trail:
    root: str
    """The folder that the paths are told from, if they share one."""
    changed: list[Item]
    details: list[Item]
    """More for the rows of `changed`."""
    read: list[Item]


def trail(entries: Sequence[Cited], steps: Sequence[Step], changes: Sequence[Change]) -> Trail:
    reads = [step for step in steps if _is_read(step)]
    root = _root([change.path for change in changes] + [step.path for step in reads])
    histories: dict[str, list[Change]] = {}
    for change in reversed(changes):
        histories.setdefault(_relative(change.path, root), []).append(change)
    outputs: dict[str, list[Step]] = {}
    for step in reversed(reads):
        outputs.setdefault(_relative(step.path, root), []).append(step)
    mentions = _mentions(entries) if histories or outputs else Counter[str]()
    changed = [
        Item(f"{path}: {_outcome(history)}", history[0].line, path)
        for path, history in histories.items()
    ]
    details = [
        Item(text, history[0].line, path)
        for path, history in list(histories.items())[:_DETAILED_FILES]
        for text in _edits(history, mentions)
    ]
    return Trail(root, changed, details, [*_searches(steps), *_readings(outputs, mentions)])


def _is_read(step: Step) -> bool:
    verb = step.argument("command") or step.tool
    return bool(step.output and not step.failed and _READING.search(verb.lower())) and (
        "." in step.path[-6:]
    )


def _root(paths: Iterable[str]) -> str:
    """The deepest folder that holds most of them."""
    folders = [posixpath.dirname(p.replace("\\", "/")[:_PATH_CHARACTERS]) for p in set(paths)]
    absolute = [folder for folder in folders if folder.startswith("/") or folder[1:2] == ":"]
    holding = Counter(
        "/".join(parts[:depth])
        for parts in (folder.split("/") for folder in absolute)
        for depth in range(2, len(parts) + 1)
    )
    most = [folder for folder, count in holding.items() if count * 4 > len(absolute) * 3]
    return max(most, key=len, default="").rstrip("/")


def _relative(path: str, root: str) -> str:
    path = path.replace("\\", "/").removeprefix("./")
    path = path.removeprefix(f"{root}/") if root else path
    return one_line(path[-_PATH_CHARACTERS:], _PATH_CHARACTERS)


def _outcome(history: Sequence[Change]) -> str:
    """`history` starts with the newest."""
    made = [change.action for change in reversed(history) if change.is_made]
    told = [wording.ACTIONS[action] for action in dict.fromkeys(made[:1] + made[-1:])]
    if not history[0].is_made:
        told.append(
            wording.ACTIONS[history[0].action] if made else wording.UNCHANGED[history[0].action]
        )
    return ", ".join(told)


def _mentions(entries: Sequence[Cited]) -> Counter[str]:
    """How often each identifier comes up in the latest talk and calls."""
    counted: Counter[str] = Counter()
    left = _MENTION_REACH
    for cited in reversed(entries):
        entry = cited.entry
        if entry.kind in ("user", "assistant", "thinking", "call"):
            text = f"{entry.text} {' '.join(map(str, entry.arguments.values()))}"[:_REACH]
            counted.update(set(_IDENTIFIER.findall(text)))
            if (left := left - len(text)) < 0:
                break
    return counted


def _edits(history: Sequence[Change], mentions: Mapping[str, int]) -> Iterator[str]:
    made = [change for change in history if change.is_made][:_DETAILED_CHANGES]
    if not made or made[0].action == "deleted":
        return
    old = "\n".join(change.old for change in made)[:_REACH]
    new = "\n".join(change.new for change in made)[:_REACH]
    before, after = Counter(_IDENTIFIER.findall(old)), Counter(_IDENTIFIER.findall(new))
    defined = Counter({name: after[name] for name in _defined(new) if name not in old})
    is_code = _CODE_SUFFIX.search(made[0].path)
    for template, names in (
        (wording.DEFINES, defined),
        (wording.USES if is_code else wording.MENTIONS, _less(after, before, defined)),
        (wording.AROUND, before & after),
        (wording.DROPPED, _less(before, after)),
    ):
        if names:
            yield template.format(names=_foremost(names, mentions))


def _searches(steps: Sequence[Step]) -> list[Item]:
    sought = {
        step.argument("pattern", "query"): step.call.line
        for step in steps
        if "grep" in step.tool.lower() or "search" in step.tool.lower()
    }
    latest = [(pattern, line) for pattern, line in sought.items() if pattern][-_SEARCHES:]
    return [
        Item(
            code(pattern) if n else wording.SEARCHED.format(pattern=code(pattern)),
            latest[0][1],
            "?",
            joint=", ",
        )
        for n, (pattern, _) in enumerate(latest)
    ]


def _readings(outputs: Mapping[str, Sequence[Step]], mentions: Mapping[str, int]) -> list[Item]:
    named = [Item(path, reads[0].call.line, path) for path, reads in outputs.items()]
    details: list[Item] = []
    for path, reads in list(outputs.items())[:_DETAILED_FILES]:
        text = "\n".join(step.output[:_REACH] for step in reads[:_DETAILED_CHANGES])[:_REACH]
        counts = Counter(_IDENTIFIER.findall(text))
        defined = Counter({name: counts[name] for name in _defined(text)})
        template = wording.USES if _CODE_SUFFIX.search(path) else wording.MENTIONS
        for told, names in ((wording.DEFINES, defined), (template, _less(counts, defined))):
            if names:
                text = told.format(names=_foremost(names, mentions))
                details.append(Item(text, reads[0].call.line, path))
    return [*named[:_DETAILED_FILES], *details, *named[_DETAILED_FILES:]]


def _defined(source: str) -> list[str]:
    return [keyword or assigned for keyword, assigned in _DEFINITION.findall(source)]


def _less(names: Counter[str], *others: Counter[str]) -> Counter[str]:
    return Counter({name: n for name, n in names.items() if not any(name in o for o in others)})


def _foremost(names: Counter[str], mentions: Mapping[str, int]) -> str:
    ranked = sorted(names, key=lambda name: (-mentions.get(name, 0), -names[name]))
    return ", ".join(ranked[:_NAMES])
