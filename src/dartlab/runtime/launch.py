"""From a manifest to the command, environment and driver of one agent process."""

import os
import shutil
import sys
import uuid
from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec

from dartlab.base.errors import DartLabError
from dartlab.runtime.drivers.contract import Driver, DriverSetup
from dartlab.runtime.manifest import Manifest
from dartlab.runtime.places import parse_jsonc, read_place, read_tables
from dartlab.runtime.registration import REGISTERED_NAME
from dartlab.runtime.templates import fill
from dartlab.runtime.tool_access import ToolAccess

# An agent sets these for its children. Any CLI may wrap another, so none of them is passed on.
_NESTING_MARKERS = (
    "CLAUDECODE",
    "CLAUDE_CODE_CHILD_SESSION",
    "CLAUDE_CODE_ENTRYPOINT",
    "CLAUDE_CODE_SESSION_ID",
    "CLAUDE_CODE_SSE_PORT",
    "CLAUDE_PROJECT_DIR",
    "CODEX_SANDBOX",
    "CODEX_SANDBOX_NETWORK_DISABLED",
    "CODEX_THREAD_ID",
    "GEMINI_CLI",
    "OPENCODE",
    "OPENCODE_PID",
)


class Launch(msgspec.Struct, frozen=True):
    argv: tuple[str, ...]
    env: dict[str, str]  # the whole environment
    driver: Driver


class NotInstalledError(DartLabError):
    def __init__(self, manifest: Manifest) -> None:
        super().__init__(f"{why_not_found(manifest)} Next: dartlab setup {manifest.runtime_id}")


def why_not_found(manifest: Manifest) -> str:
    for candidate in map(os.path.expanduser, manifest.executable_candidates):
        if os.path.isabs(candidate) and os.path.isfile(candidate):  # noqa: PTH113, PTH117 (any text)
            return f"{manifest.name} cannot be run: {candidate} is not executable."
    return f"{manifest.name} is not installed: found no {' or '.join(manifest.executable_candidates)}."


def find_executable(manifest: Manifest) -> Path | None:
    for candidate in manifest.executable_candidates:
        if found := shutil.which(os.path.expanduser(candidate)):  # noqa: PTH111 (Path raises for ~unknown)
            return Path(found).absolute()
    return None


def agent_command(manifest: Manifest, platform: str = sys.platform) -> tuple[str, ...]:
    """The start of every command line of this CLI."""
    executable = find_executable(manifest)
    if executable is None:
        raise NotInstalledError(manifest)
    if platform == "win32" and manifest.windows_launch and executable.suffix.lower() != ".exe":
        beside = {part: executable.parent / part for part in manifest.windows_launch}
        if any(path.is_file() for path in beside.values()):
            return tuple(str(path) if path.is_file() else part for part, path in beside.items())
    return (str(executable),)  # the supervisor looks behind any other npm shim


def agent_environment(manifest: Manifest) -> dict[str, str]:
    """The user's environment, which holds their login, without the marks of an outer agent."""
    removed = {*_NESTING_MARKERS, *manifest.env_remove}
    env = {name: value for name, value in os.environ.items() if name not in removed}
    # A profile that the manifest picks must hold for its login and its login check as well.
    env |= {
        name: value for name, value in manifest.env.items() if isinstance(value, str) and "{" not in value
    }
    if any(name.lower() in {"http_proxy", "all_proxy"} for name in env):
        # A proxy could not reach our loopback tools, and would be shown their token.
        exempt = env.get("no_proxy") or env.get("NO_PROXY")
        if exempt != "*":
            env["NO_PROXY"] = env["no_proxy"] = f"{exempt},127.0.0.1" if exempt else "127.0.0.1"
    return env


def prepare(
    manifest: Manifest,
    *,
    tools: ToolAccess,
    instructions: str,
    cwd: Path,
    scratch: Path,
    resume: str | None = None,
    model: str | None = None,
) -> Launch:
    """Write the manifest's files into `scratch`, which must be private: they may hold the token."""
    command = agent_command(manifest)
    setup = DriverSetup(
        manifest=manifest,
        tools=tools,
        instructions=instructions,
        cwd=str(cwd),
        native_id=resume or str(uuid.uuid4()),
        resuming=resume is not None,
        model=model,
        api_key_variable=next((name for name in manifest.api_key_variables if os.environ.get(name)), None),
        fallback_model_wanted=any(map(read_place, manifest.fallback_consent_places)),
    )
    values = _placeholders(setup, scratch)
    for name, template in manifest.files.items():
        path = scratch / name
        path.touch(mode=0o600)
        path.write_bytes(_encode(fill(template, values), path.suffix))
    env = agent_environment(manifest)
    for name, template in manifest.env.items():
        value = fill(template, values)
        if isinstance(value, dict):
            value = _merge(_settings_in(env, name), value)
        env[name] = _encode(value, ".json").decode()
    arguments = (
        *manifest.launch_args,
        *manifest.lockdown_args,
        *(manifest.resume_args if resume else manifest.new_session_args),
        *(manifest.model_args if model else ()),
    )
    return Launch((*command, *fill(arguments, values)), env, make_driver(setup))


def _placeholders(setup: DriverSetup, scratch: Path) -> dict[str, Any]:
    tools, manifest = setup.tools, setup.manifest
    user_servers = read_tables(manifest.server_places) if "{userServers}" in repr(manifest) else {}
    return {
        "scratch": str(scratch),
        "cwd": setup.cwd,
        "instructions": setup.instructions,
        "sessionId": setup.native_id,
        "model": setup.model or "",
        "url": tools.url,
        "token": tools.token,
        "tools": [manifest.tool_prefix + name for name in tools.tool_names],
        "bridgeCommand": tools.bridge_argv[0],
        "bridgeArgs": list(tools.bridge_argv[1:]),
        "bridgeEnv": tools.bridge_env,
        "userServers": sorted({*user_servers, REGISTERED_NAME}),
    }


def _encode(value: Any, suffix: str) -> bytes:
    if isinstance(value, str):
        return value.encode()
    is_toml = suffix == ".toml" and isinstance(value, dict)
    return msgspec.toml.encode(value) if is_toml else msgspec.json.encode(value)


def _settings_in(env: dict[str, str], name: str) -> Any:
    """The user may keep their provider in the very variable that carries our settings."""
    try:
        return parse_jsonc(env.get(name) or "{}")
    except msgspec.DecodeError as error:
        raise DartLabError(f"The variable {name} does not hold valid JSON: {error}") from error


def _merge(theirs: Any, ours: Any) -> Any:
    if not (isinstance(theirs, dict) and isinstance(ours, dict)):
        return ours
    # Ours come last, since a later rule wins where order counts.
    kept = {key: value for key, value in theirs.items() if key not in ours}
    return kept | {key: _merge(theirs.get(key), value) for key, value in ours.items()}


def make_driver(setup: DriverSetup) -> Driver:
    from dartlab.runtime.drivers.acp import AcpDriver
    from dartlab.runtime.drivers.claude import ClaudeDriver
    from dartlab.runtime.drivers.codex import CodexDriver

    drivers: dict[str, Callable[[DriverSetup], Driver]] = {
        "acp": AcpDriver,
        "claude": ClaudeDriver,
        "codex": CodexDriver,
    }
    return drivers[setup.manifest.driver](setup)
