"""TOML, edited in place by tomlkit."""

import functools
import operator
import tomllib
from collections.abc import Iterable
from typing import Any

from ...results import is_object
from .edits import Edit


def parse(text: str) -> Any:
    return tomllib.loads(text)


def edited(text: str, edits: Iterable[Edit]) -> str:
    import tomlkit

    document: Any = tomlkit.parse(text)
    dotted = {key.key for key, _ in document.body if key and key.is_dotted()}
    for edit in edits:
        container = functools.reduce(operator.getitem, edit.container, document)
        if edit.kind == "remove":
            del container[edit.key]
        elif edit.kind == "insert" and isinstance(edit.key, int):
            container.insert(edit.key, edit.value)
        elif is_object(edit.value) and dotted & {*edit.container[:1]}:
            # Among dotted keys, a [header] would capture the keys below it.
            table: Any = tomlkit.inline_table()
            table.update(edit.value)
            container[edit.key] = table
        else:
            container[edit.key] = edit.value
    return document.as_string()
