"""What is remembered about each runtime: its last probe, and how its last turn went.

Each is a small file that is replaced whole, so several processes can share them without a lock.
"""

import hashlib
import os
import re
import time
from pathlib import Path
from typing import TypeVar

import msgspec

from dartlab.base.files import write_atomically
from dartlab.base.home import home
from dartlab.runtime.manifest import Manifest
from dartlab.runtime.places import read_place
from dartlab.runtime.status import Delivery
from dartlab.runtime.turn import TurnResult

BLOCK_SECONDS = 6 * 3600
PROBE_SECONDS = 24 * 3600  # for what no fingerprint shows, such as an upgrade behind a version manager
_EMAIL = re.compile(r"[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+")
_Record = TypeVar("_Record")


class Probe(msgspec.Struct, frozen=True, kw_only=True):
    executable: str | None = None
    version: str | None = None
    auth: bool | None = None
    protocol: bool | None = None
    grounding: bool | None = None
    reason: str | None = None
    billing: str = ""
    model: str | None = None
    tools: tuple[str, ...] = ()  # those that arrived
    offered: tuple[str, ...] = ()
    fingerprint: str = ""
    checked_at: float = msgspec.field(default_factory=time.time)


class DeliveryRecord(msgspec.Struct, frozen=True):
    state: Delivery = "unknown"
    reason: str | None = None
    blocked_at: float = 0.0
    tools_reached_at: float = 0.0


def readiness_dir() -> Path:
    return home() / "readiness"


def _path(runtime_id: str, kind: type) -> Path:
    return readiness_dir() / f"{runtime_id}.{kind.__name__.lower()}.json"


def _load(runtime_id: str, kind: type[_Record]) -> _Record | None:
    try:
        return msgspec.json.decode(_path(runtime_id, kind).read_bytes(), type=kind)
    except (FileNotFoundError, msgspec.DecodeError):
        return None


def save(runtime_id: str, record: Probe | DeliveryRecord) -> None:
    write_atomically(_path(runtime_id, type(record)), msgspec.json.encode(record), private=True)


def save_probe(runtime_id: str, probe: Probe) -> None:
    earlier = _load(runtime_id, Probe)
    if earlier and earlier.grounding and probe.grounding is False:
        # It used to list the tools at the start, so its earlier turns prove nothing about it now.
        save(runtime_id, msgspec.structs.replace(load_delivery(runtime_id), tools_reached_at=0.0))
    save(runtime_id, probe)


def program_stats(manifest: Manifest, executable: Path) -> list[os.stat_result]:
    """Of the executable, and of any script that it is given."""
    programs = [executable, *filter(Path.is_absolute, map(Path, manifest.launch_args))]
    return [os.stat(path) for path in programs if os.path.isfile(path)]  # noqa: PTH113, PTH116 (any text)


def fingerprint(manifest: Manifest, executable: Path) -> str:
    """Changes with the program, its manifest and its login."""
    places = (*manifest.login_places, *manifest.fallback_consent_places)
    parts = (
        manifest,
        executable,
        [(stat.st_ino, stat.st_size, stat.st_mtime_ns) for stat in program_stats(manifest, executable)],
        [read_place(place) for place in places],
        [bool(os.environ.get(name)) for name in manifest.api_key_variables],
    )
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def fresh_probe(manifest: Manifest, executable: Path) -> Probe | None:
    probe = _load(manifest.runtime_id, Probe)
    if probe is None or not 0 <= time.time() - probe.checked_at < PROBE_SECONDS:
        return None
    if probe.auth is False and not manifest.login_places:
        return None  # only asking again can show a login made since
    return probe if probe.fingerprint == fingerprint(manifest, executable) else None


def load_delivery(runtime_id: str) -> DeliveryRecord:
    record = _load(runtime_id, DeliveryRecord) or DeliveryRecord()
    if record.state == "blocked" and time.time() - record.blocked_at >= BLOCK_SECONDS:
        return DeliveryRecord(tools_reached_at=record.tools_reached_at)
    return record


def clear_block(runtime_id: str) -> None:
    record = load_delivery(runtime_id)
    if record.state == "blocked":
        save(runtime_id, DeliveryRecord(tools_reached_at=record.tools_reached_at))


def record_delivery(runtime_id: str, result: TurnResult, called_tool: bool) -> None:
    """A turn that is cancelled or runs out of time before any tool call changes nothing."""
    if called_tool:
        save(runtime_id, DeliveryRecord("verified", tools_reached_at=time.time()))
        return
    reached_at = 0.0 if result.tools_missing else load_delivery(runtime_id).tools_reached_at
    if result.status == "failed":
        reason = without_account(result.error or "The runtime failed and gave no reason.")
        save(runtime_id, DeliveryRecord("blocked", reason, time.time(), reached_at))
    elif result.status == "completed":
        save(runtime_id, DeliveryRecord(tools_reached_at=reached_at))


def without_account(reason: str) -> str:
    return _EMAIL.sub("[account]", reason)
