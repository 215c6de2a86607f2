"""One turn's messages and tool calls, turned into events that open and close in order."""

from typing import Any, Literal

import msgspec

from dartlab.runtime import events
from dartlab.runtime.drivers.contract import Output

Phase = Literal["commentary", "answer"] | None


class TurnStream:
    def __init__(self) -> None:
        # The deltas of each open message. Drivers append to these lists directly on their hot path.
        self.open_texts: dict[str, list[str]] = {}
        self.has_text = False
        self._open_calls: set[str] = set()
        self._known_calls: set[str] = set()

    def start_text(self, message_id: str, phase: Phase = None) -> list[Output]:
        if message_id in self.open_texts:
            return []
        self.open_texts[message_id] = []
        self.has_text = True
        return [events.TextMessageStart(message_id=message_id, phase=phase)]

    def add_text(self, message_id: str, delta: str, phase: Phase = None) -> list[Output]:
        if not isinstance(delta, str):
            raise TypeError("text must be a string")
        if not delta:
            return []
        started = self.start_text(message_id, phase)
        self.open_texts[message_id].append(delta)
        return [*started, events.TextMessageContent(message_id=message_id, delta=delta)]

    def end_text(self, message_id: str) -> list[Output]:
        was_open = self.open_texts.pop(message_id, None) is not None
        return [events.TextMessageEnd(message_id=message_id)] if was_open else []

    def settle_text(self, message_id: str, whole: str, phase: Phase = None) -> list[Output]:
        """Deltas are a preview and `whole` is the record: add what they missed, or replace them."""
        streamed = "".join(self.open_texts.get(message_id, ()))
        if whole.startswith(streamed):
            return self.add_text(message_id, whole[len(streamed) :], phase) + self.end_text(message_id)
        return self.retract_text(message_id) + self.settle_text(f"{message_id}-whole", whole, phase)

    def retract_text(self, message_id: str) -> list[Output]:
        ended = self.end_text(message_id)
        return ended and [*ended, events.Custom(name=events.RETRACTION, value={"messageId": message_id})]

    def retract_open_texts(self) -> list[Output]:
        return [output for message_id in list(self.open_texts) for output in self.retract_text(message_id)]

    def start_call(self, call_id: str, name: str, arguments: Any) -> list[Output]:
        if call_id in self._known_calls:
            return []
        self._known_calls.add(call_id)
        self._open_calls.add(call_id)
        return [
            events.ToolCallStart(tool_call_id=call_id, tool_call_name=name),
            events.ToolCallArgs(tool_call_id=call_id, delta=msgspec.json.encode(arguments or {}).decode()),
            events.ToolCallEnd(tool_call_id=call_id),
        ]

    def end_call(self, call_id: str, content: str, *, is_error: bool) -> list[Output]:
        if call_id not in self._open_calls:
            return []
        self._open_calls.remove(call_id)
        result_id = f"{call_id}-result"
        return [
            events.ToolCallResult(
                message_id=result_id, tool_call_id=call_id, content=content, is_error=is_error
            )
        ]


def text_of(content: Any) -> str:
    """The text in a tool result, however deep the protocol wraps its blocks."""
    if isinstance(content, list):
        return "\n".join(filter(None, map(text_of, content)))
    if isinstance(content, dict):
        wrapped = (content.get(key) for key in ("text", "content", "output", "error", "message"))
        return next(filter(None, map(text_of, wrapped)), "")
    return content if isinstance(content, str) else ""
