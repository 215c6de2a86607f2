"""Finds out whether a runtime works by opening a real session with it. No model is asked anything."""

import re
import secrets
from pathlib import Path

import anyio
import msgspec

from dartlab.base.errors import DartLabError
from dartlab.runtime.commands import CommandResult, run_command
from dartlab.runtime.connection import OpenError, connect
from dartlab.runtime.launch import agent_command, agent_environment
from dartlab.runtime.manifest import Manifest
from dartlab.runtime.readiness_store import Probe, fingerprint, readiness_dir, without_account
from dartlab.runtime.tool_access import ToolHost

_OPEN_SECONDS = 40
_LATE_LISTING_SECONDS = 5
_VERSION = re.compile(r"\d+(?:\.\d+)+[\w.+-]*")


async def probe(manifest: Manifest, executable: Path, tools: ToolHost) -> Probe:
    cwd = readiness_dir() / "workspace"
    cwd.mkdir(parents=True, exist_ok=True)
    answers: dict[tuple[str, ...], CommandResult] = {}

    async def run(arguments: tuple[str, ...]) -> None:
        try:
            argv = (*agent_command(manifest), *arguments)
            answers[arguments] = await run_command(argv, agent_environment(manifest), cwd)
        except DartLabError:
            return  # opening the session fails for the same cause, and reports it

    async with anyio.create_task_group() as group:
        for arguments in filter(None, (manifest.version_args, manifest.auth_probe_args)):
            group.start_soon(run, arguments)
        found = await _open_session(manifest, tools, cwd)

    version, login = answers.get(manifest.version_args), answers.get(manifest.auth_probe_args)
    if version is not None and version.returncode != 0 and not found.protocol:
        login = None  # a program that fails at everything says nothing about its login
    if login is not None and login.returncode == 0 and found.auth is None:
        found = msgspec.structs.replace(found, auth=True)
    elif login is not None and login.returncode != 0:  # its output names the account, so it is never shown
        problem = "did not say whether it is logged in" if login.returncode is None else "is not logged in"
        found = msgspec.structs.replace(found, auth=False, billing="", reason=f"{manifest.name} {problem}.")
    return msgspec.structs.replace(
        found,
        executable=str(executable),
        version=_version(version),
        fingerprint=fingerprint(manifest, executable),  # now, since a first start writes the CLI's config
    )


def _version(answer: CommandResult | None) -> str | None:
    found = _VERSION.search(answer.stdout + answer.stderr) if answer and answer.returncode == 0 else None
    return found[0] if found else None


async def _open_session(manifest: Manifest, tools: ToolHost, cwd: Path) -> Probe:
    with tools.attach(f"probe-{secrets.token_hex(4)}") as access:
        try:
            async with connect(
                manifest, tools=access, instructions="", cwd=cwd, open_seconds=_OPEN_SECONDS
            ) as connection:
                opened = connection.opened
                with anyio.move_on_after(_LATE_LISTING_SECONDS):
                    while not (opened.tools_confirmed or access.listed):  # noqa: ASYNC110 (another thread's)
                        await anyio.sleep(0.02)
        except DartLabError as error:
            cause = error.cause if isinstance(error, OpenError) else "protocol"
            return Probe(
                auth={"auth": False, "grounding": True}.get(cause),
                protocol=cause in {"auth", "grounding"},
                grounding=False if cause == "grounding" else None,
                reason=without_account(str(error)).partition(" Next: ")[0],
            )
        arrived = opened.tool_names or (access.tool_names if access.listed else ())
        return Probe(
            auth=True,
            protocol=True,
            grounding=bool(arrived),
            reason=None if arrived else f"{manifest.name} opened a session without listing DartLab's tools.",
            billing=opened.billing,
            model=opened.model,
            tools=arrived,
            offered=access.tool_names,
        )
