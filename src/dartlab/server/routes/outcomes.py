"""The outcome ledger, and the evidence behind each outcome."""

from typing import Annotated

from fastapi import Query

from dartlab.evidence.outcomes import Outcome, OutcomeSummary
from dartlab.research.evidence_view import EvidenceView, open_evidence
from dartlab.server.messages import OpenedRef
from dartlab.server.routing import Routes, Service

routes = Routes("/api/agent/product-outcomes", "outcomes")


@routes.get("")
def list_outcomes(service: Service, limit: Annotated[int, Query(ge=0, le=1000)] = 50) -> OutcomeSummary:
    return service.outcomes.summary(limit)


@routes.get("/{id}")
def get_outcome(service: Service, id: str) -> Outcome:
    return service.outcomes.get(id)


@routes.get("/{id}/evidence/{ref}")
def get_evidence(service: Service, id: str, ref: str) -> EvidenceView:
    """The ref with its table, inputs and history. Reading it verifies nothing."""
    return open_evidence(service.journal, id, ref)


@routes.post("/{id}/verify")
def verify_outcome(service: Service, id: str, body: OpenedRef) -> Outcome:
    """The user opened this ref. On a later day than the first time, that is coming back to it."""
    service.outcomes.verify(id, body.ref_id)
    return service.outcomes.retain(id)
