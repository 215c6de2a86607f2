"""One turn's events, made well-formed, and the answer that they add up to. No I/O."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from dartlab.runtime.drivers.contract import Output
from dartlab.runtime.events import (
    APPROVAL,
    APPROVAL_RESOLVED,
    RETRACTION,
    ActivitySnapshot,
    AgentEvent,
    Custom,
    Delta,
    ReasoningMessageChunk,
    TextMessageContent,
    TextMessageEnd,
    TextMessageStart,
    ToolCallArgs,
    ToolCallEnd,
    ToolCallResult,
    ToolCallStart,
)

MAX_TURN_CHARACTERS = 4_000_000
_KEPT_NOTICES = 12
_ITEM_COST = 200  # so that endless empty messages or calls reach the limit too


def coalesce(outputs: Iterable[Output]) -> list[Output]:
    """Join neighbouring deltas of one message. This is the only work for each delta after the driver's."""
    merged: list[Output] = []
    runs: list[tuple[Delta, list[str]]] = []
    kind: type | None = None
    message_id = ""
    parts: list[str] = []
    for output in outputs:
        if type(output) is TextMessageContent or type(output) is ReasoningMessageChunk:
            if type(output) is kind and output.message_id == message_id:
                parts.append(output.delta)
                continue
            message_id, parts = output.message_id, [output.delta]
            runs.append((output, parts))
        kind = type(output)
        merged.append(output)
    for first, parts in runs:
        first.delta = "".join(parts)
    return merged


@dataclass
class _Message:
    phase: str | None
    parts: list[str] = field(default_factory=list)
    before_tool_call: int = 0  # how many of the parts

    def answer(self) -> str:
        if self.phase == "commentary":
            return ""
        return "".join(self.parts[0 if self.phase else self.before_tool_call :])


class Transcript:
    def __init__(self) -> None:
        self._messages: dict[str, _Message] = {}
        self._written_since_call: set[str] = set()
        # Dictionaries, so that they are closed in the order in which they were opened.
        self._open_messages: dict[str, None] = {}
        self._open_calls: dict[str, None] = {}
        self._unanswered_calls: dict[str, None] = {}
        self.approvals: dict[str, None] = {}
        self.notices: list[str] = []  # the first few, for the result
        self.retrying = ""  # the runtime's last word on a model request that has not yet succeeded
        self._size = 0

    @property
    def is_full(self) -> bool:
        return self._size > MAX_TURN_CHARACTERS

    def add(self, events: Iterable[AgentEvent]) -> list[AgentEvent]:
        """The events to publish in place of `events`."""
        published: list[AgentEvent] = []
        for event in events:
            if not self.is_full:
                published += self._admit(event)
        return published

    def _admit(self, event: AgentEvent) -> list[AgentEvent]:
        match event:
            case TextMessageContent(message_id=message_id):
                self.retrying = ""
                opening = self._admit(TextMessageStart(message_id))
                room = max(MAX_TURN_CHARACTERS - self._size, 0)
                self._size += len(event.delta)
                event.delta = event.delta[:room]
                self._messages.setdefault(message_id, _Message(None)).parts.append(event.delta)
                self._written_since_call.add(message_id)
                return [*opening, event] if event.delta else opening
            case TextMessageStart(message_id=message_id):
                if message_id in self._open_messages:
                    return []
                self._size += _ITEM_COST
                self._open_messages[message_id] = None
                self._messages.setdefault(message_id, _Message(event.phase))
            case TextMessageEnd():
                return _closing(self._open_messages, event.message_id, event)
            case ToolCallStart(tool_call_id=call_id):
                if call_id in self._open_calls:
                    return []
                self._size += _ITEM_COST
                self._open_calls[call_id] = self._unanswered_calls[call_id] = None
                while self._written_since_call:
                    if message := self._messages.get(self._written_since_call.pop()):
                        message.before_tool_call = len(message.parts)
            case ToolCallArgs() if event.tool_call_id not in self._open_calls:
                return []
            case ToolCallEnd():
                return _closing(self._open_calls, event.tool_call_id, event)
            case ToolCallResult():
                self._unanswered_calls.pop(event.tool_call_id, None)
            case ActivitySnapshot(activity_type="retry"):
                self.retrying = event.content["text"]
            case ActivitySnapshot(activity_type="notice") if len(self.notices) < _KEPT_NOTICES:
                self.notices.append(event.content["text"])
            case Custom() if event.name == RETRACTION:
                self._messages.pop(event.value["messageId"], None)
            case Custom() if event.name == APPROVAL:
                self._size += _ITEM_COST
                self.approvals[event.value["approvalId"]] = None
            case Custom() if event.name == APPROVAL_RESOLVED:
                return _closing(self.approvals, event.value["approvalId"], event)
        return [event]

    def close(self) -> list[AgentEvent]:
        """The events that end whatever the agent left open."""
        unanswered = "The turn ended before this call did."
        return [
            *(approval_resolved(approval_id, "cancelled") for approval_id in self.approvals),
            *map(TextMessageEnd, self._open_messages),
            *map(ToolCallEnd, self._open_calls),
            *(ToolCallResult(f"{call}:result", call, unanswered, True) for call in self._unanswered_calls),
        ]

    def answer(self) -> str:
        """Without commentary and retracted text."""
        return _paragraphs(message.answer() for message in self._messages.values())

    def everything_written(self) -> str:
        return _paragraphs("".join(message.parts) for message in self._messages.values())


def approval_resolved(approval_id: str, decision: str) -> Custom:
    return Custom(APPROVAL_RESOLVED, {"approvalId": approval_id, "decision": decision})


def _closing(open_ids: dict[str, None], key: str, event: AgentEvent) -> list[AgentEvent]:
    if key not in open_ids:
        return []
    del open_ids[key]
    return [event]


def _paragraphs(texts: Iterable[str]) -> str:
    return "\n\n".join(text for text in texts if text.strip())
