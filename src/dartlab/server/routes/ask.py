"""Asking a question: plain, streamed, and as AG-UI."""

from collections.abc import AsyncIterator
from contextlib import aclosing, suppress
from typing import Annotated, Any

from fastapi import Depends, Request, Response
from msgspec.structs import replace

from dartlab.base.errors import NotFoundError
from dartlab.research.result import AskRequest, AskResult
from dartlab.runtime.events import AnyEvent
from dartlab.runtime.run import Run
from dartlab.server.agui import ForwardedProps, RunAgentInput, Translator
from dartlab.server.messages import AskBody
from dartlab.server.routing import MIB, Routes, Service
from dartlab.server.streams import event_source, frames, run_stream

routes = Routes("/api", "ask")
_REMEMBERED_THREADS = 1000


async def _threads(request: Request) -> dict[int, str]:
    """The session of each AG-UI thread, least recently used first."""
    threads: dict[int, str] = request.state.threads
    return threads


Threads = Annotated[dict[int, str], Depends(_threads)]


@routes.post("/ask", events=AnyEvent)
async def ask(service: Service, body: AskBody) -> AskResult | Response:
    """Ask the user's agent, and check every figure in its answer."""
    run = await _start(service, body.request(body.question, streamed=body.stream))
    if body.stream:
        return run_stream(run.events())
    try:
        return await run.result()
    finally:
        run.cancel()  # a plain request has no sequence to come back with


@routes.post("/agui", events=dict[str, Any], max_bytes=16 * MIB)
async def agui(service: Service, threads: Threads, body: RunAgentInput) -> Response:
    """Answer the last user message of an AG-UI thread, in AG-UI 1.0 events."""
    thread = hash(body.thread_id)  # the id itself may be of any length
    asked = (body.forwarded_props or ForwardedProps()).request(body.question, streamed=True)
    if not asked.session_id and (known := threads.get(thread) or body.session_in_state):
        with suppress(NotFoundError):  # it was deleted, so the thread starts afresh
            asked = replace(asked, session_id=service.pool.get(known).session_id)
    run = await _start(service, asked)
    threads.pop(thread, None)
    threads[thread] = run.session_id
    if len(threads) > _REMEMBERED_THREADS:
        del threads[next(iter(threads))]

    async def chunks() -> AsyncIterator[bytes]:
        translator = Translator(body)
        try:
            async with aclosing(run.events()) as batches:
                async for batch in batches:
                    yield frames(translator.translate(batch))
        finally:
            run.cancel()  # an AG-UI client stops a run by closing it, and never reconnects

    return event_source(chunks())


async def _start(service: Service, request: AskRequest) -> Run[AskResult]:
    """Stop, then ask again at once, must work: a cancelled turn is waited for instead of being a conflict."""
    session = service.pool.loaded(request.session_id or "")
    if session and session.run and session.run.cancelled:
        await session.run.wait()
    return await service.start(request)
