"""A run's recent events, for any number of readers at any pace.

Readers hold only a sequence number, so a slow one costs no memory: it is told of the gap and sent
a snapshot of the text that it missed.
"""

from collections import deque
from collections.abc import Sequence

import msgspec
from msgspec.structs import replace

from dartlab.runtime.events import (
    APPROVAL,
    APPROVAL_RESOLVED,
    CHART,
    GAP,
    RETRACTION,
    ActivitySnapshot,
    AgentEvent,
    Custom,
    Delta,
    MessagesSnapshot,
    RunError,
    RunStarted,
    SnapshotMessage,
    StateSnapshot,
    TextMessageContent,
    TextMessageEnd,
    TextMessageStart,
    ToolCallEnd,
    ToolCallStart,
    now_ms,
)

MAX_EVENTS = 256
MAX_BYTES = 4 * 1024 * 1024
_COALESCED_BYTES = 64 * 1024
_PART_COST = 64  # what Python spends on each piece of a coalesced delta
_encode = msgspec.json.Encoder(enc_hook=repr).encode


class _Entry:
    """One event, or neighbouring deltas of one message with a piece of text for each sequence number."""

    __slots__ = ("event", "last", "parts", "size")

    def __init__(self, event: AgentEvent) -> None:
        self.event = event
        self.last = event.sequence
        self.parts = [event.delta] if isinstance(event, Delta) else []
        self.size = len(_encode(event))

    def continues_with(self, delta: Delta) -> bool:
        head = self.event
        return (
            type(head) is type(delta) and head.message_id == delta.message_id and self.size < _COALESCED_BYTES
        )

    def after(self, sequence: int) -> AgentEvent:
        if not self.parts:
            return self.event
        unread = self.parts[max(sequence + 1 - self.event.sequence, 0) :]
        return replace(self.event, sequence=self.last, delta="".join(unread))


def _bracket(event: AgentEvent) -> tuple[str, bool] | None:
    """What an event opens (True) or closes (False). A client needs all that is open, and the end of each."""
    match event:
        case TextMessageStart() | TextMessageEnd():
            return f"message {event.message_id}", isinstance(event, TextMessageStart)
        case ToolCallStart() | ToolCallEnd():
            return f"call {event.tool_call_id}", isinstance(event, ToolCallStart)
        case Custom() if event.name in {APPROVAL, APPROVAL_RESOLVED}:
            return f"approval {event.value['approvalId']}", event.name == APPROVAL
        case Custom() if event.name == CHART:
            return f"chart {event.value['ref']}", True
        case ActivitySnapshot(activity_type="pass"):
            return f"pass {event.message_id}", True
        case RunStarted() | RunError() | StateSnapshot():
            return event.kind, True
    return None


class _Dropped:
    """What a reader must still learn of the events that have left the ring."""

    def __init__(self) -> None:
        self.texts: dict[str, list[str]] = {}
        self._open: dict[str, AgentEvent] = {}
        self._closed: list[tuple[int, AgentEvent]] = []  # with the sequence number of the opening

    def add(self, event: AgentEvent) -> None:
        if isinstance(event, TextMessageContent):
            self.texts.setdefault(event.message_id, []).append(event.delta)
        elif isinstance(event, Custom) and event.name == RETRACTION:
            self.texts.pop(event.value["messageId"], None)
        elif bracket := _bracket(event):
            key, opens = bracket
            if opens:
                self._open[key] = event
            elif opening := self._open.pop(key, None):
                self._closed.append((opening.sequence, event))

    def unbalanced(self, after: int) -> list[AgentEvent]:
        """The ends of what a reader saw begin, and the beginnings of what it will see end."""
        ends = [end for begun, end in self._closed if begun <= after < end.sequence]
        return ends + [opening for opening in self._open.values() if opening.sequence > after]


class Ring:
    def __init__(self, session_id: str, turn_id: str, after_sequence: int) -> None:
        self.starts_after = self.last_sequence = after_sequence
        self.size = 0
        self._session_id = session_id
        self._turn_id = turn_id
        self._entries: deque[_Entry] = deque()
        self._dropped = _Dropped()
        self._dropped_up_to = self._read_up_to = after_sequence

    def __len__(self) -> int:
        return len(self._entries)

    def extend(self, events: Sequence[AgentEvent]) -> None:
        now = now_ms()
        for event in events:
            self._append(event, now)
        # The newest batch stays whole until the next, so that a reader who keeps up never meets a gap.
        while len(self) > max(len(events), 1) and (len(self) > MAX_EVENTS or self.size > MAX_BYTES):
            entry = self._entries.popleft()
            self.size -= entry.size
            self._dropped.add(entry.after(0))
            self._dropped_up_to = entry.last

    def _append(self, event: AgentEvent, now: int) -> None:
        if isinstance(event, Delta) and self._entries and (tail := self._entries[-1]).continues_with(event):
            added = len(event.delta.encode())
            if tail.last > self._read_up_to:
                # Nobody has seen that number yet, so it can stand for more text.
                tail.parts[-1] += event.delta
            else:
                tail.parts.append(event.delta)
                tail.last = self.last_sequence = self.last_sequence + 1
                added += _PART_COST
            tail.size += added
            self.size += added
            return
        self.last_sequence += 1
        self._entries.append(_Entry(self._stamp(event, self.last_sequence, now)))
        self.size += self._entries[-1].size

    def _stamp(self, event: AgentEvent, sequence: int, now: int) -> AgentEvent:
        return replace(
            event, session_id=self._session_id, turn_id=self._turn_id, sequence=sequence, timestamp=now
        )

    def read(self, after: int) -> list[AgentEvent]:
        """Everything after that sequence number. Applying it neither loses nor repeats any text."""
        self._read_up_to = self.last_sequence
        events: list[AgentEvent] = []
        for entry in reversed(self._entries):
            if entry.last <= after:
                break
            events.append(entry.after(after))
        events.reverse()
        if max(after, self.starts_after) < self._dropped_up_to:
            return self._bridge(after) + events
        return events

    def _bridge(self, after: int) -> list[AgentEvent]:
        messages = [
            SnapshotMessage(id, "assistant", "".join(text)) for id, text in self._dropped.texts.items()
        ]
        events = [*gap(after, self._dropped_up_to + 1, messages), *self._dropped.unbalanced(after)]
        events.sort(key=lambda event: not isinstance(event, RunStarted))
        # They borrow the last of the lost numbers, so a reader cut off among them is sent the gap again.
        first = self._dropped_up_to + 1 - len(events)
        now = now_ms()
        return [self._stamp(event, max(sequence, after), now) for sequence, event in enumerate(events, first)]


def gap(after: int, resumes_at: int, messages: list[SnapshotMessage]) -> list[AgentEvent]:
    return [Custom(GAP, {"afterSequence": after, "resumesAt": resumes_at}), MessagesSnapshot(messages)]
