import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ctxfs.storage.errors import CtxfsError
from ctxfs.summarizer.formats import read_file, read_messages

ARGUMENTS = {"command": "make"}
CHAT = [
    {"role": "user", "content": "Build it"},
    {
        "role": "assistant",
        "content": None,
        "tool_calls": [{"id": "c", "function": {"name": "sh", "arguments": json.dumps(ARGUMENTS)}}],
    },
    {"role": "tool", "tool_call_id": "c", "content": "no rule\nExit code: 2"},
]
RESPONSES = [
    {"type": "message", "role": "user", "content": [{"type": "input_text", "text": "Build it"}]},
    {"type": "function_call", "call_id": "c", "name": "sh", "arguments": json.dumps(ARGUMENTS)},
    {"type": "function_call_output", "call_id": "c", "output": "no rule\nExit code: 2"},
]
USE = {"type": "tool_use", "id": "c", "name": "sh", "input": ARGUMENTS}
ANTHROPIC = [
    {"role": "user", "content": [{"type": "text", "text": "Build it"}]},
    {"role": "assistant", "content": [USE]},
    {
        "role": "user",
        "content": [
            {"type": "tool_result", "tool_use_id": "c", "content": "no rule", "is_error": True}
        ],
    },
]
LANGCHAIN = [
    {"type": "human", "content": "Build it"},
    {"type": "ai", "content": [USE], "tool_calls": [{"id": "c", "name": "sh", "args": ARGUMENTS}]},
    {"type": "tool", "tool_call_id": "c", "content": "no rule", "status": "error"},
]
WRITTEN = [
    "<function=sh>\n<parameter=command>make</parameter>\n</function>",
    "<function=sh>\n<parameter=command>\nmake\n</parameter>\n",
    '<invoke name="sh">\n<parameter name="command">make</parameter>\n</invoke>',
    '<tool_call>\n{"name": "sh", "arguments": {"command": "make"}}\n</tool_call>',
    'Action: sh\nAction Input: {"command": "make"}',
]


def entries(value):
    return [entry for message in read_messages(value) for entry in message.entries]


def said(value):
    return [(entry.kind, entry.text) for entry in entries(value)]


def dialogue(*texts):
    return [{"role": ("user", "assistant")[n % 2], "content": t} for n, t in enumerate(texts)]


@pytest.mark.parametrize(
    "messages",
    [
        CHAT,
        json.dumps(CHAT),
        {"messages": CHAT},
        "\ufeff" + "\r\n".join(map(json.dumps, CHAT)),
        RESPONSES,
        ANTHROPIC,
        LANGCHAIN,
        [{"type": message["type"], "data": message} for message in LANGCHAIN],
        [{"lc": 1, "type": "constructor", "id": [], "kwargs": message} for message in LANGCHAIN],
        *(dialogue("Build it", call, "OBSERVATION:\nno rule\nExit code: 2") for call in WRITTEN),
        dialogue("Build it", WRITTEN[0], "no rule\n[Command finished with exit code 2]"),
    ],
)
def test_every_format_gives_the_same_request_call_and_failure(messages):
    request, call, result = entries(messages)
    assert (request.kind, request.text) == ("user", "Build it")
    assert (call.kind, call.tool, call.arguments) == ("call", "sh", ARGUMENTS)
    assert (result.kind, result.tool, result.failed) == ("result", "sh", True)
    assert result.call_id == call.call_id
    assert result.text.startswith("no rule")


def test_plain_text_is_split_at_speakers_but_not_inside_code():
    text = "User: Why?\r\n```\nUser: x\n```\nuser: root\nAssistant: Because.\n\nReally."
    assert said(text) == [
        ("user", "Why?\n```\nUser: x\n```\nuser: root"),
        ("assistant", "Because.\n\nReally."),
    ]


def test_host_markup_is_set_apart_from_the_users_words():
    text = "<system-reminder>Never test.</system-reminder>\nWhat is <system-reminder> for?"
    assert said(dialogue(text)) == [
        ("host", "<system-reminder>Never test.</system-reminder>"),
        ("user", "What is <system-reminder> for?"),
    ]


@pytest.mark.parametrize(
    "before",
    [
        "It is slow.",
        f"Write it like this:\n```\n{WRITTEN[0]}\n```",
        "<function=finish>\n</function>",
    ],
)
def test_a_person_who_answers_is_not_taken_for_a_tool(before):
    assert said(dialogue("Hi", before, "Good, now cache it"))[-1] == ("user", "Good, now cache it")


def test_an_image_is_named_and_not_shown():
    image = {"type": "image", "source": {"type": "base64", "data": "QUJD" * 500}}
    [picture] = entries([{"role": "user", "content": [image]}])
    assert picture.attachments == 1
    assert picture.text.startswith("[image ")
    assert "QUJD" not in picture.text


@pytest.mark.parametrize(
    ("messages", "cause"),
    [
        ([], "No messages"),
        ("just some words", "No messages"),
        ('[{"role": "user", ', "not valid JSON"),
        ([CHAT[0], {"speaker": "me"}], "Message 2 is in no known format"),
        ([{"role": "user", "content": 5}], "Message 1"),
        ("[" * 300 + "]" * 300, "200 levels"),
        ("[" * 100_000, "200 levels|not valid JSON"),
    ],
)
def test_bad_messages_are_refused_with_the_cause(messages, cause):
    with pytest.raises(CtxfsError, match=cause):
        read_messages(messages)


FIELDS = """role type content text message payload parts info state toolCalls tool_calls function id
name input args arguments output result data kwargs uuid attachment toolUseResult $set messages
source metadata functionResponse response thoughts status summary displayContent"""
WORDS = """user assistant system tool ai human gemini text tool_use tool_result reasoning image
error response_item function_call function_call_output completed queued_command"""
NEARLY_MESSAGES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.text()
    | st.sampled_from(WORDS.split() + WRITTEN),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(FIELDS.split()), inner),
    max_leaves=12,
)
HOSTS = [
    {"type": "user", "uuid": "u", "message": ANTHROPIC[2], "toolUseResult": {"answers": {}}},
    {"type": "response_item", "payload": RESPONSES[2]},
    {"type": "gemini", "id": "g", "content": [{"text": "a"}], "toolCalls": [{"result": [{}]}]},
    {"info": {"role": "assistant"}, "parts": [{"type": "tool", "state": {"status": "error"}}]},
]


@st.composite
def damaged(draw, value):
    """The value, with one part of it replaced by anything."""
    if not (isinstance(value, dict | list) and value and draw(st.integers(0, 3))):
        return draw(NEARLY_MESSAGES)
    copy = value.copy()
    key = draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
    copy[key] = draw(damaged(value[key]))
    return copy


@given(st.sampled_from([CHAT, RESPONSES, ANTHROPIC, LANGCHAIN, HOSTS]).flatmap(damaged))
def test_damaged_messages_are_read_or_refused_but_never_crash(value):
    text = json.dumps(value)
    for attempt in (text, text[:-2], text[1:-1].replace("}, {", "}\n{")):
        try:
            messages = read_file(attempt)
        except CtxfsError:
            continue
        assert all(
            isinstance(e.text + e.tool + e.call_id, str) for m in messages for e in m.entries
        )
