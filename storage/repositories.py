"""What a git checkout says of its repository.

Read from its files: a hook and a server must agree even where only one of them can find git.
"""

import os
import re
from pathlib import Path

_REMOTE_SECTION = re.compile(r'(?mi)^[ \t]*\[remote "([^"\n]*)"\](.*(?:\n(?![ \t]*\[).*)*)')
_URL_SETTING = re.compile(r'(?mi)^[ \t]*url[ \t]*=[ \t]*"?([^\s"#;]+)')
_URL = re.compile(r"[\w+]+://(?:[^/]*@)?([^/@]+?)(?::(?:22|80|443))?/([^?]+)(?:\?.*)?")
# As in git@host:path. One letter before the colon is a Windows drive.
_SHORT_URL = re.compile(r"(?:[^/@]*@)?([^/:@]{2,}):(?!//)(.+)")
_THIS_MACHINE = re.compile(r"(?:localhost|127\.[\d.]+|\[::1\])(?::\d+)?")


def main_checkout(checkout: Path) -> Path:
    """A worktree's is that of its repository. Any other checkout is its own."""
    common = _shared_folder(checkout)
    return checkout if not common else common.parent if common.name == ".git" else common


def remote(checkout: Path) -> str | None:
    """`origin`, else the first remote, as host/path: the same for every protocol and user."""
    try:
        folder = _shared_folder(checkout) or _submodule_folder(checkout) or checkout / ".git"
        sections: dict[str, str] = dict(_REMOTE_SECTION.findall(_text(folder / "config")))
    except (OSError, ValueError):
        return None
    setting = _URL_SETTING.search(sections.get("origin") or next(iter(sections.values()), ""))
    url = setting[1].lower() if setting else ""
    parts = _URL.fullmatch(url) or _SHORT_URL.fullmatch(url)
    if not parts or _THIS_MACHINE.fullmatch(parts[1]):
        return None
    return f"{parts[1]}/{parts[2].strip('/').removesuffix('.git')}"


def _shared_folder(checkout: Path) -> Path | None:
    """The git folder that a worktree's `.git` file leads to through `commondir`."""
    try:
        private = _private_folder(checkout)
        common = (private / _text(private / "commondir")).resolve()
    except (OSError, ValueError):
        return None
    # An unpacked download can bring these two files along, and name any repository in them.
    return common if private.parent == common / "worktrees" else None


def _submodule_folder(checkout: Path) -> Path | None:
    private = _private_folder(checkout) if (checkout / ".git").is_file() else None
    return private if private and "modules" in private.parts else None


def _private_folder(checkout: Path) -> Path:
    return (checkout / _text(checkout / ".git").removeprefix("gitdir: ")).resolve()


def _text(file: Path) -> str:
    return os.fsdecode(file.read_bytes()).strip()
