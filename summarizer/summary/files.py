"""The file trail: what was changed, why and where, and what was read and searched for."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from ...storage.text import one_line
from . import wording
from .changes import Change
from .layout import Item
from .lookups import sought, viewed
from .purposes import Agenda
from .source import Subjects, identifiers, is_code, roles, uncommented
from .steps import Step, code

_PATH_CHARACTERS = 160
_ROOT_SHARE = 0.75  # of the files; a scratch file elsewhere does not move the root
_DETAILED_FILES = 10  # the newest; older files are named only
_DETAILED_STEPS = 6  # changes or reads of one file
_REACH = 20_000  # characters of a file or its edits that are looked through
_SEARCHES = 5
_HITS = 6  # files named for one search

_FILE_NAME = re.compile(r"(?<![\w.-])[\w.-]{1,60}\.[a-z]{1,5}(?=:|\r?$)", re.MULTILINE)


@dataclass(frozen=True)
class Trail:
    root: str
    """The folder that the paths are told from, if they share one."""
    changed: list[Item]
    read: list[Item]


def trail(
    steps: Sequence[Step], changes: Sequence[Change], subjects: Subjects, agenda: Agenda
) -> Trail:
    reads = [(path, step) for step in steps if (path := viewed(step))]
    root = _root([change.path for change in changes] + [path for path, _ in reads])
    histories: dict[str, list[Change]] = {}
    for change in reversed(changes):
        histories.setdefault(_relative(change.path, root), []).append(change)
    readings: dict[str, list[Step]] = {}
    for path, step in reversed(reads):
        readings.setdefault(_relative(path, root), []).append(step)
    changed = [
        Item(f"{path}: {_outcome(history)}", history[0].line, path)
        for path, history in histories.items()
    ]
    read = [Item(path, each[0].call.line, path) for path, each in readings.items()]
    edits = (list(_edits(histories[str(row.row)], subjects, agenda)) for row in changed)
    contents = (list(_contents(readings[str(row.row)], subjects)) for row in read)
    return Trail(
        one_line(root, _PATH_CHARACTERS),
        changed + _in_rounds(changed, edits, "; "),
        read[:_DETAILED_FILES]
        + _searches(steps)
        + _in_rounds(read, contents, " ")
        + read[_DETAILED_FILES:],
    )


def _in_rounds(rows: Sequence[Item], details: Iterable[Sequence[str]], joint: str) -> list[Item]:
    """The first detail of every row before the second of any."""
    ranked = [
        (rank, Item(text, row.line, row.row, joint="; " if rank else joint))
        for row, texts in zip(rows[:_DETAILED_FILES], details, strict=False)
        for rank, text in enumerate(texts)
    ]
    return [item for _, item in sorted(ranked, key=lambda pair: pair[0])]


def _root(paths: Iterable[str]) -> str:
    """The deepest folder that holds most of them."""
    folders = [posixpath.dirname(p.replace("\\", "/")[:_PATH_CHARACTERS]) for p in set(paths)]
    absolute = [folder for folder in folders if folder.startswith("/") or folder[1:2] == ":"]
    holding = Counter(
        "/".join(parts[:depth])
        for parts in (folder.split("/") for folder in absolute)
        for depth in range(2, len(parts) + 1)
    )
    most = [folder for folder, count in holding.items() if count > len(absolute) * _ROOT_SHARE]
    return max(most, key=len, default="").rstrip("/")


def _relative(path: str, root: str) -> str:
    path = path.replace("\\", "/").removeprefix("./")
    path = path.removeprefix(f"{root}/") if root else path
    is_long = len(path) > _PATH_CHARACTERS
    return wording.CUT + path[-_PATH_CHARACTERS:] if is_long else path


def _outcome(history: Sequence[Change]) -> str:
    """`history` starts with the newest."""
    made = [change.action for change in reversed(history) if change.is_made]
    if not made:
        return wording.UNCHANGED[history[0].action]
    actions = dict.fromkeys([made[0], made[-1], history[0].action])
    return ", ".join(wording.ACTIONS[action] for action in actions)


def _edits(history: Sequence[Change], subjects: Subjects, agenda: Agenda) -> Iterator[str]:
    made = [change for change in history if change.is_made][:_DETAILED_STEPS]
    if not made or made[0].action == "deleted":
        return
    if purpose := next(filter(None, (agenda.purpose(change.step) for change in made)), ""):
        yield wording.PURPOSE.format(text=purpose)
    if not is_code(made[0].path):
        return
    old = uncommented("\n".join(change.old for change in made)[:_REACH])
    new = uncommented("\n".join(change.new for change in made)[:_REACH])
    before, after = identifiers(old), identifiers(new)
    yield from _told(wording.DROPPED, {n: before[n] for n in before if n not in after}, subjects)
    for role, names in roles(new, known=before).items():
        yield from _told(wording.ROLES[role], names, subjects)
    yield from _told(wording.AROUND, before & after, subjects)


def _contents(reads: Sequence[Step], subjects: Subjects) -> Iterator[str]:
    if is_code(path := viewed(reads[0])):
        text = "\n".join(step.output[:_REACH] for step in reads[:_DETAILED_STEPS])[:_REACH]
        for role, names in roles(uncommented(text.replace(path, ""))).items():
            yield from _told(wording.ROLES[role], names, subjects)


def _told(template: str, names: Mapping[str, int], subjects: Subjects) -> Iterator[str]:
    if names:
        yield template.format(names=", ".join(subjects.foremost(names)))


def _searches(steps: Sequence[Step]) -> list[Item]:
    searches = {pattern: step for step in steps if (pattern := sought(step))}
    found: list[Item] = []
    for pattern, step in reversed(list(searches.items())[-_SEARCHES:]):
        if hits := list(dict.fromkeys(_FILE_NAME.findall(step.output[:_REACH]))):
            named = hits[:_HITS] + ([wording.CUT] if hits[_HITS:] else [])
            text = wording.SEARCHED.format(pattern=code(pattern), files=", ".join(named))
            found.append(Item(text, step.call.line))
    return found
