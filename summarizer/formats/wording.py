"""What a model or a person reads from the message readers."""

from ...storage import limits

_WORKS = (
    'Send a list such as messages=[{"role": "user", "content": "…"}] (OpenAI, Anthropic or '
    'LangChain), "User:" and "Assistant:" lines, or a coding agent\'s transcript as file=.'
)

NO_MESSAGES = f"No messages were found: it is empty, or neither JSON nor a dialogue. {_WORKS}"
TOO_DEEP = f"The messages are nested more than {limits.JSON_DEPTH} levels deep. Flatten them."

REWOUND = "The user rewound the conversation: some of the turns above were taken back."


def not_a_message(number: int, fields: str) -> str:
    cause = f"it has {fields}, but no known role with content" if fields else "it has no fields"
    return f"Message {number} is in no known format: {cause}. {_WORKS}"


def not_json(cause: object) -> str:
    return f"The messages are not valid JSON: {cause}. {_WORKS}"


def attachment(kind: str, digest: str) -> str:
    return f"[{kind} {digest}: stored, not shown]"


def before_edit(path: str) -> str:
    return f"{path} before the edit"
