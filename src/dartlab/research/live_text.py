"""Follows a run's events and tells which text may be the answer."""

from collections.abc import Iterable

from dartlab.runtime.events import (
    RETRACTION,
    ActivitySnapshot,
    AgentEvent,
    Custom,
    MessagesSnapshot,
    TextMessageContent,
    TextMessageStart,
    ToolCallStart,
)

UNCHECKED = "\n\n[The text above came before a tool call. It is not the answer, and is not checked.]\n\n"
WITHDRAWN = "\n\n[The agent withdrew its last passage and started it again.]\n\n"


class LiveText:
    """Text that was handed out cannot be taken back, so it is held until `take` is called."""

    def __init__(self) -> None:
        self._held: dict[str, list[str]] = {}
        self._lengths: dict[str, int] = {}
        self._commentary: set[str] = set()
        self._declared_answers: set[str] = set()
        self._taken: list[str] = []
        self._is_drafting = False
        self._warning = ""  # about text that is already out

    @property
    def is_holding(self) -> bool:
        return bool(self._held)

    def held(self) -> str:
        return "\n\n".join(map("".join, self._held.values()))

    def follow(self, events: Iterable[AgentEvent]) -> None:
        for event in events:
            match event:
                case TextMessageContent(message_id=message_id, delta=delta):
                    self._add(message_id, delta)
                case TextMessageStart(message_id=message_id, phase=phase):
                    if phase == "commentary" or self._is_drafting:
                        self._commentary.add(message_id)
                    elif phase == "answer":
                        self._declared_answers.add(message_id)
                case ToolCallStart():
                    if self._taken and self._taken[-1] not in self._declared_answers:
                        self._warning = UNCHECKED
                    self._held = {
                        key: text for key, text in self._held.items() if key in self._declared_answers
                    }
                case Custom(name=name, value=value) if name == RETRACTION:
                    self._held.pop(value["messageId"], None)
                    if value["messageId"] in self._taken:
                        self._warning = WITHDRAWN
                case MessagesSnapshot(messages=messages):
                    for message in messages:
                        self._add(message.id, message.content[self._lengths.get(message.id, 0) :])
                case ActivitySnapshot(activity_type="pass", content=content):
                    self._is_drafting = content["name"] != "compose"

    def _add(self, message_id: str, text: str) -> None:
        self._lengths[message_id] = self._lengths.get(message_id, 0) + len(text)
        if text and message_id not in self._commentary:
            self._held.setdefault(message_id, []).append(text)

    def take(self) -> str:
        parts: list[str] = []
        for message_id, text in self._held.items():
            is_another = bool(self._taken) and self._taken[-1] != message_id
            parts += [self._warning or "\n\n" * is_another, *text]
            self._warning = ""
            if is_another or not self._taken:
                self._taken.append(message_id)
        self._held.clear()
        return "".join(parts)
