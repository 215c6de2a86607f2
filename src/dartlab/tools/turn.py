"""What a tool call belongs to."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from dartlab.evidence.conversation import Conversation, Recorder
from dartlab.evidence.journal import Call

MAX_CALLS = 40


@dataclass(frozen=True)
class Reply:
    text: str
    is_error: bool = False


@dataclass
class ToolTurn:
    conversation: Conversation
    outcome_id: str
    data_folder: Path | None = None  # the demo's store, in place of the user's
    sector: str | None = None  # of the company asked about, for the playbook's tips
    call_limit: int | None = MAX_CALLS
    on_chart: Callable[[dict[str, Any]], None] | None = None  # called on the tool's thread
    calls: list[Call] = field(default_factory=list)
    skills: list[str] = field(default_factory=list)
    tips: list[str] = field(default_factory=list)
    attempts: int = 0
    replies: dict[bytes, tuple[float, Reply]] = field(default_factory=dict)  # by tool and arguments
    lock: threading.Lock = field(default_factory=threading.Lock)


@dataclass
class CallContext:
    turn: ToolTurn
    tool: str
    call_id: str
    capability: str | None = None
    refs: list[str] = field(default_factory=list)

    @contextmanager
    def recording(self) -> Iterator[Recorder]:
        with self.turn.conversation.recording(self.turn.outcome_id, self.tool, self.call_id) as recorder:
            yield recorder
        self.refs.extend(recorder.touched)
