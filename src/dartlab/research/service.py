"""Where every question comes in, from Python, the command line or HTTP."""

from collections import OrderedDict
from contextlib import AsyncExitStack, closing, suppress
from typing import Any, Self

from dartlab.base.errors import ConflictError, NotFoundError, UsageError
from dartlab.base.settings import load_settings
from dartlab.evidence.conversation import Conversation
from dartlab.evidence.journal import Journal
from dartlab.evidence.outcomes import OutcomeLedger
from dartlab.evidence.schema import open_database
from dartlab.research import demo
from dartlab.research.checkpoints import Checkpoint, Checkpoints
from dartlab.research.journey import Journey, Memory
from dartlab.research.result import AskRequest, AskResult
from dartlab.research.templates import with_question
from dartlab.runtime.manifest import Manifest, load_manifests
from dartlab.runtime.sessions import Limits, Run, Session, SessionPool
from dartlab.tools.endpoint import ToolEndpoint
from dartlab.tools.instructions import AGENT

MAX_QUESTION_CHARACTERS = 20_000
_REMEMBERED_CONVERSATIONS = 8


class ResearchService:
    """Use it with `async with`. When the block ends, no agent process is left."""

    pool: SessionPool
    tools: ToolEndpoint
    journal: Journal
    outcomes: OutcomeLedger

    def __init__(self, limits: Limits | None = None) -> None:
        self._limits = limits or Limits()
        self._memories: OrderedDict[str, Memory] = OrderedDict()

    async def __aenter__(self) -> Self:
        async with AsyncExitStack() as held:
            database = held.enter_context(closing(open_database()))
            self.journal, self.outcomes = Journal(database), OutcomeLedger(database)
            self.tools = held.enter_context(ToolEndpoint())
            pool = SessionPool(self.tools, AGENT, limits=self._limits, find_manifest=find_manifest)
            self.pool = await held.enter_async_context(pool)
            self._held = held.pop_all()
        return self

    async def __aexit__(self, *error: Any) -> bool | None:
        return await self._held.__aexit__(*error)

    async def ask(self, request: AskRequest) -> AskResult:
        return await (await self.start(request)).result()

    async def start(self, request: AskRequest) -> Run[AskResult]:
        request = with_question(request)
        _check(request)
        critic = find_manifest(request.critic) if request.critic else None
        checkpoint = self._resumable(request) if request.deep else None
        session = await self._session(request, checkpoint.session_id if checkpoint else request.session_id)
        memory = self._memory(session.session_id)

        async def conduct(run: Run[AskResult]) -> AskResult:
            outcome_id = checkpoint.outcome_id if checkpoint else None
            journey = Journey(self, request, run, session.manifest, memory, outcome_id)
            if request.deep:
                from dartlab.research.deep import DartLabResearchGraph

                return await DartLabResearchGraph(journey, self.pool, critic, checkpoint).run()
            return await journey.answer()

        return session.start_run(conduct, can_approve=request.can_approve, model=request.model)

    async def choose_runtime(self, named: str | None) -> Manifest:
        if named:
            return find_manifest(named)
        from dartlab.runtime.readiness import choose_runtime

        return await choose_runtime(self.tools, None)

    async def create_session(self, runtime_id: str | None, model: str | None = None) -> Session:
        manifest = await self.choose_runtime(runtime_id)
        return self.pool.create(manifest, model or load_settings().models.get(manifest.runtime_id))

    async def _session(self, request: AskRequest, session_id: str | None) -> Session:
        if not session_id:
            return await self.create_session(request.runtime_id, request.model)
        session = self.pool.get(session_id)
        if not _allows(request, session.manifest.runtime_id):
            raise ConflictError(
                f"Session {session_id} runs on {session.manifest.runtime_id}, and a conversation keeps its "
                f"runtime. Start a new one to use {request.runtime_id}."
            )
        return session

    def _resumable(self, request: AskRequest) -> Checkpoint | None:
        """An unfinished deep run of the same question, if its conversations are still there."""
        if checkpoint := Checkpoints(self.journal).find(request):
            with suppress(NotFoundError):
                if checkpoint.critic_session_id:
                    self.pool.store.get(checkpoint.critic_session_id)
                if _allows(request, self.pool.store.get(checkpoint.session_id).runtime_id):
                    return checkpoint
        return None

    def _memory(self, session_id: str) -> Memory:
        memory = self._memories.pop(session_id, None) or Memory(Conversation(self.journal, session_id))
        self._memories[session_id] = memory
        if len(self._memories) > _REMEMBERED_CONVERSATIONS:
            self._memories.popitem(last=False)
        return memory


def find_manifest(runtime_id: str) -> Manifest:
    return demo.manifest() if runtime_id == demo.RUNTIME_ID else load_manifests().get(runtime_id)


def _allows(request: AskRequest, runtime_id: str) -> bool:
    return not request.runtime_id or request.runtime_id.casefold() == runtime_id.casefold()


def _check(request: AskRequest) -> None:
    if not request.question.strip():
        raise UsageError("The question is empty.")
    if len(request.question) > MAX_QUESTION_CHARACTERS:
        raise UsageError(f"A question is at most {MAX_QUESTION_CHARACTERS:,} characters.")
    if request.critic and not request.deep:
        raise UsageError("A critic takes part in deep research only. Add --deep.")
    try:
        request.question.encode()
        request.context.check_size()
    except UnicodeError:
        raise UsageError("The question is not valid Unicode text. Check the terminal's encoding.") from None
