"""AG-UI 1.0 as its client enforces it: known keys only, balanced starts and ends, one terminal event."""

from collections.abc import Iterable, Iterator
from typing import Any

import msgspec

from dartlab.base.errors import UsageError
from dartlab.runtime import events
from dartlab.server.messages import AskOptions

Event = dict[str, Any]
_OUR_KEYS = ("sessionId", "turnId", "sequence", "phase", "isError")
_ENDS = {"TEXT_MESSAGE_START": "TEXT_MESSAGE_END", "TOOL_CALL_START": "TOOL_CALL_END"}
_OUTCOMES = {"completed": "success", "cancelled": "cancelled"}


class ForwardedProps(AskOptions, forbid_unknown_fields=False):
    """AG-UI front ends add keys of their own here."""


class RunAgentInput(msgspec.Struct, rename="camel"):
    thread_id: str
    run_id: str
    messages: list[dict[str, Any]]
    state: Any = None
    forwarded_props: ForwardedProps | None = None

    @property
    def question(self) -> str:
        asked = [message.get("content") for message in self.messages if message.get("role") == "user"]
        if not asked:
            raise UsageError("`messages` has no message with the role `user`.")
        match asked[-1]:
            case str(text):
                return text
            case list(parts) if all(isinstance(part, dict) and part.get("type") == "text" for part in parts):
                return "\n".join(str(part.get("text", "")) for part in parts)
        raise UsageError("The last user message must be text.")

    @property
    def session_in_state(self) -> str | None:
        """The client sends our last snapshot back, so a thread outlives a restart of the server."""
        match self.state:
            case {"threadId": self.thread_id, "sessionId": str(session_id)}:
                return session_id
        return None


class Translator:
    """Turns one run's events into what an AG-UI client accepts."""

    def __init__(self, request: RunAgentInput) -> None:
        self._request = request
        self._run = {"threadId": request.thread_id, "runId": request.run_id}
        self._owed: list[Event] = []
        self._error: Event | None = None
        self._text_is_unreliable = False

    def translate(self, batch: Iterable[events.AgentEvent]) -> Iterator[tuple[int, Event]]:
        for event in batch:
            for translated in self._translate(event):
                yield event.sequence, translated

    def _translate(self, event: events.AgentEvent) -> Iterator[Event]:
        plain = _plain(event)
        match event:
            case events.Raw():
                return
            case events.RunError():
                self._error = plain  # it ends an AG-UI run, so it waits for the result
                return
            case events.RunFinished():
                yield from self._finish(plain, event.turn_id)
                return
            case events.RunStarted():
                plain |= self._run
            case events.StateSnapshot():
                plain["snapshot"] |= {"threadId": self._request.thread_id, "sessionId": event.session_id}
            case events.MessagesSnapshot():
                ours = [message | {"id": f"{event.turn_id}-{message['id']}"} for message in plain["messages"]]
                plain["messages"] = self._request.messages + ours
            case events.Custom(name=events.RETRACTION):
                plain["value"]["messageId"] = f"{event.turn_id}-{plain['value']['messageId']}"
                self._text_is_unreliable = True
            case events.TextMessageStart() | events.ToolCallStart():
                self._owed.append(_end_of(plain))
            case events.TextMessageEnd() | events.ToolCallEnd():
                self._owed = [end for end in self._owed if end != _end_of(plain)]
        yield plain

    def _finish(self, finished: Event, turn_id: str) -> Iterator[Event]:
        result = finished["result"]
        yield from self._owed
        if self._text_is_unreliable:  # AG-UI has no retraction, so the messages are replaced
            answer = {"id": f"{turn_id}-answer", "role": "assistant", "content": result["answer"]}
            yield {"type": "MESSAGES_SNAPSHOT", "messages": [*self._request.messages, answer]}
        if self._error:
            yield self._error | {"metadata": finished["metadata"] | {"result": result}}
        elif outcome := _OUTCOMES.get(result["status"]):
            yield finished | self._run | {"outcome": {"type": outcome}}
        else:
            yield finished | self._run


def _plain(event: events.AgentEvent) -> Event:
    plain: Event = msgspec.to_builtins(event)
    plain["metadata"] = {key: plain.pop(key) for key in _OUR_KEYS if key in plain}
    # An agent may use an id again in its next turn, and the client would append to the old message.
    for key in ("messageId", "toolCallId"):
        if key in plain:
            plain[key] = f"{event.turn_id}-{plain[key]}"
    return plain


def _end_of(event: Event) -> Event:
    key = "toolCallId" if "toolCallId" in event else "messageId"
    return {"type": _ENDS.get(event["type"], event["type"]), key: event[key]}
