"""The stored data: its freshness, syncing it, the sources' keys, and finding a company."""

import functools
from typing import Annotated

from fastapi import Query, Response

from dartlab.base.home import isolated_data
from dartlab.data import companies
from dartlab.data.keys import KeyStatus, key_statuses, set_key
from dartlab.data.model import Entity
from dartlab.data.status import DataStatus, status
from dartlab.data.sync import SyncReport, sync
from dartlab.research import demo
from dartlab.server.messages import JobEvent, KeyBody, SyncBody
from dartlab.server.routing import Routes
from dartlab.server.streams import job, reporting_from_thread

routes = Routes("/api", "data")


@routes.get("/data/status")
def get_data_status() -> DataStatus:
    return status()


@routes.post("/data/sync", events=JobEvent)
async def sync_data(body: SyncBody) -> SyncReport | Response:
    """With no company and no market, refresh the companies that were fetched before."""
    work = functools.partial(sync, body.companies, body.markets, force=body.force)
    return await job(functools.partial(reporting_from_thread, work), body.stream)


@routes.get("/data/keys")
def list_keys() -> list[KeyStatus]:
    """Which keys are set. No route returns a key."""
    return key_statuses()


@routes.post("/data/keys/{source}")
def save_key(source: str, body: KeyBody) -> list[KeyStatus]:
    set_key(source, body.value)
    return key_statuses()


@routes.get("/companies")
def search_companies(
    q: str,
    limit: Annotated[int, Query(ge=1, le=100)] = 10,
    runtime_id: Annotated[str | None, Query(alias="runtimeId")] = None,
) -> list[Entity]:
    """By name, code or ticker. With the demo's runtime id, among its invented companies."""
    if runtime_id != demo.RUNTIME_ID:
        return companies.search(q, limit)
    with isolated_data(demo.data_folder()):
        demo.prepare_data()
        invented = companies.directory()
        found = companies.search(q, 1000) if q.strip() else invented.values()
        return [company for company in found if company.id in invented][:limit]
