"""A conversation as text, in which `User:` or `Assistant:` opens each turn."""

import re

from .values import Record

_SPEAKER = re.compile(
    r"^(?:\*\*)?(user|human|assistant|ai|system)(?::\*\*|\*\*:|:) ?", re.IGNORECASE | re.MULTILINE
)


def records(text: str) -> list[Record]:
    """Chat messages, or none if no line names a speaker."""
    turns: list[tuple[str, int, int]] = []
    fences = at = 0
    last_fence = text.rfind("```")
    for speaker in _SPEAKER.finditer(text):
        fences += text.count("```", at, speaker.start())
        at = speaker.end()
        # A code block may quote a conversation, and YAML has `user:` keys.
        quoted = fences % 2 and at <= last_fence
        if not quoted and (not turns or speaker[1].islower() == turns[0][0].islower()):
            turns.append((speaker[1], speaker.start(), at))
    if not turns:
        return []
    ends = [start for _, start, _ in turns[1:]] + [len(text)]
    said = [("system", preface)] if (preface := text[: turns[0][1]]).strip() else []
    said += [(who.lower(), text[at:end]) for (who, _, at), end in zip(turns, ends, strict=True)]
    roles = {"human": "user", "ai": "assistant"}
    return [
        {"role": roles.get(who, who), "content": words.strip().replace("\r\n", "\n")}
        for who, words in said
    ]
