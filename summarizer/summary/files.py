"""The file trail: what was changed, why and where, and what was read and searched for."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from ...storage.text import one_line
from ..messages import Cited
from ..surroundings import landmarks
from . import source, wording
from .changes import Change
from .layout import Item
from .steps import Step, code
from .tasks import Agenda

_PATH_CHARACTERS = 160
_ROOT_SHARE = 0.75  # of the files; a scratch file elsewhere does not move the root
_DETAILED_FILES = 10  # the newest; older files are named only
_DETAILED_STEPS = 6  # changes or reads of one file
_NAMES = 4  # in one statement; more would be a list, not an account
_PLACES = 8  # definitions located in one file
_SMALL_EDIT = 3  # lines; of a larger edit, one line would give a false picture
_QUOTE = 160  # characters of an edit
_QUOTED_EDITS, _LONG_QUOTE = 6, 700  # with room to spare
_SEARCHES = 5
_REACH = 6000  # characters of a message or of a search's output
_RECENT = 30  # messages and calls; these show what the work is about

_HIT = re.compile(r"^(?:[\w./\\~-]*[/\\])?([\w.-]+\.[a-z]{1,5})(?=:|\r?$)", re.MULTILINE)
_FILE_NAME = re.compile(r"\w\.[a-z]{1,5}\b")
# Only the form of a name tells it from a word of the sentence around it.
_CODE_NAME = re.compile(r"\b(?:\w+(?=[`(])|(?=\w*?(?:_|[a-z][A-Z]))\w+)")


def trail(
    entries: Sequence[Cited], steps: Sequence[Step], changes: Sequence[Change], agenda: Agenda
) -> tuple[str, list[Item], list[Item]]:
    """The folder that the paths are told from, if any, what was changed, and what was read."""
    reads = [(path, step) for step in steps if (path := step.viewed)]
    root = _root([change.path for change in changes] + [path for path, _ in reads])
    histories: dict[str, list[Change]] = {}
    for change in reversed(changes):
        histories.setdefault(_relative(change.path, root), []).append(change)
    readings: dict[str, list[Step]] = {}
    for path, step in reversed(reads):
        readings.setdefault(_relative(path, root), []).append(step)
    changed = [
        Item(f"{path}: {_outcome(history)}", history[0].step.call.line, path)
        for path, history in histories.items()
    ]
    read = [Item(path, each[0].call.line, path) for path, each in readings.items()]
    subjects = _subjects(entries, steps) if reads else set[str]()
    edits = (_edits(histories[path], readings.get(path, []), agenda) for path in histories)
    places = (_places(each, subjects) for each in readings.values())
    newest, older = read[:_DETAILED_FILES], read[_DETAILED_FILES:]
    looked = newest + _searches(steps) + _in_rounds(read, places, ": ") + older
    return one_line(root, _PATH_CHARACTERS), changed + _in_rounds(changed, edits, "; "), looked


def latest_code(changes: Sequence[Change]) -> list[Item]:
    """What the newest edits wrote, for whoever must carry on in the middle of them."""
    items: list[Item] = []
    for change in [c for c in reversed(changes) if c.is_made and _is_source(c.path)][
        :_QUOTED_EDITS
    ]:
        gone, come = source.difference(change.old, change.new)
        if max(len(gone), len(come)) > _SMALL_EDIT and come:
            quoted = code(" ⏎ ".join(line.text for line in come), _LONG_QUOTE)
            items.append(
                Item(wording.PUT_IN.format(name=change.name, new=quoted), change.step.call.line)
            )
    return items


def _in_rounds(rows: Sequence[Item], details: Iterable[Iterable[str]], joint: str) -> list[Item]:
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


def _edits(history: Sequence[Change], reads: Sequence[Step], agenda: Agenda) -> Iterator[str]:
    made = [change for change in history if change.is_made][:_DETAILED_STEPS]
    if not made or made[0].action == "deleted":
        return
    purpose = next(filter(None, (agenda.purpose(change.step) for change in made)), "")
    # A task that names another file was still open, but is not what this edit was for.
    if purpose and (made[0].name in purpose or not _FILE_NAME.search(purpose)):
        yield wording.PURPOSE.format(text=purpose)
    if not _is_source(made[0].path):
        return
    file = _seen([*reads[:_DETAILED_STEPS], made[0].step])
    fates: dict[str, str] = {}
    for change in reversed(made):
        for name, fate in source.fates(change.old, change.new, file).items():
            told = "wrote" if change.action == "written" else fate  # it may have been there before
            fates[name] = fates.get(name, told) if told == "changed" else told
    for fate, template in wording.FATES.items():
        if names := [name for name in fates if fates[name] == fate]:
            yield template.format(_few(names))
    gone, come = source.difference(made[0].old, made[0].new)
    if come and max(len(gone), len(come)) <= _SMALL_EDIT and made[0].action == "edited":
        old, new = (code(" ⏎ ".join(x.text for x in lines), _QUOTE) for lines in (gone, come))
        yield (wording.BECAME if gone else wording.INSERTED).format(old=old, new=new)


def _is_source(path: str) -> bool:
    return landmarks.suffix(path) in landmarks.SOURCE_SUFFIXES | {"html"}


def _seen(steps: Sequence[Step]) -> list[source.Line]:
    return [line for step in steps for line in source.statements(step.output)]


def _subjects(entries: Sequence[Cited], steps: Sequence[Step]) -> set[str]:
    """The names in code that were lately spoken of or searched for."""
    said = [c.entry.text[:_REACH] for c in entries if c.entry.kind in ("user", "assistant")]
    sought = [step.sought for step in steps[-_RECENT:]]
    return set(_CODE_NAME.findall(" ".join(said[:1] + said[-_RECENT:] + sought)))


def _places(reads: Sequence[Step], subjects: set[str]) -> Iterator[str]:
    """Where its definitions are, first those that were spoken of or sought."""
    lines = _seen(reads[:_DETAILED_STEPS]) if _is_source(reads[0].viewed) else []
    places = {x.owner: x.number for x in lines if x.defines}
    for name, number in sorted(places.items(), key=lambda p: p[0] not in subjects)[:_PLACES]:
        yield (wording.AT_LINE if number else wording.HOLDS).format(name, number)


def _searches(steps: Sequence[Step]) -> list[Item]:
    searches = {step.sought: step for step in steps if not step.failed and step.sought}
    found: list[Item] = []
    for pattern, step in reversed(list(searches.items())[-_SEARCHES:]):
        if hits := list(dict.fromkeys(_HIT.findall(step.output, 0, _REACH))):
            text = wording.SEARCHED.format(pattern=code(pattern), files=_few(hits))
            found.append(Item(text, step.call.line))
    return found


def _few(names: Sequence[str]) -> str:
    more = wording.MORE.format(count=len(names) - _NAMES) if names[_NAMES:] else ""
    return ", ".join(names[:_NAMES]) + more
