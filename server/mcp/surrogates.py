"""JavaScript hosts send half an emoji when they cut a string, which the SDK's parser refuses."""

import re

_ESCAPE = re.compile(rb"\\(?:\\|u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|(u[dD][89a-fA-F]\w\w))")


def repaired(json: bytes) -> bytes:
    """With U+FFFD for each lone surrogate. Its length stays the same."""
    if b"\\ud" not in json and b"\\uD" not in json:
        return json
    return _ESCAPE.sub(lambda escape: b"\\ufffd" if escape[1] else escape[0], json)
