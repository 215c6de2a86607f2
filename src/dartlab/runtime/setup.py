"""From nothing to a ready default runtime. A step that is done is skipped, so running it again resumes."""

from typing import Literal

import msgspec

from dartlab.base.errors import ConflictError, DartLabError
from dartlab.runtime.manifest import load_manifests
from dartlab.runtime.plans import Action, Progress, apply_plan, check_digest, digest_of, make_plan
from dartlab.runtime.readiness import set_default, statuses
from dartlab.runtime.status import RuntimeStatus
from dartlab.runtime.tool_access import ToolHost


class SetupStep(msgspec.Struct, frozen=True):
    name: Literal["install", "login", "grounding", "default"]
    summary: str
    done: bool
    argv: tuple[str, ...] = ()


class SetupPlan(msgspec.Struct, frozen=True, rename="camel"):
    runtime_id: str
    display_name: str
    official_url: str
    steps: tuple[SetupStep, ...]
    digest: str


async def setup_choices(tools: ToolHost, runtime_id: str | None = None) -> list[SetupPlan]:
    """The named runtime's plan; or else the default's, or those of the runtimes furthest along."""
    found = await statuses(tools, runtime_id=runtime_id)

    def rank(status: RuntimeStatus) -> tuple[bool, ...]:
        return status.is_default, status.investment_ready, status.readiness.install

    best = max(map(rank, found))
    return [_plan(status) for status in found if rank(status) == best]


async def setup_plan(tools: ToolHost, runtime_id: str | None = None) -> SetupPlan:
    choices = await setup_choices(tools, runtime_id)
    if len(choices) > 1:
        ids = ", ".join(plan.runtime_id for plan in choices)
        raise ConflictError(f"Choose the runtime to set up ({ids}): dartlab setup ID --yes")
    return choices[0]


async def apply_setup(
    tools: ToolHost, runtime_id: str | None, approved_digest: str | None, progress: Progress
) -> RuntimeStatus:
    """`approved_digest` is None only for `--yes`, which approves whatever the plan is."""
    if runtime_id is None or approved_digest is not None:
        plan = await setup_plan(tools, runtime_id)
        runtime_id = plan.runtime_id
        if approved_digest is not None:
            check_digest(plan.digest, approved_digest)
    manifest = load_manifests().get(runtime_id)

    async def recheck() -> RuntimeStatus:
        progress.report(f"Checking {manifest.name}...")
        return (await statuses(tools, runtime_id=runtime_id, refresh=True))[0]

    async def run(action: Action) -> RuntimeStatus:
        await apply_plan(runtime_id, action, make_plan(runtime_id, action).digest, progress)
        return await recheck()

    status = await recheck()
    if not status.readiness.install:
        status = await run("install")
    if status.readiness.auth is False:
        status = await run("login")
    if not status.investment_ready:
        raise DartLabError(status.advice)
    if not status.is_default:
        set_default(runtime_id)
    return msgspec.structs.replace(status, is_default=True)


def _plan(status: RuntimeStatus) -> SetupPlan:
    manifest = load_manifests().get(status.runtime_id)
    program = status.executable or manifest.executable_candidates[0]
    login = () if manifest.login_args is None else (program, *manifest.login_args)
    steps = (
        SetupStep("install", f"Install {manifest.name}", status.readiness.install, manifest.install_args),
        SetupStep("login", "Log in with its own command", status.readiness.auth is True, login),
        SetupStep("grounding", "Prove that DartLab's tools reach it", status.investment_ready),
        SetupStep("default", "Make it the default runtime", status.is_default),
    )
    digest = digest_of((manifest.runtime_id, manifest.official_url, steps))
    return SetupPlan(manifest.runtime_id, manifest.name, manifest.official_url, steps, digest)
