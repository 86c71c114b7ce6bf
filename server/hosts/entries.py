"""Putting ctxfs's entries into a host's settings, and taking exactly those out again."""

import re
from collections.abc import Iterator
from typing import Any

from ...storage.errors import CtxfsError
from ..results import is_list, is_object
from . import wording
from .host import Json

# A list under one of these keys is one value. Any other list is shared with the person's entries.
_COMMAND_KEYS = ("command", "args")
_OUR_HOOK = re.compile(r"""\bctxfs(?:\.exe|\.server\.cli)?["']? hook [a-z-]+ --home """)


def added(settings: Json, additions: Json) -> Json:
    result = dict(settings)
    for key, ours in additions.items():
        theirs = settings.get(key)
        if theirs is None or not _is_shared(key, ours):
            result[key] = ours
        elif is_object(ours) and is_object(theirs):
            result[key] = added(theirs, ours)
        elif is_list(ours) and is_list(theirs):
            result[key] = _extended(theirs, ours)
        else:
            kind = "an object" if is_object(ours) else "a list"
            raise CtxfsError(wording.WRONG_TYPE.format(key=key, kind=kind))
    return result


def removed(settings: Json, additions: Json, original: Json) -> Json:
    """Undoes `added`. What was in the `original` settings, from before install, stays."""
    result = dict(settings)
    for key in additions.keys() & settings.keys():
        ours, now, before = additions[key], settings[key], original.get(key)
        if key == "ctxfs" or not _is_shared(key, ours):
            left = before
        elif is_object(ours) and is_object(now):
            left = removed(now, ours, before if is_object(before) else {})
        elif is_list(ours) and is_list(now):
            left = _reduced(now, ours, before if is_list(before) else [])
        else:
            continue
        if left or (left is not None and before is not None):
            result[key] = left
        elif key in original:
            result[key] = before
        else:
            del result[key]
    # A format version that install had to write is still needed by entries added since.
    if result != original and "version" in additions.keys() & settings.keys():
        result["version"] = settings["version"]
    return result


def hook_lines(value: object) -> Iterator[str]:
    """The commands of ctxfs's hooks, at any depth of the settings."""
    if is_object(value) and _is_our_hook(value):
        yield value["command"]
    elif is_object(value) or is_list(value):
        for inner in value.values() if is_object(value) else value:
            yield from hook_lines(inner)


def _is_shared(key: str, ours: object) -> bool:
    return is_object(ours) or (is_list(ours) and key not in _COMMAND_KEYS)


def _is_our_hook(item: object) -> bool:
    command = item.get("command") if is_object(item) else None
    return isinstance(command, str) and bool(_OUR_HOOK.search(command))


def _extended(theirs: list[Any], ours: list[Any]) -> list[Any]:
    """A hook that is there already is updated where it stands: Codex trusts hooks by position."""
    if line := next(hook_lines(ours), None):
        return _with_line(theirs, line) if any(hook_lines(theirs)) else theirs + ours
    return theirs + [item for item in ours if item not in theirs]


def _with_line(value: Any, line: str) -> Any:
    if _is_our_hook(value):
        return {**value, "command": line}
    if is_object(value):
        return {key: _with_line(inner, line) for key, inner in value.items()}
    return [_with_line(inner, line) for inner in value] if is_list(value) else value


def _reduced(items: list[Any], ours: list[Any], original: list[Any]) -> list[Any]:
    kept: list[Any] = []
    for item in items:
        if item in original or not (item in ours or any(hook_lines(item))):
            kept.append(item)
        elif is_object(item) and is_list(item.get("hooks")):
            others = [hook for hook in item["hooks"] if not _is_our_hook(hook)]
            kept += [{**item, "hooks": others}] if others else []
    return kept
