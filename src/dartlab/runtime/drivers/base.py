"""What the three drivers share: the life of a turn, approvals, and frames that are not understood."""

import re
import secrets
from abc import ABC, abstractmethod
from typing import Any

import msgspec

from dartlab.runtime import events
from dartlab.runtime.drivers.contract import DriverSetup, Frame, OpenFailed, Output, Send, TurnEnded
from dartlab.runtime.drivers.stream import TurnStream
from dartlab.runtime.turn import TurnStatus, Usage

MALFORMED = (KeyError, IndexError, TypeError, AttributeError, ValueError)
# The full-width sign reads the same to a model, and names nothing to a CLI. Addresses and amounts stay.
_MENTIONS = {
    "@": (re.compile(r"(?!(?<=[A-Za-z0-9])@[\w.-]++(?![/\\]))@(?=\S)"), "＠"),
    "$": (re.compile(r"\$(?=[^\W\d])"), "＄"),
}


class Approval(msgspec.Struct, frozen=True):
    """A request of the agent's, and the reply that each decision sends."""

    request_id: object
    allow: Frame
    deny: Frame
    cancel: Frame


class BaseDriver(ABC):
    def __init__(self, setup: DriverSetup) -> None:
        self._setup = setup
        self._manifest = setup.manifest
        self._stream = TurnStream()
        self._turn_id = ""  # ours; empty between turns
        self._interrupted = False
        self._approvals: dict[str, Approval] = {}

    @abstractmethod
    def _interpret(self, frame: Frame) -> list[Output]: ...

    @abstractmethod
    def _refuse(self, frame: Frame) -> list[Output]:
        """The error reply that `frame` is owed, if it is a request."""

    def decide(self, approval_id: str, allow: bool) -> list[Output]:
        approval = self._approvals.pop(approval_id, None)
        return [Send(approval.allow if allow else approval.deny)] if approval else []

    def _receive_slowly(self, frame: Frame) -> list[Output]:
        try:
            return self._interpret(frame)
        except MALFORMED:
            return self._unknown(frame)

    def _unknown(self, frame: Frame) -> list[Output]:
        return [*self._refuse(frame), events.Raw(event=frame)]

    def _fail_open(self, reason: str, cause: str = "protocol") -> list[Output]:
        return [OpenFailed(reason, cause)]

    def _fail_login(self, detail: str = "") -> list[Output]:
        name, runtime_id = self._manifest.name, self._manifest.runtime_id
        reason = detail or f"{name} is not logged in."
        return self._fail_open(f"{reason} Next: dartlab setup {runtime_id} --yes", "auth")

    def _fail_grounding(self, detail: object) -> list[Output]:
        return self._fail_open(f"DartLab's tools did not reach {self._manifest.name}: {detail}", "grounding")

    def _without_mentions(self, text: str) -> str:
        for sign in self._manifest.mention_signs:
            mention, harmless = _MENTIONS[sign]
            text = mention.sub(harmless, text)
        return text

    def _begin_turn(self, turn_id: str) -> None:
        self._turn_id = turn_id
        self._interrupted = False
        self._stream = TurnStream()

    def _end_turn(
        self,
        status: TurnStatus,
        error: str | None = None,
        usage: Usage | None = None,
        *,
        reusable: bool = True,
    ) -> list[Output]:
        if not self._turn_id:
            return []
        self._turn_id = ""
        ended = TurnEnded(status, error, usage or Usage(), reusable)
        return [*self._cancel_approvals(), ended]

    def _retrying(self, text: str) -> list[Output]:
        """Each replaces the one before it."""
        return [events.ActivitySnapshot(f"{self._turn_id}-retry", "retry", {"text": text})]

    def _ask(self, title: str, detail: Any, approval: Approval) -> list[Output]:
        if self._interrupted or not self._turn_id:
            return [Send(approval.cancel)]
        if self._manifest.refuse_other_tools:
            return [
                Send(approval.deny),
                events.notice(f"Refused, as not a DartLab tool: {title}"),
            ]
        approval_id = secrets.token_hex(6)
        self._approvals[approval_id] = approval
        text = detail if isinstance(detail, str) else msgspec.json.encode(detail).decode()
        value = {"approvalId": approval_id, "title": title, "detail": text if detail else ""}
        return [events.Custom(name=events.APPROVAL, value=value)]

    def _withdraw(self, request_id: object) -> list[Output]:
        """The agent no longer waits for this approval."""
        for approval_id, approval in self._approvals.items():
            if approval.request_id == request_id:
                del self._approvals[approval_id]
                value = {"approvalId": approval_id, "decision": "cancelled"}
                return [events.Custom(name=events.APPROVAL_RESOLVED, value=value)]
        return []

    def _cancel_approvals(self) -> list[Output]:
        waiting, self._approvals = self._approvals, {}
        return [Send(approval.cancel) for approval in waiting.values()]


def peek(fragment: bytes, key: str) -> Any:
    """The first scalar under `key` in a piece of a JSON frame. Quotes inside text are escaped."""
    found = re.search(rb'"%b"\s*:\s*("(?:\\.|[^"\\])*"|-?\d+|true|false)' % key.encode(), fragment)
    try:
        return msgspec.json.decode(found[1]) if found else None
    except (msgspec.DecodeError, UnicodeDecodeError):
        return None


def count(value: Any) -> int | None:
    return value if type(value) is int else None
