"""Ctrl+C in bounded time. Uvicorn waits for open requests before it tells the application anything."""

import asyncio
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from types import FrameType

import anyio
from sse_starlette.sse import AppStatus

# Long enough for an interrupted agent to end its turn, so that its caller still gets the result.
GRACE_SECONDS = 4


class Shutdown:
    def __init__(self, on_begin: Callable[[], object]) -> None:
        self._on_begin = on_begin
        self._deadline = float("inf")
        self._requests: set[anyio.CancelScope] = set()

    @contextmanager
    def watching_signals(self) -> Iterator[None]:
        """Hear the signals first, then pass them to the ASGI server's own handlers."""
        loop = asyncio.get_running_loop()
        previous = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}

        def hear(number: int, frame: FrameType | None) -> None:
            loop.call_soon_threadsafe(self._begin)
            if callable(handler := previous[signal.Signals(number)]):
                handler(number, frame)

        with ExitStack() as restore:
            if threading.current_thread() is threading.main_thread():
                for number, handler in previous.items():
                    if callable(handler):
                        signal.signal(number, hear)
                        restore.callback(signal.signal, number, handler)
            yield

    @contextmanager
    def bounding(self) -> Iterator[None]:
        """The block is cancelled if it outlasts the grace period."""
        with anyio.CancelScope(deadline=self._deadline) as scope:
            self._requests.add(scope)
            try:
                yield
            finally:
                self._requests.remove(scope)

    def _begin(self) -> None:
        AppStatus.should_exit = True  # starts the same grace period for event streams
        self._deadline = min(self._deadline, asyncio.get_running_loop().time() + GRACE_SECONDS)
        for scope in self._requests:
            scope.deadline = self._deadline
        self._on_begin()
