"""JSON writers often spell `ü` as `\\u00fc`. A search for the letter must find that too."""

import json
import re

# Only what is outside ASCII, so that no line break appears. A pair stands for one character.
_ESCAPE = r"\\u(?!00[0-7])[0-9a-fA-F]{4}"
# `re` skips ahead to a pattern's opening literal, but not if that is inside a repeat.
_ESCAPES = re.compile(rf"{_ESCAPE}(?:{_ESCAPE})*")


def unescaped(text: str) -> str:
    # Looking for one character is many times faster than looking for two.
    return _ESCAPES.sub(_characters, text) if "\\" in text else text


def _characters(escapes: re.Match[str]) -> str:
    return json.loads(f'"{escapes[0]}"').encode(errors="replace").decode()


def place_in(text: str, offset: int) -> int:
    """Where the character at `offset` of the unescaped text is in the text itself."""
    for escapes in _ESCAPES.finditer(text):
        if escapes.start() >= offset:
            break
        offset += len(escapes[0]) - len(_characters(escapes))
    return offset
