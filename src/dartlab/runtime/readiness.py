"""Which runtimes can answer, and which one to use. Reading the cache imports nothing heavy."""

from collections.abc import Sequence
from pathlib import Path

import msgspec

from dartlab.base.errors import ConflictError, NotFoundError
from dartlab.base.settings import editing_settings, load_settings
from dartlab.runtime.launch import find_executable, why_not_found
from dartlab.runtime.manifest import Manifest, load_manifests
from dartlab.runtime.readiness_store import (
    DeliveryRecord,
    Probe,
    clear_block,
    fresh_probe,
    load_delivery,
    program_stats,
    record_delivery,
    save_probe,
)
from dartlab.runtime.registration import registration
from dartlab.runtime.status import Readiness, RuntimeStatus
from dartlab.runtime.tool_access import ToolHost

__all__ = ["RuntimeStatus", "cached_statuses", "choose_runtime", "record_delivery", "set_default", "statuses"]

ANALYSIS_TOOL = "EngineCall"


def cached_statuses(runtime_id: str | None = None) -> list[RuntimeStatus] | None:
    """None when some runtime has to be probed."""
    known = [(manifest, _cached_probe(manifest)) for manifest in _select(runtime_id)]
    found = [_status(manifest, probe) for manifest, probe in known if probe]
    return found if len(found) == len(known) else None


async def statuses(
    tools: ToolHost, *, runtime_id: str | None = None, refresh: bool = False
) -> list[RuntimeStatus]:
    """`refresh` is the explicit recheck: it probes again and lifts a blocked delivery."""
    manifests = _select(runtime_id)
    if refresh:
        for manifest in manifests:
            clear_block(manifest.runtime_id)
    return await _statuses(tools, manifests, reprobe=refresh)


async def choose_runtime(tools: ToolHost, named: str | None) -> Manifest:
    """A default that is not ready is an error: the question must not go to another vendor unasked."""
    catalog = load_manifests()
    if named:
        return catalog.get(named)
    default = load_settings().default_runtime
    try:
        candidates = _select(default)
    except NotFoundError as error:
        raise ConflictError(f"The default runtime is gone. {error} Next: dartlab agent default ID") from error
    was_cached = [manifest for manifest in candidates if _cached_probe(manifest)]
    found = await _statuses(tools, candidates, reprobe=False)
    if not any(status.grounded_ready for status in found):
        await _statuses(tools, was_cached, reprobe=True)  # the failure on record may have passed
        found = await _statuses(tools, candidates, reprobe=False)
    ready = [status for status in found if status.grounded_ready]
    if len(ready) == 1:
        return catalog.get(ready[0].runtime_id)
    if ready:
        names = " and ".join(status.display_name for status in ready)
        flags = " or ".join(f"--runtime {status.runtime_id}" for status in ready)
        raise ConflictError(
            f"{names} are ready and none is the default. Add {flags}, or run: dartlab agent default ID"
        )
    installed = [status for status in found if status.readiness.install or default]
    if not installed:
        raise ConflictError(
            f"No agent CLI is installed. Next: dartlab setup ID (one of {', '.join(catalog.manifests)}), "
            "or see DartLab work without one: dartlab demo"
        )
    reasons = (f"{status.runtime_id}: {status.advice}" for status in installed)
    opening = "The default runtime is not ready." if default else "No runtime is ready."
    raise ConflictError("\n  ".join((opening, *reasons)))


def set_default(runtime_id: str) -> Manifest:
    manifest = load_manifests().get(runtime_id)
    with editing_settings() as settings:
        settings.default_runtime = manifest.runtime_id
    return manifest


def _select(runtime_id: str | None) -> list[Manifest]:
    catalog = load_manifests()
    return [catalog.get(runtime_id)] if runtime_id else list(catalog.manifests.values())


def _cached_probe(manifest: Manifest) -> Probe | None:
    executable = find_executable(manifest)
    return fresh_probe(manifest, executable) if executable else Probe()


