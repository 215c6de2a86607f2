"""Conversations: their events, cancelling, approvals and models."""

from typing import Annotated

import msgspec
from fastapi import Header, Query, Response

from dartlab.runtime.drivers.contract import Model
from dartlab.runtime.events import AnyEvent
from dartlab.runtime.session_store import SessionRecord
from dartlab.server.messages import ApprovalDecision, Cancellation, NewSession
from dartlab.server.routing import Routes, Service
from dartlab.server.streams import run_stream

routes = Routes("/api/agent/sessions", "sessions")


class SessionView(SessionRecord, frozen=True):
    hot: bool  # its agent is running in this server
    running: bool  # it is in a turn in this server


def _view(service: Service, record: SessionRecord) -> SessionView:
    session = service.pool.loaded(record.session_id)
    return SessionView(
        **msgspec.structs.asdict(record),
        hot=bool(session and session.is_hot),
        running=bool(session and session.run),
    )


@routes.get("")
async def list_sessions(
    service: Service, limit: Annotated[int, Query(ge=1, le=1000)] = 100
) -> list[SessionView]:
    return [_view(service, record) for record in service.pool.store.recent(limit)]


@routes.post("")
async def create_session(service: Service, body: NewSession) -> SessionView:
    session = await service.create_session(body.runtime_id, body.model)
    return _view(service, session.record)


@routes.get("/{id}")
async def get_session(service: Service, id: str) -> SessionView:
    return _view(service, service.pool.store.get(id))


@routes.delete("/{id}")
async def delete_session(service: Service, id: str) -> None:
    await service.pool.close(id)


@routes.get("/{id}/events", events=AnyEvent)
async def read_events(
    service: Service,
    id: str,
    after_sequence: Annotated[int, Query(alias="afterSequence", ge=0)] = 0,
    last_event_id: Annotated[int, Header(ge=0)] = 0,
) -> Response:
    """The events after that sequence number, up to the end of the latest run. RAW events are included."""
    # EventSource reconnects to the same URL, so the header is the later of the two.
    return run_stream(service.pool.get(id).subscribe(last_event_id or after_sequence), raw=True)


@routes.post("/{id}/cancel")
async def cancel_turn(service: Service, id: str) -> Cancellation:
    return Cancellation(service.pool.get(id).cancel())


@routes.post("/{id}/approval")
async def decide_approval(service: Service, id: str, body: ApprovalDecision) -> None:
    service.pool.get(id).decide(body.approval_id, body.allow)


@routes.get("/{id}/models")
async def list_session_models(service: Service, id: str) -> list[Model]:
    return list(await service.pool.get(id).models())
