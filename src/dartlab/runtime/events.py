"""The one event vocabulary from driver to browser. Every kind is an AG-UI 1.0 type."""

import os
import time
from typing import Any, Literal, get_args

import msgspec

# The values of `Custom.name`, and what `Custom.value` then holds.
APPROVAL = "approval"  # {approvalId, title, detail}
APPROVAL_RESOLVED = "approval_resolved"  # {approvalId, decision: allow | deny | cancelled}
RETRACTION = "retraction"  # {messageId}: drop that message's text
GAP = "gap"  # {afterSequence, resumesAt}: events were lost, and a MESSAGES_SNAPSHOT follows
CHART = "chart"  # {ref, title, spec}


class AgentEvent(msgspec.Struct, kw_only=True, tag_field="type", rename="camel", omit_defaults=True):
    """Drivers leave these four fields alone; the session stamps them."""

    session_id: str = ""
    turn_id: str = ""
    sequence: int = 0
    timestamp: int = 0  # milliseconds since the epoch

    @property
    def kind(self) -> str:
        return str(self.__struct_config__.tag)


class RunStarted(AgentEvent, tag="RUN_STARTED"):
    thread_id: str
    run_id: str


class RunFinished(AgentEvent, tag="RUN_FINISHED"):
    thread_id: str
    run_id: str
    result: Any


class RunError(AgentEvent, tag="RUN_ERROR"):
    message: str
    code: str | None = None


class TextMessageStart(AgentEvent, tag="TEXT_MESSAGE_START"):
    message_id: str
    # Where the runtime does not say, text is commentary if a tool call follows it.
    phase: Literal["commentary", "answer"] | None = None


class TextMessageContent(AgentEvent, tag="TEXT_MESSAGE_CONTENT", gc=False):
    message_id: str
    delta: str


class TextMessageEnd(AgentEvent, tag="TEXT_MESSAGE_END"):
    message_id: str


class ReasoningMessageChunk(AgentEvent, tag="REASONING_MESSAGE_CHUNK", gc=False):
    message_id: str
    delta: str


class ToolCallStart(AgentEvent, tag="TOOL_CALL_START"):
    tool_call_id: str
    tool_call_name: str  # without the runtime's prefix: EngineCall


class ToolCallArgs(AgentEvent, tag="TOOL_CALL_ARGS"):
    tool_call_id: str
    delta: str  # JSON text


class ToolCallEnd(AgentEvent, tag="TOOL_CALL_END"):
    tool_call_id: str


class ToolCallResult(AgentEvent, tag="TOOL_CALL_RESULT"):
    message_id: str
    tool_call_id: str
    content: str
    is_error: bool = False


class StateSnapshot(AgentEvent, tag="STATE_SNAPSHOT"):
    snapshot: dict[str, Any]  # {runtimeId, model, billing, usage}; usage is the session's total


class StateDelta(AgentEvent, tag="STATE_DELTA"):
    delta: list[dict[str, Any]]  # a JSON Patch on the snapshot


class SnapshotMessage(msgspec.Struct):
    id: str
    role: Literal["assistant"]
    content: str


class MessagesSnapshot(AgentEvent, tag="MESSAGES_SNAPSHOT"):
    messages: list[SnapshotMessage]  # the run's text so far


class ActivitySnapshot(AgentEvent, tag="ACTIVITY_SNAPSHOT"):
    message_id: str  # a later event with the same id replaces this one
    activity_type: Literal["retry", "notice", "pass"]
    content: dict[str, Any]  # {text}; a pass of deep research adds {name, state: running | done}


class Custom(AgentEvent, tag="CUSTOM"):
    name: str
    value: dict[str, Any]


class Raw(AgentEvent, tag="RAW"):
    event: Any  # an unknown native event, with secrets removed


Delta = TextMessageContent | ReasoningMessageChunk
AnyEvent = (
    RunStarted
    | RunFinished
    | RunError
    | TextMessageStart
    | TextMessageContent
    | TextMessageEnd
    | ReasoningMessageChunk
    | ToolCallStart
    | ToolCallArgs
    | ToolCallEnd
    | ToolCallResult
    | StateSnapshot
    | StateDelta
    | MessagesSnapshot
    | ActivitySnapshot
    | Custom
    | Raw
)
PUBLIC_AGENT_EVENT_KINDS: tuple[str, ...] = tuple(kind.__struct_config__.tag for kind in get_args(AnyEvent))


def now_ms() -> int:
    return time.time_ns() // 1_000_000


def notice(text: str) -> ActivitySnapshot:
    return ActivitySnapshot(f"notice-{os.urandom(4).hex()}", "notice", {"text": text})