async def _statuses(tools: ToolHost, manifests: Sequence[Manifest], *, reprobe: bool) -> list[RuntimeStatus]:
    import anyio

    probes: dict[str, Probe] = {}

    async def find(manifest: Manifest, executable: Path) -> None:
        from dartlab.runtime.probe import probe

        probes[manifest.runtime_id] = found = await probe(manifest, executable, tools)
        save_probe(manifest.runtime_id, found)

    async with anyio.create_task_group() as group:
        for manifest in manifests:
            if (executable := find_executable(manifest)) is None:
                probes[manifest.runtime_id] = Probe()
            elif not reprobe and (cached := fresh_probe(manifest, executable)):
                probes[manifest.runtime_id] = cached
            else:
                group.start_soon(find, manifest, executable)
    return [_status(manifest, probes[manifest.runtime_id]) for manifest in manifests]


def _status(manifest: Manifest, probe: Probe) -> RuntimeStatus:
    delivery = load_delivery(manifest.runtime_id)
    if _proved_by_a_turn(manifest, probe, delivery):
        probe = msgspec.structs.replace(probe, grounding=True, reason=None, tools=probe.offered)
    grounded = bool(probe.auth and probe.protocol and probe.grounding) and delivery.state != "blocked"
    reason, next_command = _obstacle(manifest, probe, delivery)
    installed = probe.executable is not None
    return RuntimeStatus(
        runtime_id=manifest.runtime_id,
        display_name=manifest.name,
        version=probe.version,
        executable=probe.executable,
        official_url=manifest.official_url,
        readiness=Readiness(installed, probe.auth, probe.protocol, probe.grounding, delivery.state, grounded),
        grounded_ready=grounded,
        investment_ready=grounded and ANALYSIS_TOOL in probe.tools,
        blocking_reason=reason,
        next_command=next_command,
        is_default=load_settings().default_runtime == manifest.runtime_id,
        billing=probe.billing,
        model=probe.model,
        tools=probe.tools,
        registration=registration(manifest),
        checked_at=probe.checked_at,
    )


def _proved_by_a_turn(manifest: Manifest, probe: Probe, delivery: DeliveryRecord) -> bool:
    """An agent that connects only at its first prompt can be shown to get the tools in no other way."""
    if manifest.lists_tools_at_start or probe.grounding is not False or probe.executable is None:
        return False
    stats = program_stats(manifest, Path(probe.executable))
    return all(stat.st_ctime < delivery.tools_reached_at for stat in stats)


def _obstacle(manifest: Manifest, probe: Probe, delivery: DeliveryRecord) -> tuple[str | None, str | None]:
    """Why the runtime is not ready, and the command to run next."""
    runtime_id = manifest.runtime_id
    recheck = f"dartlab agent status {runtime_id} --refresh"
    if probe.executable is None:
        return why_not_found(manifest), f"dartlab setup {runtime_id} --yes"
    if probe.auth is False:
        return probe.reason, f"dartlab setup {runtime_id} --yes"
    if delivery.state == "blocked":
        return delivery.reason, recheck
    if probe.grounding is False and not (manifest.embedded_grounding or manifest.files or manifest.env):
        return (
            f"{manifest.name} is given no tools: its manifest sets `embeddedGrounding` to false "
            "and passes them in neither `files` nor `env`."
        ), recheck
    if probe.grounding is False and not manifest.lists_tools_at_start:
        question = '"What can you tell me about Samsung Electronics?"'
        hint = "If it connects only when it is asked something, one turn that calls a tool will prove it."
        return f"{probe.reason} {hint}", f"dartlab ask {question} --runtime {runtime_id}"
    if not probe.grounding:
        return probe.reason, recheck
    if ANALYSIS_TOOL not in probe.tools:
        return f"{manifest.name} withholds {ANALYSIS_TOOL}. Look for a deny rule in its settings.", recheck
    return None, None
