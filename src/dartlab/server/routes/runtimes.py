"""The agent CLIs: readiness, preferences, and the plans that install, log in and connect."""

from collections.abc import Callable

import anyio
from fastapi import Response

from dartlab.base.settings import editing_settings, load_settings
from dartlab.runtime.drivers.contract import Model
from dartlab.runtime.manifest import ManifestProblem, load_manifests
from dartlab.runtime.plans import Action, Plan, Progress, apply_plan, check_digest, make_plan
from dartlab.runtime.readiness import set_default, statuses
from dartlab.runtime.setup import SetupPlan, apply_setup, setup_plan
from dartlab.runtime.status import RuntimeStatus
from dartlab.server.messages import (
    DefaultRuntime,
    JobEvent,
    ModelChoice,
    PlanApproval,
    Preferences,
    RuntimeChoice,
)
from dartlab.server.routing import Routes, Service
from dartlab.server.streams import job

routes = Routes("/api/agent/runtimes", "runtimes")
_BROWSER_LOGIN_SECONDS = 300


def _watched(report: Callable[[str], None]) -> Progress:
    return Progress(report, login_seconds=_BROWSER_LOGIN_SECONDS)


@routes.get("")
async def list_runtimes(service: Service, refresh: bool = False) -> list[RuntimeStatus]:
    return await statuses(service.tools, refresh=refresh)


@routes.get("/problems")
def list_manifest_problems() -> list[ManifestProblem]:
    """Manifests that could not be read, and so are missing from the list."""
    return load_manifests().problems


@routes.get("/default")
def get_preferences() -> Preferences:
    settings = load_settings()
    return Preferences(settings.default_runtime or None, settings.models)


@routes.post("/default")
def choose_default(body: DefaultRuntime) -> Preferences:
    set_default(body.runtime_id)
    return get_preferences()


@routes.post("/setup/plan")
async def plan_setup(service: Service, body: RuntimeChoice) -> SetupPlan:
    return await setup_plan(service.tools, body.runtime_id)


@routes.post("/setup/apply", events=JobEvent)
async def run_setup(service: Service, body: PlanApproval) -> RuntimeStatus | Response:
    check_digest((await setup_plan(service.tools, body.runtime_id)).digest, body.approved_digest)
    return await job(
        lambda report: apply_setup(service.tools, body.runtime_id, body.approved_digest, _watched(report)),
        body.stream,
    )


@routes.post("/{action}/apply", events=JobEvent)
async def run_plan(action: Action, body: PlanApproval) -> Plan | Response:
    # Checked here too, so that a stale digest is a 409 and not a stream that fails.
    check_digest(make_plan(body.runtime_id, action).digest, body.approved_digest)
    return await job(
        lambda report: apply_plan(body.runtime_id, action, body.approved_digest, _watched(report)),
        body.stream,
    )


@routes.get("/{id}")
async def get_runtime(service: Service, id: str) -> RuntimeStatus:
    return (await statuses(service.tools, runtime_id=id))[0]


@routes.post("/{id}/probe")
async def probe_runtime(service: Service, id: str) -> RuntimeStatus:
    """Check again, with no model request. This also lifts a blocked delivery."""
    return (await statuses(service.tools, runtime_id=id, refresh=True))[0]


@routes.get("/{id}/models")
async def list_runtime_models(service: Service, id: str) -> list[Model]:
    session = service.pool.create(load_manifests().get(id))
    try:
        return list(await session.models())
    finally:
        with anyio.CancelScope(shield=True):
            await service.pool.close(session.session_id)


@routes.post("/{id}/model")
def choose_model(id: str, body: ModelChoice) -> Preferences:
    runtime_id = load_manifests().get(id).runtime_id
    with editing_settings() as settings:
        settings.models.pop(runtime_id, None)
        if body.model:
            settings.models[runtime_id] = body.model
    return get_preferences()


@routes.get("/{id}/{action}/plan")
@routes.post("/{id}/{action}/plan")
def get_plan(id: str, action: Action) -> Plan:
    return make_plan(id, action)
