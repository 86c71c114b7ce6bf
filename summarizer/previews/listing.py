"""A listing of files, from find, ls, tree, du or git: the folders and file types, with counts."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import takewhile

from ...storage.text import one_line, split_lines, undecorated
from ..surroundings.landmarks import suffix
from . import ends, room, sample, wording

_LONG = r"[-dlbcps][-rwxsStT]{9}\S? .*? (?:\d\d:\d\d(?::\d\d)?|\w{3} +\d\d? +\d{4}) (?P<long>.+)"
_TREE = r"(?P<branches>(?:[│| ][ \xa0]{3})*+)[├└|`][─-]{2} (?:\[[^\]]*\]  )?(?P<leaf>[^@]+|@[^@]+)"
_SIZE_OR_STATUS = r"(?:[\d.,]+[KMGT]?\t|[ MADRU?]{2} |[MAD]\t)?"
_IN_A_NAME = r"\w.@~+\[\]()\-"
_NAMES = rf"[{_IN_A_NAME}/\\]++"
# A name may have spaces only in a path that is plainly one.
_PATH = rf"(?:\.{{0,2}}/|[A-Z]:\\)(?:{_NAMES}| (?=\w))++|(?=[^/\\.]*+[/\\.]){_NAMES}"
_ENTRY = re.compile(rf"(?:{_LONG}|{_TREE}|{_SIZE_OR_STATUS}(?P<path>(?=[\W\d]*+\w)(?:{_PATH})):?)$")
_BARE_NAME = re.compile(rf"[{_IN_A_NAME}]+$")
_SHARE = 0.6  # folders and files such as `Makefile` are bare words, which prove nothing
_SHARE_WITH_BARE = 0.9
_FOLDERS, _TYPES, _DEEPEST = 20, 6, 6
_LONGEST, _PATH_WIDTH = 500, 100
_LIST_SHARE, _LINES_SHARE = 0.55, 0.3


def preview(text: str, name: str, budget: int) -> str | None:
    sampled = [line for line in sample.lines(text) if not line.startswith("total ")]
    if sample.share(_ENTRY, sampled) < _SHARE:
        return None
    if (
        sample.share(_ENTRY, [x for x in sampled if not _BARE_NAME.match(x)] or ["a/b"])
        < _SHARE_WITH_BARE
    ):
        return None
    lines = split_lines(undecorated(text))
    paths = list(_paths(lines))
    types = _types(paths)
    root, folders = _folders(paths)
    common = [(one_line(ending, _PATH_WIDTH), n) for ending, n in types.most_common(_TYPES)]
    title = wording.listing(len(paths), one_line(root, _PATH_WIDTH), common, len(types))
    rows = (wording.counted(one_line(f, _PATH_WIDTH), n) for f, n in folders.most_common())
    listed = room.listed(rows, len(folders), int(budget * _LIST_SHARE)) if len(folders) > 1 else ""
    return room.joined(
        title,
        listed,
        ends.of_lines(lines, min(int(budget * _LINES_SHARE), room.left(budget, title, listed))),
    )


def _paths(lines: Sequence[str]) -> Iterator[str]:
    folder = ""
    branch: list[str] = []
    for line in lines:
        if line.endswith(":") and (_BARE_NAME.match(line[:-1]) or _ENTRY.match(line[:_LONGEST])):
            folder = line[:-1].rstrip("/") + "/"
        elif not (entry := _ENTRY.match(line[:_LONGEST])):
            if _BARE_NAME.match(line):
                yield folder + line
        elif entry["leaf"]:
            branch[len(entry["branches"]) // 4 :] = [entry["leaf"].partition(" -> ")[0].rstrip("/")]
            yield "/".join(branch)
        elif (path := (entry["long"] or entry["path"]).partition(" -> ")[0]) not in (".", ".."):
            yield folder + path.replace("\\", "/")


def _types(paths: list[str]) -> Counter[str]:
    types: Counter[str] = Counter()
    for rest, count in Counter([path[path.rfind(".") :] for path in paths]).items():
        if (ending := suffix(rest))[:1].isalpha():
            types[f".{ending}"] += count
    return types


def _folders(paths: list[str]) -> tuple[str, Counter[str]]:
    """The folder that holds them all, and counts under it, deep enough to part the bulk."""
    parents = Counter([path[: path.rfind("/") + 1] for path in paths])
    # The listed folder is often an entry too, and its own parent is of no interest.
    folders = [f"{path}/" for path in paths] or [""]
    pairs = zip(min(folders).split("/")[:-1], max(folders).split("/")[:-1], strict=False)
    root = "".join(f"{name}/" for name, _ in takewhile(lambda pair: pair[0] == pair[1], pairs))
    best = _cut(parents, len(root), 1)
    for depth in range(2, _DEEPEST + 1):
        is_parted = max(best.values(), default=0) * 2 < len(paths)
        if not (deeper := _cut(parents, len(root), depth, _FOLDERS if is_parted else None)):
            break
        best = deeper
    return root, best


def _cut(parents: Counter[str], start: int, depth: int, most: int | None = None) -> Counter[str]:
    """The counts of the folders at that depth. Empty if there are more than `most`."""
    counts: Counter[str] = Counter()
    for parent, count in parents.items():
        counts["/".join(parent[start:].split("/", depth)[:-1] or ["."]) + "/"] += count
        if most and len(counts) > most:
            return Counter()
    return counts
