"""One run: from RUN_STARTED to exactly one RUN_FINISHED, with one or more agent turns between."""

import logging
import math
import uuid
from collections.abc import AsyncGenerator, Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any, Generic, Protocol, TypeVar

import anyio
import msgspec

from dartlab.base.errors import DartLabError, NotFoundError
from dartlab.runtime.connection import Connection
from dartlab.runtime.events import (
    APPROVAL,
    AgentEvent,
    Custom,
    RunError,
    RunFinished,
    RunStarted,
    StateDelta,
    StateSnapshot,
    notice,
)
from dartlab.runtime.hot_agents import HotAgent
from dartlab.runtime.ring import Ring
from dartlab.runtime.tasks import Signal, background_tasks
from dartlab.runtime.turn import TurnResult, TurnStatus

if TYPE_CHECKING:
    from dartlab.runtime.sessions import Session

_log = logging.getLogger(__name__)


class Outcome(Protocol):
    @property
    def status(self) -> TurnStatus: ...

    @property
    def error(self) -> str | None: ...


Result = TypeVar("Result", bound=Outcome)


class Run(Generic[Result]):
    def __init__(
        self,
        session: "Session",
        after_sequence: int,
        *,
        can_approve: bool,
        model: str | None,
        turn_seconds: float,
        reconnect_seconds: float,
    ) -> None:
        self.session_id = session.session_id
        self.turn_id = uuid.uuid4().hex[:16]
        self.ring = Ring(self.session_id, self.turn_id, after_sequence)
        self.cancelled = False
        self.is_finished = False
        self._session = session
        self._can_approve = can_approve
        self._model = model
        self._turn_seconds = turn_seconds
        self._reconnect_seconds = reconnect_seconds
        self._changed = Signal()
        self._consumers = 0
        self._unattended = anyio.CancelScope(deadline=anyio.current_time() + reconnect_seconds)
        self._starting = anyio.CancelScope()
        self._first_agent: HotAgent | None = None
        self._connection: Connection | None = None
        self._last_turn = TurnResult("failed")
        self._result: Result | Exception = DartLabError("DartLab shut down before the answer was finished.")
        self.emit(RunStarted(self.session_id, self.turn_id))

    def emit(self, *events: AgentEvent) -> None:
        """Call it on the event loop's thread. Events after the end are dropped."""
        if not self.is_finished:
            self.ring.extend(events)
            self._changed.notify()

    async def turn(self, prompt: str) -> TurnResult:
        """Ask the agent, starting it again if it has gone. A failure is a result, never an exception."""
        try:
            self._last_turn = await self._turn(prompt)
        except DartLabError as error:
            self._last_turn = TurnResult("failed", error=str(error))
        return self._last_turn

    async def _turn(self, prompt: str) -> TurnResult:
        began = anyio.current_time()
        if self.cancelled:
            return TurnResult("cancelled")
        agent, self._first_agent = self._first_agent, None
        # One that could not open has the reason to report, and a second try would only double the wait.
        if agent is None or agent.connection:
            agent = self._session.agent(self._model)
        with anyio.CancelScope(deadline=began + self._turn_seconds) as self._starting:
            await agent.under_way.wait()
            if agent.is_queued:
                self.emit(notice("Every agent is busy with another session. Waiting for one to finish."))
            await agent.settled.wait()
        if self.cancelled:
            return TurnResult("cancelled")
        if agent.connection is None:
            raise agent.error or DartLabError(self._why_not_started(agent))
        opened = agent.connection.opened
        notices, agent.notices = agent.notices, []
        record = self._session.begin_turn(opened.native_id)
        state = {
            "runtimeId": record.runtime_id,
            "model": opened.model or self._model,
            "billing": opened.billing,
        }
        self.emit(StateSnapshot(state | {"usage": msgspec.to_builtins(record.usage)}), *map(notice, notices))
        self._connection = agent.connection
        try:
            spent = anyio.current_time() - began
            result = await agent.connection.turn(
                prompt, emit=self._hear, seconds=self._turn_seconds, spent=spent
            )
        finally:
            self._connection = None
        usage = record.usage + result.usage
        # A model that the runtime refused must not become the session's.
        self._session.save(usage=usage, model=record.model if result.status == "failed" else self._model)
        if usage != record.usage:
            self.emit(StateDelta([{"op": "replace", "path": "/usage", "value": msgspec.to_builtins(usage)}]))
        return msgspec.structs.replace(result, notices=(*notices, *result.notices))

    def _why_not_started(self, agent: HotAgent) -> str:
        limit = f"{self._turn_seconds:g} seconds"
        if agent.starting is None:
            return f"Every agent stayed busy with another session for {limit}. Try again."
        return agent.starting.with_output(f"{agent.manifest.name} did not finish starting in {limit}")

    def _hear(self, events: list[AgentEvent]) -> None:
        self.emit(*events)
        if self._can_approve or self._connection is None:
            return
        for event in events:
            if isinstance(event, Custom) and event.name == APPROVAL:
                why = f"Refused, as there is no one to ask: {event.value['title']}"
                with suppress(NotFoundError):  # The agent withdrew it in the same breath.
                    self._connection.decide(event.value["approvalId"], allow=False, why=why)

    def decide(self, approval_id: str, allow: bool) -> None:
        if self._connection is None:
            raise NotFoundError(f"No approval {approval_id!r} is waiting for a decision.")
        self._connection.decide(approval_id, allow)

    def cancel(self) -> None:
        if not self.is_finished:
            self.cancelled = True
            self._starting.cancel()
            if self._connection:
                self._connection.interrupt()

    async def events(self, after_sequence: int = 0) -> AsyncGenerator[list[AgentEvent], None]:
        """This run's events in batches, up to its RUN_FINISHED."""
        with self._attended():
            while True:
                if events := self.ring.read(after_sequence):
                    after_sequence = events[-1].sequence
                    yield events
                elif self.is_finished:
                    return
                else:
                    await self._changed.wait()

    async def wait(self) -> None:
        while not self.is_finished:
            await self._changed.wait()

    async def result(self) -> Result:
        """What `conduct` returned. If it raised, so does this."""
        with self._attended():
            await self.wait()
        if isinstance(self._result, Exception):
            raise self._result
        return self._result

    @contextmanager
    def _attended(self) -> Iterator[None]:
        self._consumers += 1
        self._unattended.deadline = math.inf
        try:
            yield
        finally:
            self._consumers -= 1
            if not self._consumers and not self.is_finished:
                self._unattended.deadline = anyio.current_time() + self._reconnect_seconds

    async def _cancel_when_abandoned(self) -> None:
        with self._unattended:
            await anyio.sleep_forever()
        self.cancel()

    async def perform(self, conduct: "Callable[[Run[Result]], Awaitable[Result]]", agent: HotAgent) -> None:
        """Run `conduct`, and publish the end whatever happens."""
        self._first_agent = agent
        try:
            async with background_tasks() as tasks:
                tasks.start_soon(self._cancel_when_abandoned)
                # The agent starts up while `conduct` does its imports and preparation, not after them.
                await agent.under_way.wait()
                self._result = await conduct(self)
        except Exception as error:
            if not isinstance(error, DartLabError):
                _log.exception("Run %s failed", self.turn_id)
            self._result = error
        except BaseException:
            self.cancelled = True
            raise
        finally:
            self._finish()

    def _finish(self) -> None:
        result: Any = self._result
        if isinstance(result, Exception):
            status = "cancelled" if self.cancelled else "failed"
            error = str(result) if isinstance(result, DartLabError) else f"DartLab failed: {result!r}"
            result = {
                "status": status,
                "answer": self._last_turn.answer,
                "error": error,
                "sessionId": self.session_id,
                "runtimeId": self._session.manifest.runtime_id,
                "refs": [],
                "quality": {"status": "failed", "figures": []},
            }
        else:
            status, error = result.status, result.error or "The run failed."
        failure = [RunError(error, "failed")] if status == "failed" else []
        self.emit(*failure, RunFinished(self.session_id, self.turn_id, result))
        self.is_finished = True
