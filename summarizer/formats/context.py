"""What reading a message needs to know of the messages before it."""

import dataclasses
from dataclasses import dataclass, field

from ..messages import Entry

# More than a model calls at once or a host repeats, and few enough to save after every turn.
_REMEMBERED = 200


@dataclass
class Context:
    """Plain JSON, so that reading a growing file can go on in another process."""

    tools: dict[str, str] = field(default_factory=dict[str, str])
    """The tool of each call that awaits its result."""
    written_calls: list[str] = field(default_factory=list[str])
    """The calls that the last assistant message wrote as text."""
    told: list[str] = field(default_factory=list[str])
    """What was read lately, for hosts that write one message several times."""
    from_host: bool = False
    answered: bool = False
    """The model has replied in this file, so a summary in it is of turns that were read."""
    restating: bool = False
    """The host has compacted, and is writing the turns that it kept a second time."""

    def link(self, entry: Entry) -> Entry:
        """Notes a call, or gives a result the name of its tool."""
        if entry.kind == "call":
            self.tools[entry.call_id] = entry.tool
            if len(self.tools) > _REMEMBERED:
                del self.tools[next(iter(self.tools))]
        elif entry.kind == "result" and (tool := self.tools.pop(entry.call_id, "")):
            return dataclasses.replace(entry, tool=tool)
        return entry

    def is_news(self, name: str) -> bool:
        if name in self.told:
            return False
        self.told = [*self.told[-_REMEMBERED:], name]
        return True
