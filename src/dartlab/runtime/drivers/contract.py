"""What the supervisor and a driver say to each other. A driver never sees a pipe or a clock."""

from typing import Any, Protocol

import msgspec

from dartlab.runtime.events import AgentEvent
from dartlab.runtime.manifest import Manifest
from dartlab.runtime.tool_access import ToolAccess
from dartlab.runtime.turn import TurnStatus, Usage

Frame = dict[str, Any]
SERVER_NAME = "dartlab"


class DriverSetup(msgspec.Struct, frozen=True, kw_only=True):
    """All that a driver knows of the world outside its frames."""

    manifest: Manifest
    tools: ToolAccess
    instructions: str
    cwd: str
    native_id: str  # the conversation to resume, or a fresh id for a CLI that lets us choose one
    resuming: bool = False
    model: str | None = None
    api_key_variable: str | None = None  # the name of the one that is set
    fallback_model_wanted: bool = False


class Send(msgspec.Struct, frozen=True):
    frame: Frame
    delay: float = 0.0  # seconds; lets a driver poll without a clock


class Model(msgspec.Struct, frozen=True, rename="camel"):
    id: str
    name: str
    is_default: bool = False


class Opened(msgspec.Struct, frozen=True):
    """The handshake is over and a prompt may be sent."""

    native_id: str
    models: tuple[Model, ...] = ()
    model: str | None = None
    # True where the agent's own protocol listed our tools. Otherwise only the MCP server can tell.
    tools_confirmed: bool = False
    tool_names: tuple[str, ...] = ()  # those that it listed
    billing: str = ""  # the kind of login that will be billed, never its value


class OpenFailed(msgspec.Struct, frozen=True):
    reason: str
    # auth, grounding, protocol, or lost: the conversation to resume is gone, so start afresh.
    cause: str = "protocol"


class TurnEnded(msgspec.Struct, frozen=True):
    """Messages and tool calls that are still open end with it."""

    status: TurnStatus
    error: str | None = None
    usage: Usage = Usage()
    reusable: bool = True  # False: stop the process, as when it offered the model a tool that is not ours


Output = AgentEvent | Send | Opened | OpenFailed | TurnEnded


class Driver(Protocol):
    """One agent process. `open` leads to Opened or OpenFailed, and each `prompt` to one TurnEnded."""

    def open(self) -> list[Output]: ...

    def prompt(self, text: str) -> list[Output]: ...

    def receive(self, frame: Frame) -> list[Output]: ...

    def oversized(self, head: bytes, tail: bytes) -> list[Output]:
        """A frame was skipped. `head` and `tail` are its first and last 4 KiB."""

    def interrupt(self) -> list[Output]:
        """Also answers every open approval request."""

    def decide(self, approval_id: str, allow: bool) -> list[Output]: ...
