"""The four model APIs that the agent CLIs speak, reduced to what a scripted model needs."""

import json
import secrets
from typing import ClassVar

INPUT_TOKENS, OUTPUT_TOKENS = 100, 20


def fresh(prefix):
    return f"{prefix}_{secrets.token_hex(6)}"


def typed(kind, **fields):
    return f"event: {kind}\ndata: {json.dumps({'type': kind, **fields})}\n\n"


def data(body):
    return f"data: {json.dumps(body)}\n\n"


def plain(content):
    if isinstance(content, list):
        return "\n".join(map(plain, content))
    if isinstance(content, dict):
        return plain(content.get("text") or content.get("content") or content.get("output") or "")
    return content or ""


# Each API has `tools(body)`, the names offered; `items(body)`, the conversation as (role, text) pairs; and
# `stream(reply, tool)`, which yields SSE text, and None at the place where a stream may pause or be cut.


class Messages:
    @staticmethod
    def tools(body):
        return [tool["name"] for tool in body.get("tools", ())]

    @staticmethod
    def items(body):
        yield "system", plain(body.get("system"))
        for message in body["messages"]:
            content = message["content"]
            for block in content if isinstance(content, list) else [{"text": content}]:
                yield "tool" if block.get("type") == "tool_result" else message["role"], plain(block)

    @staticmethod
    def stream(reply, tool):
        usage = {"input_tokens": INPUT_TOKENS, "output_tokens": 1}
        message = {"id": fresh("msg"), "type": "message", "role": "assistant", "model": "scripted"}
        yield typed("message_start", message={**message, "content": [], "usage": usage})
        blocks = []
        if reply.thinking:
            deltas = [
                {"type": "thinking_delta", "thinking": reply.thinking},
                {"type": "signature_delta", "signature": "c2ln"},
            ]
            blocks.append(({"type": "thinking", "thinking": "", "signature": ""}, deltas))
        if reply.text:
            deltas = [{"type": "text_delta", "text": piece} for piece in reply.pieces]
            blocks.append(({"type": "text", "text": ""}, deltas))
        if tool:
            deltas = [{"type": "input_json_delta", "partial_json": json.dumps(reply.arguments)}]
            blocks.append(({"type": "tool_use", "id": fresh("toolu"), "name": tool, "input": {}}, deltas))
        for index, (block, deltas) in enumerate(blocks):
            yield typed("content_block_start", index=index, content_block=block)
            yield from (typed("content_block_delta", index=index, delta=delta) for delta in deltas)
            if block["type"] == "text":
                yield None
            yield typed("content_block_stop", index=index)
        stop = {"stop_reason": "tool_use" if tool else "end_turn", "stop_sequence": None}
        yield typed("message_delta", delta=stop, usage={"output_tokens": OUTPUT_TOKENS})
        yield typed("message_stop")


