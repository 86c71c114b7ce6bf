"""Who a query asks about, where lines open with a speaker's name and a colon.

To the model a name outweighs what is said, so that all of one speaker's lines look alike.
"""

import re
from collections import Counter
from collections.abc import Iterable

_LABEL = re.compile(rb"^([A-Za-z][^:\n]{1,39}): ", re.MULTILINE)
_FEWEST_TURNS = 3


def named(query: str, pages: Iterable[bytes]) -> list[str]:
    turns = Counter[bytes](label for page in pages for label in _LABEL.findall(page))
    labels = (label.decode() for label, count in turns.items() if count >= _FEWEST_TURNS)
    return [label for label in labels if _mention(label).search(query)]


def without(query: str, names: Iterable[str]) -> str:
    for name in names:
        query = _mention(name).sub("", query)
    return query


def _mention(name: str) -> re.Pattern[str]:
    return re.compile(rf"\b{re.escape(name)}(?:['’]s)?(?!\w)", re.IGNORECASE)
