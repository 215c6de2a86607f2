"""What is asked and what comes back: `dartlab ask --json`, `POST /api/ask` and `RUN_FINISHED.result`."""

from typing import Any, Literal

import msgspec

from dartlab.base.errors import UsageError
from dartlab.checker.verdicts import Figure
from dartlab.evidence.refs import RefKind
from dartlab.runtime.turn import TurnStatus, Usage

MAX_CONTEXT_BYTES = 16 * 1024


class AppContext(msgspec.Struct, frozen=True, rename="camel", omit_defaults=True, forbid_unknown_fields=True):
    """What the user has on screen. At most 16 KiB."""

    company: str | None = None
    period: str | None = None
    report_mode: str | None = None
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    dashboard_snapshot: dict[str, Any] | None = None

    def check_size(self) -> None:
        if (size := len(msgspec.json.encode(self))) > MAX_CONTEXT_BYTES:
            raise UsageError(f"The context is {size:,} bytes; the limit is {MAX_CONTEXT_BYTES:,}.")


class AskRequest(msgspec.Struct, frozen=True, rename="camel"):
    question: str
    context: AppContext = AppContext()
    runtime_id: str | None = None
    session_id: str | None = None
    model: str | None = None
    template: str | None = None
    deep: bool = False
    critic: str | None = None  # a second runtime for deep research's critique
    remember: bool = False
    can_approve: bool = False  # someone is there to answer approval requests


class ClaimCell(msgspec.Struct, frozen=True):
    """One thing that the question asks for. An empty period means any."""

    target: str
    metric: str
    period: str


class Quality(msgspec.Struct, rename="camel"):
    status: Literal["verified", "unverified", "failed"]
    reasons: list[str] = []  # why it is not verified
    required_claim_cells: list[ClaimCell] = []
    covered_claim_cells: list[ClaimCell] = []
    figures: list[Figure] = []


class RefSummary(msgspec.Struct, rename="camel"):
    """One line of evidence. `dartlab evidence OUTCOME REF` has the whole of it."""

    id: str
    kind: RefKind
    title: str
    tool: str
    call_id: str
    company: str | None = None
    period: str | None = None
    value: str | None = None  # exact
    text: str | None = None  # as the model read it
    source: str | None = None
    url: str | None = None


class ToolCall(msgspec.Struct, rename="camel"):
    call_id: str
    tool: str
    capability: str | None
    ok: bool


class RuntimeCoverage(msgspec.Struct, rename="camel"):
    """The receipt of what the agent used, and of the evidence that its skill required."""

    calls: list[ToolCall] = []
    skills: list[str] = []
    used: list[str] = []
    met: list[str] = []
    missing: list[str] = []


class AskResult(msgspec.Struct, rename="camel"):
    status: TurnStatus
    answer: str
    error: str | None
    session_id: str
    runtime_id: str
    outcome_id: str
    quality: Quality
    refs: list[RefSummary] = []
    runtime_coverage: RuntimeCoverage = msgspec.field(default_factory=RuntimeCoverage)
    usage: Usage = msgspec.field(default_factory=Usage)
    notices: list[str] = []  # things to tell the user: a lost conversation, a brief's missing sections