class Responses:
    @staticmethod
    def tools(body):
        added = [item["tools"] for item in body["input"] if item.get("type") == "additional_tools"]
        names = []
        for tool in (tool for group in [body.get("tools", ()), *added] for tool in group):
            prefix = "" if tool.get("name") == "functions" else f"{tool.get('name')}."
            names += [prefix + inner["name"] for inner in tool.get("tools", ())] or [
                tool.get("name", tool["type"])
            ]
        return list(dict.fromkeys(names))

    @staticmethod
    def items(body):
        yield "system", plain(body.get("instructions"))
        for item in body["input"]:
            kind = item.get("type", "message")
            if kind != "additional_tools":
                yield "tool" if kind.endswith("_output") else item.get("role", "assistant"), plain(item)

    @staticmethod
    def stream(reply, tool):
        response = {"id": fresh("resp")}
        yield typed("response.created", response=response)
        if reply.thinking:
            item = {"type": "reasoning", "id": fresh("rs"), "summary": []}
            yield typed("response.output_item.added", item=item)
            yield typed("response.reasoning_summary_text.delta", summary_index=0, delta=reply.thinking)
            summary = [{"type": "summary_text", "text": reply.thinking}]
            yield typed("response.output_item.done", item={**item, "summary": summary})
        if reply.text:
            phase = "commentary" if tool else "final_answer"
            item = {"type": "message", "role": "assistant", "id": fresh("msg"), "phase": phase, "content": []}
            yield typed("response.output_item.added", item=item)
            yield from (typed("response.output_text.delta", delta=piece) for piece in reply.pieces)
            yield None
            content = [{"type": "output_text", "text": "".join(reply.pieces)}]
            yield typed("response.output_item.done", item={**item, "content": content})
        if tool:
            namespace, _, name = tool.rpartition(".")
            call = {"call_id": fresh("call"), "name": name, "arguments": json.dumps(reply.arguments)}
            item = {"type": "function_call", "namespace": namespace or None, **call}
            yield typed("response.output_item.done", item=item)
        total = INPUT_TOKENS + OUTPUT_TOKENS
        usage = {"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS, "total_tokens": total}
        yield typed("response.completed", response={**response, "usage": usage})


class ChatCompletions:
    @staticmethod
    def tools(body):
        return [tool["function"]["name"] for tool in body.get("tools", ())]

    @staticmethod
    def items(body):
        return [(message["role"], plain(message.get("content"))) for message in body["messages"]]

    @staticmethod
    def stream(reply, tool):
        head = {"id": fresh("chat"), "object": "chat.completion.chunk", "created": 1, "model": "scripted"}

        def chunk(delta, finish=None, **more):
            return data({**head, "choices": [{"index": 0, "delta": delta, "finish_reason": finish}], **more})

        yield chunk({"role": "assistant"})
        if reply.thinking:
            yield chunk({"reasoning_content": reply.thinking})
        if reply.text:
            yield from (chunk({"content": piece}) for piece in reply.pieces)
            yield None
        if tool:
            function = {"name": tool, "arguments": json.dumps(reply.arguments)}
            yield chunk(
                {"tool_calls": [{"index": 0, "id": fresh("call"), "type": "function", "function": function}]}
            )
        usage = {"prompt_tokens": INPUT_TOKENS, "completion_tokens": OUTPUT_TOKENS}
        yield chunk({}, "tool_calls" if tool else "stop", usage=usage)
        yield "data: [DONE]\n\n"


class Gemini:
    # Without this a 429 is retried for minutes.
    DAILY_QUOTA: ClassVar = {
        "@type": "type.googleapis.com/google.rpc.QuotaFailure",
        "violations": [{"quotaId": "RequestsPerDay"}],
    }
    # Before a turn the CLI asks, without streaming, which model should take it.
    ROUTING = json.dumps(
        {
            "reasoning": "scripted",
            "next_speaker": "user",
            "model_choice": "flash",
            "complexity_score": 1,
            "complexity_reasoning": "scripted",
        }
    )

    @staticmethod
    def tools(body):
        return [
            tool["name"] for group in body.get("tools", ()) for tool in group.get("functionDeclarations", ())
        ]

    @staticmethod
    def items(body):
        yield "system", plain(body.get("systemInstruction", {}).get("parts"))
        for content in body["contents"]:
            for part in content["parts"]:
                if "functionResponse" in part:
                    yield "tool", plain(part["functionResponse"]["response"])
                else:
                    yield "assistant" if content["role"] == "model" else "user", plain(part)

    @staticmethod
    def candidate(part, **more):
        usage = {"promptTokenCount": INPUT_TOKENS, "candidatesTokenCount": OUTPUT_TOKENS}
        return {
            "candidates": [{"content": {"role": "model", "parts": [part]}, **more}],
            "usageMetadata": usage,
        }

    @classmethod
    def stream(cls, reply, tool):
        if reply.thinking:
            yield data(cls.candidate({"text": reply.thinking, "thought": True}))
        if reply.text:
            yield from (data(cls.candidate({"text": piece})) for piece in reply.pieces)
            yield None
        last = {"functionCall": {"name": tool, "args": reply.arguments}} if tool else {"text": ""}
        yield data(cls.candidate(last, finishReason="STOP"))


def api_at(path):
    ends = {
        "/messages": Messages,
        "/responses": Responses,
        "/completions": ChatCompletions,
        "Content": Gemini,
    }
    return next((api for end, api in ends.items() if path.partition("?")[0].endswith(end)), None)
