"""The JSON bodies that belong to HTTP alone. Every other body is a type of the layer that makes it."""

from typing import Annotated, Any, Literal

import msgspec

from dartlab.data.model import Market
from dartlab.research.result import AppContext, AskRequest, AskResult

ModelId = Annotated[str, msgspec.Meta(max_length=200)]


class Body(msgspec.Struct, rename="camel", forbid_unknown_fields=True):
    """A misspelt key is refused, where ignoring it would quietly answer another question."""


class Problem(msgspec.Struct):
    """The body of every reply with a status of 400 or more."""

    error: str


class AskOptions(Body, kw_only=True):
    company: str | None = None  # short for context.company
    context: AppContext = AppContext()
    runtime_id: str | None = None
    session_id: str | None = None
    model: ModelId | None = None
    template: str | None = None
    deep: bool = False
    critic: str | None = None
    remember: bool = False
    can_approve: bool = False

    def request(self, question: str, *, streamed: bool) -> AskRequest:
        return AskRequest(
            question=question,
            context=msgspec.structs.replace(self.context, company=self.company or self.context.company),
            runtime_id=self.runtime_id,
            session_id=self.session_id,
            model=self.model,
            template=self.template,
            deep=self.deep,
            critic=self.critic,
            remember=self.remember,
            can_approve=self.can_approve and streamed,  # only a stream can show the request
        )


class AskBody(AskOptions):
    question: str = ""  # may be empty with a template
    stream: bool = False


class NewSession(Body):
    runtime_id: str | None = None
    model: ModelId | None = None


class ApprovalDecision(Body):
    approval_id: str
    allow: bool


class Cancellation(msgspec.Struct):
    cancelled: bool  # false when no turn was running


class RuntimeChoice(Body):
    runtime_id: str | None = None


class DefaultRuntime(Body):
    runtime_id: str


class ModelChoice(Body):
    model: ModelId | None  # null goes back to the runtime's own default


class Preferences(msgspec.Struct, rename="camel"):
    runtime_id: str | None  # the default runtime
    models: dict[str, str]  # by runtime id


class PlanApproval(Body):
    runtime_id: str
    approved_digest: str
    stream: bool = False


class OpenedRef(Body):
    ref_id: str


class SyncBody(Body):
    companies: list[str] = []
    markets: list[Market] = []
    force: bool = False  # also what is still fresh
    stream: bool = False


class KeyBody(Body):
    value: str  # empty removes the key


class TextBody(Body):
    text: str


class ExportBody(Body):
    """The server keeps no transcript, so the caller sends the answer back."""

    format: str
    question: str
    result: AskResult


class Demo(msgspec.Struct, rename="camel"):
    runtime_id: str
    questions: list[str]


class Name(msgspec.Struct):
    ko: str
    en: str


class Health(msgspec.Struct):
    status: Literal["ok"]
    version: str


class JobProgress(msgspec.Struct, tag="progress"):
    text: str


class JobDone(msgspec.Struct, tag="done"):
    result: Any  # what the route returns without `stream`


class JobFailed(msgspec.Struct, tag="error"):
    error: str


JobEvent = JobProgress | JobDone | JobFailed
