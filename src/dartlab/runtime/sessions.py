"""Conversations with agents: each has one run at a time, and outlives its agent process."""

import logging
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable
from contextlib import ExitStack, asynccontextmanager, closing
from typing import Any, Self
from weakref import WeakValueDictionary

import anyio
from anyio.abc import TaskGroup

from dartlab.base.errors import ConflictError, DartLabError, NotFoundError
from dartlab.runtime.connection import INTERRUPT_SECONDS
from dartlab.runtime.drivers.contract import Model
from dartlab.runtime.events import AgentEvent
from dartlab.runtime.hot_agents import HotAgent, HotAgents, Limits
from dartlab.runtime.manifest import Manifest, load_manifests
from dartlab.runtime.run import Result, Run
from dartlab.runtime.run_history import RunHistory
from dartlab.runtime.session_store import SessionRecord, SessionStore
from dartlab.runtime.supervisor import check_event_loop
from dartlab.runtime.tasks import background_tasks
from dartlab.runtime.tool_access import ToolHost
from dartlab.runtime.turn import Usage, turn_limit

__all__ = ["Limits", "Run", "Session", "SessionPool"]

_SESSIONS_IN_MEMORY = 16  # their rings can still be replayed
_WIND_DOWN_SECONDS = INTERRUPT_SECONDS + 1
_log = logging.getLogger(__name__)


class Session:
    def __init__(self, pool: "SessionPool", session_id: str, manifest: Manifest) -> None:
        self.session_id = session_id
        self.manifest = manifest
        self._pool = pool
        self._store = pool.store
        self._agent: HotAgent | None = None
        self._history = RunHistory(session_id)
        self._listing_models = 0

    @property
    def record(self) -> SessionRecord:
        return self._store.get(self.session_id)

    @property
    def run(self) -> Run[Any] | None:
        """The run in progress in this process."""
        run = self._history.latest
        return run if run and not run.is_finished else None

    @property
    def is_hot(self) -> bool:
        return self._agent is not None and self._agent.is_usable

    @property
    def is_in_use(self) -> bool:
        return self.run is not None or self._listing_models > 0

    def start_run(
        self,
        conduct: Callable[[Run[Result]], Awaitable[Result]],
        *,
        can_approve: bool,
        model: str | None = None,
    ) -> Run[Result]:
        """Start the agent and `conduct`. A run that nobody reads or awaits for 10 seconds is cancelled."""
        limits = self._pool.limits
        turn_seconds = limits.turn_seconds or turn_limit()
        with ExitStack() as held:
            record = self._claim(held)
            model, earlier = model or record.model, self._history.latest
            run: Run[Result] = Run(
                self,
                max(record.last_sequence, earlier.ring.last_sequence if earlier else 0),
                can_approve=can_approve,
                model=model,
                turn_seconds=turn_seconds,
                reconnect_seconds=limits.reconnect_seconds,
            )
            agent = self.agent(model)
            self._history.add(run)
            self._pool.tasks.start_soon(self._perform, run, conduct, agent, held.pop_all())
        return run

    def _lock(self, held: ExitStack) -> None:
        unlock = None if self.run else self._store.try_lock(self.session_id, "turn")
        if unlock is None:
            raise ConflictError(f"Session {self.session_id} is in a turn. Wait for it to end, or cancel it.")
        held.callback(unlock)

    def _claim(self, held: ExitStack) -> SessionRecord:
        self._pool.keep(self)
        self._lock(held)
        if not self._store.is_ours(self.session_id):
            # Another process has gone on with the conversation, which our agent knows nothing of.
            self._release_agent()
            self._store.claim(self.session_id)
        return self.record

    async def _perform(
        self,
        run: Run[Result],
        conduct: Callable[[Run[Result]], Awaitable[Result]],
        agent: HotAgent,
        held: ExitStack,
    ) -> None:
        with held:
            try:
                await run.perform(conduct, agent)
            finally:
                self._rest()
                self._history.trim()
                self.save(last_sequence=run.ring.last_sequence)

    def _rest(self) -> None:
        if self._agent and not self.is_in_use:
            if self._agent.connection is None:
                self._agent.release()
            self._pool.agents.rest(self._agent)

    def _release_agent(self) -> None:
        if self._agent:
            self._agent.release()

    def agent(self, model: str | None) -> HotAgent:
        """The hot agent, or a new one that resumes the conversation. A change of model needs a new one."""
        if not (self._agent and self._agent.is_usable and self._agent.model == model):
            self._release_agent()
            self._agent = self._pool.agents.start(self.manifest, self.record, model)
        return self._agent

    def begin_turn(self, native_id: str) -> SessionRecord:
        record = self.record
        self._store.update(self.session_id, native_id=native_id, turns=record.turns + 1)
        return record

    def save(self, **columns: str | int | Usage | None) -> None:
        """A full disk must not cost the user an answer that has already been written."""
        try:
            self._store.update(self.session_id, **columns)
        except DartLabError as error:
            _log.warning("%s", error)

    async def models(self) -> tuple[Model, ...]:
        """What the agent offers. This starts it if need be, but makes no model request."""
        agent = self._agent
        if agent is None or not (agent.is_usable or agent.connection or self.run):
            with ExitStack() as held:
                agent = self.agent(self._claim(held).model)
        self._listing_models += 1
        try:
            await agent.settled.wait()
        finally:
            self._listing_models -= 1
            self._rest()
        if agent.connection is None:
            raise agent.error or DartLabError(f"{self.manifest.name} was stopped while it started.")
        return agent.connection.opened.models

    def subscribe(self, after_sequence: int = 0) -> AsyncGenerator[list[AgentEvent], None]:
        """Batches of the events after that number, up to the RUN_FINISHED of the latest run."""
        return self._history.replay(after_sequence, self.record.last_sequence)

    def cancel(self) -> bool:
        """Interrupt the run in progress. False if there is none."""
        if run := self.run:
            run.cancel()
        return run is not None

    def decide(self, approval_id: str, allow: bool) -> None:
        if self.run is None:
            raise NotFoundError(f"Session {self.session_id} has no turn that waits for an approval.")
        self.run.decide(approval_id, allow)

    async def delete(self) -> None:
        if run := self.run:
            run.cancel()
            await run.wait()
        with ExitStack() as held:
            self._lock(held)
            if self._agent:
                self._agent.release()
                await self._agent.gone.wait()
        self._store.delete(self.session_id)


