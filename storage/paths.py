"""Virtual paths. They name rows in the store and never touch the disk."""

import re
import unicodedata
from urllib.parse import unquote

from . import limits
from .errors import BadPathError

OUTPUTS = "/outputs/"
INPUTS = "/inputs/"
TRANSCRIPTS = "/transcripts/"

_VERSION = re.compile(r"(.+)@(\d{1,9})")
_UNUSABLE = re.compile(r'[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff"]|/\.\.(?:/|$)')
_WILDCARD = re.compile(r"\*\*/|\*\*|\*|\?")
_WILDCARD_PATTERNS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}


def normalize(path: str) -> str:
    """The one spelling of a path, from any that a model sends: no leading slash, a URI, `./`."""
    path = path.strip()
    if path.startswith("ctxfs://"):
        path = unquote(path.removeprefix("ctxfs://"))
        if path.startswith("transcripts/") and not path.endswith(("/", ".md")):
            path += ".md"
        path = path.removeprefix("files/")
    steps = unicodedata.normalize("NFC", path).replace("\\", "/").split("/")
    path = "/" + "/".join(step for step in steps if step not in ("", "."))
    if len(path) > limits.PATH_CHARACTERS or _UNUSABLE.search(path):
        raise BadPathError(path)
    return path


def writable(path: str) -> str:
    """The normal spelling of a path that names exactly one file, and no version of it."""
    normal = normalize(path)
    if normal == "/" or path.endswith("/") or is_glob(normal) or _VERSION.fullmatch(normal):
        raise BadPathError(path)
    return normal


def split_version(path: str) -> tuple[str, int | None]:
    match = _VERSION.fullmatch(path)
    return (match[1], int(match[2])) if match else (path, None)


def is_glob(path: str) -> bool:
    return "*" in path or "?" in path


def fixed_start(scope: str) -> str:
    """What every path in a folder or glob starts with."""
    return _WILDCARD.split(scope)[0] if is_glob(scope) else scope.rstrip("/") + "/"


def glob_pattern(glob: str) -> str:
    """A regular expression for a glob. One without a folder, like `*.log`, matches at any depth."""
    if glob.count("/") == 1:
        glob = "/**" + glob
    wildcards = [_WILDCARD_PATTERNS[wildcard] for wildcard in _WILDCARD.findall(glob)]
    literals = map(re.escape, _WILDCARD.split(glob))
    return "".join(a + b for a, b in zip(literals, [*wildcards, ""], strict=True))


def slug(label: str, longest: int = 40) -> str:
    """Any label as one harmless step of a path."""
    words = re.sub(r"[^\w.-]+|\.{2,}", "-", unicodedata.normalize("NFC", label))
    return words[:longest].strip("-.")
