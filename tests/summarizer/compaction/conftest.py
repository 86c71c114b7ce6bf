"""One agent's run in each provider's format, with that provider's documented rules."""

import json

import pytest


class Chat:
    def user(self, text):
        return [{"role": "user", "content": text}]

    def answer(self, text):
        return [{"role": "assistant", "content": text}]

    def work(self, calls):
        """`calls` are (id, arguments, output), made at once."""
        made = [
            {"id": i, "type": "function", "function": {"name": "sh", "arguments": json.dumps(a)}}
            for i, a, _ in calls
        ]
        results = [{"role": "tool", "tool_call_id": i, "content": out} for i, _, out in calls]
        return [{"role": "assistant", "content": None, "tool_calls": made}, *results]

    def check(self, messages):
        awaited = []
        for message in messages:
            if message["role"] == "tool":
                awaited.remove(message["tool_call_id"])
                continue
            assert not awaited
            calls = message.get("tool_calls", [])
            assert all(isinstance(json.loads(c["function"]["arguments"]), dict) for c in calls)
            awaited = [call["id"] for call in calls]
        assert not awaited


class Responses(Chat):
    def work(self, calls):
        thought = {"type": "reasoning", "id": calls[0][0], "summary": [], "encrypted_content": "e"}
        made = [
            {"type": "function_call", "call_id": i, "name": "sh", "arguments": json.dumps(a)}
            for i, a, _ in calls
        ]
        results = [{"type": "function_call_output", "call_id": i, "output": o} for i, _, o in calls]
        return [thought, *made, *results]

    def check(self, messages):
        def ids(kind):
            return [item["call_id"] for item in messages if item.get("type") == kind]

        assert ids("function_call") == ids("function_call_output")
        for before, item in zip([{}, *messages], messages, strict=False):
            if item.get("type") == "function_call":
                assert before.get("type") in ("reasoning", "function_call")
                assert isinstance(json.loads(item["arguments"]), dict)


class Anthropic(Chat):
    def work(self, calls):
        thought = {"type": "thinking", "thinking": "Hm.", "signature": "signed"}
        made = [{"type": "tool_use", "id": i, "name": "sh", "input": a} for i, a, _ in calls]
        results = [
            {"type": "tool_result", "tool_use_id": i, "content": [{"type": "text", "text": out}]}
            for i, _, out in calls
        ]
        return [
            {"role": "assistant", "content": [thought, *made]},
            {"role": "user", "content": results},
        ]

    def check(self, messages):
        awaited = []
        assert messages[0]["role"] == "user"
        for message in messages:
            assert message["role"] in ("user", "assistant")
            assert message["content"]
            blocks = message["content"] if isinstance(message["content"], list) else []
            assert [b["tool_use_id"] for b in blocks if b["type"] == "tool_result"] == awaited
            awaited = [b["id"] for b in blocks if b["type"] == "tool_use"]
            if awaited:
                assert blocks[0] == {"type": "thinking", "thinking": "Hm.", "signature": "signed"}
        assert not awaited


class LangChain:
    def user(self, text):
        return [{"type": "human", "data": {"content": text}}]

    def answer(self, text):
        return [{"type": "ai", "data": {"content": text}}]

    def work(self, calls):
        blocks = [{"type": "tool_use", "id": i, "name": "sh", "input": a} for i, a, _ in calls]
        made = [{"id": i, "name": "sh", "args": a} for i, a, _ in calls]
        results = [{"type": "tool", "data": {"tool_call_id": i, "content": o}} for i, _, o in calls]
        return [{"type": "ai", "data": {"content": blocks, "tool_calls": made}}, *results]

    def check(self, messages):
        fields = [message["data"] for message in messages]
        calls = [call for each in fields for call in each.get("tool_calls", [])]
        blocks = [block for each in fields if "tool_calls" in each for block in each["content"]]
        assert [c["id"] for c in calls] == [
            f["tool_call_id"] for f in fields if "tool_call_id" in f
        ]
        assert [call["args"] for call in calls] == [block["input"] for block in blocks]


class Written(Chat):
    def work(self, calls):
        messages = []
        for _, arguments, output in calls:
            given = "".join(f"<parameter={k}>{v}</parameter>\n" for k, v in arguments.items())
            messages += self.answer(f"Next.\n<function=sh>\n{given}</function>")
            messages += self.user(f"OBSERVATION:\n{output}")
        return messages

    def check(self, messages):
        texts = [message["content"] for message in messages]
        for before, text in zip(["", *texts], texts, strict=False):
            assert text.startswith("OBSERVATION:") == before.endswith("</function>")


@pytest.fixture(params=[Chat, Responses, Anthropic, LangChain, Written])
def provider(request):
    return request.param()


@pytest.fixture
def chat():
    return Chat()


@pytest.fixture
def anthropic():
    return Anthropic()