class SessionPool:
    """Use it with `async with`. When the block ends, every run has finished and every agent is gone."""

    store: SessionStore
    tasks: TaskGroup
    agents: HotAgents

    def __init__(
        self,
        tools: ToolHost,
        instructions: str,
        *,
        limits: Limits = Limits(),  # noqa: B008 (immutable)
        find_manifest: Callable[[str], Manifest] = lambda runtime_id: load_manifests().get(runtime_id),
    ) -> None:
        self.limits = limits
        self._tools = tools
        self._instructions = instructions
        self._find_manifest = find_manifest
        self._sessions: dict[str, Session] = {}  # least recently used first
        # A caller may still hold one that has left the cache, and there must never be two of it.
        self._in_memory: WeakValueDictionary[str, Session] = WeakValueDictionary()
        self._is_open = False
        self._lifetime = self._live()

    async def __aenter__(self) -> Self:
        await self._lifetime.__aenter__()
        return self

    async def __aexit__(self, *error: Any) -> bool | None:
        return await self._lifetime.__aexit__(*error)

    @asynccontextmanager
    async def _live(self) -> AsyncIterator[None]:
        check_event_loop()
        with closing(SessionStore()) as self.store:
            async with background_tasks() as self.tasks:
                self.agents = HotAgents(
                    self.tasks, self.store, self._tools, self._instructions, self.limits, self._is_in_use
                )
                self._is_open = True
                try:
                    yield
                finally:
                    self._is_open = False
                    with anyio.move_on_after(_WIND_DOWN_SECONDS, shield=True):
                        for run in self.cancel_all():
                            await run.wait()

    def cancel_all(self) -> list[Run[Any]]:
        """Interrupt every run in progress, so that open streams end."""
        runs = [session.run for session in self._sessions.values() if session.run]
        for run in runs:
            run.cancel()
        return runs

    def create(self, manifest: Manifest, model: str | None = None) -> Session:
        self._require_open()
        return self.keep(Session(self, self.store.create(manifest.runtime_id, model).session_id, manifest))

    def get(self, session_id: str) -> Session:
        self._require_open()
        record = self.store.get(session_id)
        session = self.loaded(session_id)
        return self.keep(session or Session(self, session_id, self._find_manifest(record.runtime_id)))

    def loaded(self, session_id: str) -> Session | None:
        """The session if this process has it in memory. Only then can it be hot or running here."""
        return self._in_memory.get(session_id)

    async def close(self, session_id: str) -> None:
        """Cancel its run, stop its agent and forget it."""
        await self.get(session_id).delete()
        self._sessions.pop(session_id, None)

    def keep(self, session: Session) -> Session:
        """Mark it as the most recently used, and let go of the oldest cold ones."""
        self._require_open()
        self._sessions.pop(session.session_id, None)
        cold = [other for other in self._sessions.values() if not other.is_hot and not other.is_in_use]
        for other in cold[:-_SESSIONS_IN_MEMORY]:
            del self._sessions[other.session_id]
        self._sessions[session.session_id] = self._in_memory[session.session_id] = session
        return session

    def _require_open(self) -> None:
        if not self._is_open:
            raise ConflictError("DartLab is shutting down.")

    def _is_in_use(self, session_id: str) -> bool:
        return session_id in self._sessions and self._sessions[session_id].is_in_use
