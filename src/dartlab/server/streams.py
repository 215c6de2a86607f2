"""Server-sent events: a run's events, and the progress of a long job."""

import asyncio
import functools
import math
import threading
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable, Iterable
from contextlib import aclosing
from typing import TypeVar

import anyio
import msgspec
from fastapi import Response
from sse_starlette import EventSourceResponse
from starlette.background import BackgroundTask

from dartlab.runtime.events import AgentEvent, Raw
from dartlab.server.messages import JobDone, JobEvent, JobFailed, JobProgress
from dartlab.server.replies import explain
from dartlab.server.routing import in_thread
from dartlab.server.shutdown import GRACE_SECONDS

Batches = AsyncGenerator[list[AgentEvent], None]
Report = Callable[[str], None]
Result = TypeVar("Result")
_STALLED_READER_SECONDS = 60
_encode = msgspec.json.Encoder().encode

# CRLF, the library's default, breaks AG-UI's parser.
event_source = functools.partial(
    EventSourceResponse,
    sep="\n",
    send_timeout=_STALLED_READER_SECONDS,
    shutdown_grace_period=GRACE_SECONDS,
)


def frames(events: Iterable[tuple[int, object]]) -> bytes:
    """A whole batch in one write. JSON escapes CR and LF, the only line ends that SSE knows."""
    return b"".join(b"id: %d\ndata: %b\n\n" % (sequence, _encode(event)) for sequence, event in events)


def run_stream(batches: Batches, *, raw: bool = False) -> Response:
    async def chunks() -> AsyncIterator[bytes]:
        async with aclosing(batches):
            async for batch in batches:
                yield frames((event.sequence, event) for event in batch if raw or type(event) is not Raw)

    return event_source(chunks())


async def job(work: Callable[[Report], Awaitable[Result]], stream: bool) -> Result | Response:
    """`work` is given a way to report a line of progress. It is cancelled if the client leaves."""
    if not stream:
        return await work(lambda line: None)
    sender, receiver = anyio.create_memory_object_stream[JobEvent](math.inf)

    async def perform() -> None:
        with sender:
            try:
                result = await work(lambda line: sender.send_nowait(JobProgress(line)))
            except Exception as error:
                sender.send_nowait(JobFailed(explain(error)[1]))
            else:
                sender.send_nowait(JobDone(result))

    async def chunks() -> AsyncIterator[bytes]:
        async for event in receiver:
            yield b"data: %b\n\n" % _encode(event)

    async def close() -> None:
        receiver.close()

    return event_source(chunks(), data_sender_callable=perform, background=BackgroundTask(close))


class _Abandoned(BaseException):
    """Not an Exception, which work that carries on past its failures would swallow."""


async def reporting_from_thread(work: Callable[[Report], Result], report: Report) -> Result:
    """Blocking work as a job. A thread cannot be cancelled, so it stops at its next line of progress."""
    loop, abandoned = asyncio.get_running_loop(), threading.Event()

    def deliver(line: str) -> None:
        if not abandoned.is_set():
            report(line)

    def relay(line: str) -> None:
        if abandoned.is_set():
            raise _Abandoned
        loop.call_soon_threadsafe(deliver, line)

    try:
        return await in_thread(lambda: work(relay))
    finally:
        abandoned.set()
