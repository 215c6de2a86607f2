"""The service for code that blocks. Its event loop has a thread of its own, so this also works in Jupyter."""

import queue
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import ExitStack, aclosing, suppress
from functools import partial
from typing import TYPE_CHECKING, Self, TypeVar

from anyio.from_thread import BlockingPortal, start_blocking_portal

from dartlab.base.errors import NotFoundError
from dartlab.research.result import AskRequest, AskResult
from dartlab.research.service import ResearchService
from dartlab.runtime.events import AgentEvent
from dartlab.runtime.sessions import Run

if TYPE_CHECKING:
    from dartlab.runtime.status import RuntimeStatus

T = TypeVar("T")
# A wait without a timeout ignores Ctrl+C: on Windows always, and elsewhere once Polars is imported.
_POLL_SECONDS = 0.1


class Asking:
    """A run in progress."""

    def __init__(self, portal: BlockingPortal, run: Run[AskResult]) -> None:
        self._portal = portal
        self._run = run
        self._batches: queue.SimpleQueue[list[AgentEvent]] = queue.SimpleQueue()
        self._result: Future[AskResult] = portal.start_task_soon(self._follow)
        self._result.add_done_callback(lambda _: self._batches.put([]))

    async def _follow(self) -> AskResult:
        async with aclosing(self._run.events()) as batches:
            async for batch in batches:
                self._batches.put(batch)
        return await self._run.result()

    def batches(self) -> Iterator[list[AgentEvent]]:
        """Events until the run ends, and an empty batch after each quiet tenth of a second."""
        while not (self._result.done() and self._batches.empty()):
            try:
                yield self._batches.get(timeout=_POLL_SECONDS)
            except queue.Empty:
                yield []

    def result(self) -> AskResult:
        for _ in self.batches():
            pass
        return self._result.result()

    def cancel(self) -> None:
        if not self._result.done():
            self._portal.call(self._run.cancel)

    def decide(self, approval_id: str, allow: bool) -> None:
        with suppress(NotFoundError):  # the agent withdrew the request while the user thought about it
            self._portal.call(self._run.decide, approval_id, allow)


class Client:
    """When it is closed, no agent process is left."""

    def __init__(self) -> None:
        with ExitStack() as held:
            self._portal = held.enter_context(start_blocking_portal(name="dartlab"))
            self.service = held.enter_context(self._portal.wrap_async_context_manager(ResearchService()))
            self._held = held.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._held.close()

    def start(self, request: AskRequest) -> Asking:
        return Asking(self._portal, self._call(partial(self.service.start, request)))

    def _call(self, work: Callable[[], Awaitable[T]]) -> T:
        future = self._portal.start_task_soon(work)
        try:
            while not wait([future], _POLL_SECONDS).done:
                pass
            return future.result()
        finally:
            future.cancel()  # Ctrl+C while runtimes are probed

    def statuses(self, runtime_id: str | None, *, refresh: bool) -> "list[RuntimeStatus]":
        from dartlab.runtime.readiness import statuses

        return self._call(partial(statuses, self.service.tools, runtime_id=runtime_id, refresh=refresh))
