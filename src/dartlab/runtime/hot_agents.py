"""The agent processes that are kept running between turns. One task owns each."""

import logging
from collections.abc import Callable
from contextlib import ExitStack
from typing import NamedTuple

import anyio
from anyio.abc import TaskGroup

from dartlab.base.errors import ConflictError, DartLabError
from dartlab.runtime.connection import OPEN_SECONDS, Connection, OpenError, start
from dartlab.runtime.manifest import Manifest
from dartlab.runtime.session_store import SessionRecord, SessionStore
from dartlab.runtime.tasks import Signal
from dartlab.runtime.tool_access import ToolHost

_HANDOVER_SECONDS = 15.0
_HANDOVER_POLL_SECONDS = 0.02
_OWNER_POLL_SECONDS = 0.5
_log = logging.getLogger(__name__)


class Limits(NamedTuple):
    hot_sessions: int = 4
    idle_seconds: float = 15 * 60
    open_seconds: float = OPEN_SECONDS
    turn_seconds: float | None = None  # None: DARTLAB_AGENT_TURN_TIMEOUT_SECONDS, or 300
    reconnect_seconds: float = 10


class HotAgent:
    """One session's agent, from the wait for a free place until its processes are gone."""

    def __init__(self, manifest: Manifest, record: SessionRecord, model: str | None) -> None:
        self.manifest = manifest
        self.record = record
        self.model = model
        self.starting: Connection | None = None
        self.connection: Connection | None = None  # once it has opened
        self.error: DartLabError | None = None
        self.notices: list[str] = []  # for the next turn to pass on
        self.is_queued = False
        self.under_way = anyio.Event()  # spawned, or made to wait
        self.settled = anyio.Event()  # there is a connection, or there never will be
        self.gone = anyio.Event()
        self.scope = anyio.CancelScope()
        self.last_used = anyio.current_time()

    @property
    def is_usable(self) -> bool:
        return not self.is_leaving and (self.connection is None or self.connection.is_usable)

    @property
    def is_leaving(self) -> bool:
        return self.scope.cancel_called or self.gone.is_set() or self.error is not None

    def release(self) -> None:
        self.scope.cancel()


class HotAgents:
    def __init__(
        self,
        tasks: TaskGroup,
        store: SessionStore,
        tools: ToolHost,
        instructions: str,
        limits: Limits,
        is_in_use: Callable[[str], bool],
    ) -> None:
        self._tasks = tasks
        self._store = store
        self._tools = tools
        self._instructions = instructions
        self._limits = limits
        self._is_in_use = is_in_use
        self._running: list[HotAgent] = []
        self._waiting: list[HotAgent] = []
        self._changed = Signal()

    def start(self, manifest: Manifest, record: SessionRecord, model: str | None) -> HotAgent:
        agent = HotAgent(manifest, record, model)
        self._tasks.start_soon(self._own, agent, name=f"agent of session {record.session_id}")
        return agent

    def rest(self, agent: HotAgent) -> None:
        """Its session has finished with it for now."""
        agent.last_used = anyio.current_time()
        self._changed.notify()

    async def _own(self, agent: HotAgent) -> None:
        try:
            with agent.scope, ExitStack() as held:
                await self._take_over(agent, held)
                await self._take_place(agent, held)
                await self._run(agent)
        except DartLabError as error:
            agent.error = error
        except Exception as error:
            _log.exception("The agent of session %s failed", agent.record.session_id)
            agent.error = DartLabError(f"DartLab could not run {agent.manifest.name}: {error!r}")
        finally:
            for event in (agent.under_way, agent.settled, agent.gone):
                event.set()
            self._changed.notify()

    async def _take_over(self, agent: HotAgent, held: ExitStack) -> None:
        """Wait for the session's last agent to end, here or elsewhere: a conversation has one writer."""
        with anyio.move_on_after(_HANDOVER_SECONDS):
            while not (unlock := self._store.try_lock(agent.record.session_id, "agent")):
                agent.under_way.set()
                await anyio.sleep(_HANDOVER_POLL_SECONDS)
            held.callback(unlock)
            return
        raise ConflictError("Another DartLab process has this session's agent running and did not let it go.")

    async def _take_place(self, agent: HotAgent, held: ExitStack) -> None:
        self._waiting.append(agent)
        try:
            while (ahead := self._waiting.index(agent)) >= (
                free := self._limits.hot_sessions - len(self._running)
            ):
                staying = [other for other in self._running if other.is_usable]
                if ahead >= free + len(self._running) - len(staying):
                    idle = [other for other in staying if not self._is_in_use(other.record.session_id)]
                    if idle:
                        min(idle, key=lambda other: other.last_used).release()
                    agent.is_queued = not idle
                agent.under_way.set()
                await self._changed.wait()
        finally:
            self._waiting.remove(agent)
            agent.is_queued = False
        self._running.append(agent)
        held.callback(self._running.remove, agent)

    async def _run(self, agent: HotAgent) -> None:
        try:
            await self._connect(agent, agent.record.native_id)
        except OpenError as error:
            if error.cause != "lost" or agent.record.native_id is None:
                raise
            agent.notices.append(
                f"{agent.manifest.name} no longer has this conversation, so it was started afresh "
                "and the agent does not remember the earlier questions."
            )
            await self._connect(agent, None)

    async def _connect(self, agent: HotAgent, resume: str | None) -> None:
        session_id = agent.record.session_id
        cwd = self._store.workspace(agent.record)
        with self._tools.attach(session_id) as tools:
            async with start(
                agent.manifest,
                tools=tools,
                instructions=self._instructions,
                cwd=cwd,
                resume=resume,
                model=agent.model,
            ) as connection:
                agent.starting = connection
                agent.under_way.set()
                await connection.open(self._limits.open_seconds)
                agent.connection = connection
                agent.settled.set()
                while connection.is_usable and (self._is_in_use(session_id) or self._is_worth_keeping(agent)):
                    with anyio.move_on_after(min(_OWNER_POLL_SECONDS, self._limits.idle_seconds)):
                        await connection.child.wait()
                agent.release()

    def _is_worth_keeping(self, agent: HotAgent) -> bool:
        is_recent = anyio.current_time() - agent.last_used < self._limits.idle_seconds
        return is_recent and self._store.is_ours(agent.record.session_id)
