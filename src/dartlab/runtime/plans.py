"""Commands that change the machine. Each runs only under the digest of the plan that was shown."""

import hashlib
import shlex
import subprocess
import sys
from collections.abc import Callable, Sequence
from typing import Literal

import anyio
import msgspec

from dartlab.base.errors import ConflictError, DartLabError
from dartlab.runtime.commands import run_command
from dartlab.runtime.launch import agent_command, agent_environment, find_executable
from dartlab.runtime.manifest import Manifest, load_manifests
from dartlab.runtime.redaction import Redactor
from dartlab.runtime.registration import REGISTERED_NAME, mcp_command, registration
from dartlab.runtime.templates import fill

Action = Literal["install", "login", "mcp"]
_INSTALL_SECONDS = 900
_CONNECT_SECONDS = 60
_SHOWN_OUTPUT = 600


class Plan(msgspec.Struct, frozen=True, kw_only=True, rename="camel"):
    runtime_id: str
    action: Action
    summary: str
    argv: tuple[str, ...]
    first_argv: tuple[str, ...] = ()  # runs before `argv`, to remove an outdated registration
    official_url: str
    digest: str = ""


class Progress(msgspec.Struct, frozen=True):
    """Who is watching a plan run."""

    report: Callable[[str], None]
    has_terminal: bool = False  # a login then gets to use it
    login_seconds: float = 30  # how long a login without a terminal may wait for the browser


def make_plan(runtime_id: str, action: Action) -> Plan:
    manifest = load_manifests().get(runtime_id)
    first: tuple[str, ...] = ()
    if action == "install":
        argv, summary = manifest.install_args, f"Install {manifest.name}"
    elif action == "login":
        argv = () if manifest.login_args is None else (*agent_command(manifest), *manifest.login_args)
        summary = f"Log in with {manifest.name}'s own command"
    else:
        argv, state = _registration_command(manifest, manifest.connect_args), registration(manifest)
        if state != "absent":
            first = _registration_command(manifest, manifest.disconnect_args)
        summary = {
            "absent": f"Register {REGISTERED_NAME} in {manifest.name}'s own config, for use outside DartLab",
            "outdated": f"Replace {manifest.name}'s outdated registration of {REGISTERED_NAME}",
            "current": f"Register {REGISTERED_NAME} in {manifest.name} again (it is up to date already)",
        }[state]
    if not argv:
        key = {"install": "installArgs", "login": "loginArgs", "mcp": "connectArgs"}[action]
        raise ConflictError(f"The manifest of {manifest.name} has no `{key}`. {by_hand(manifest)}")
    plan = Plan(
        runtime_id=manifest.runtime_id,
        action=action,
        summary=summary,
        argv=argv,
        first_argv=first,
        official_url=manifest.official_url,
    )
    return msgspec.structs.replace(plan, digest=digest_of(plan))


async def apply_plan(runtime_id: str, action: Action, approved_digest: str, progress: Progress) -> Plan:
    plan = make_plan(runtime_id, action)
    check_digest(plan.digest, approved_digest)
    manifest = load_manifests().get(runtime_id)
    seconds = {"install": _INSTALL_SECONDS, "login": progress.login_seconds, "mcp": _CONNECT_SECONDS}[action]
    for argv in filter(None, (plan.first_argv, plan.argv)):
        progress.report(f"$ {display(argv)}")
        if action == "login" and progress.has_terminal:
            await _run_in_terminal(argv, manifest)
        else:
            await _run_unattended(argv, manifest, seconds, progress)
    if action == "install" and find_executable(manifest) is None:
        program = manifest.executable_candidates[0]
        raise DartLabError(f"The install ended, but {program} is not on PATH. Add its folder to PATH.")
    if action == "mcp" and manifest.server_places and registration(manifest) != "current":
        raise DartLabError(f"The command ended, but {manifest.name}'s config does not show the registration.")
    return plan


def digest_of(content: object) -> str:
    return hashlib.sha256(msgspec.json.encode(content)).hexdigest()[:16]


def check_digest(current: str, approved: str) -> None:
    if approved.strip().lower() != current:
        raise ConflictError("That digest is not the digest of the plan as it is now. Nothing was run.")


def display(argv: Sequence[str]) -> str:
    return subprocess.list2cmdline(argv) if sys.platform == "win32" else shlex.join(argv)


def by_hand(manifest: Manifest) -> str:
    return (
        f"Do this step by hand: {manifest.official_url}" if manifest.official_url else "Do this step by hand."
    )


def _registration_command(manifest: Manifest, arguments: tuple[str, ...]) -> tuple[str, ...]:
    filled = fill(arguments, {"name": REGISTERED_NAME, "command": list(mcp_command())})
    return (*agent_command(manifest), *filled) if arguments else ()


async def _run_unattended(
    argv: Sequence[str], manifest: Manifest, seconds: float, progress: Progress
) -> None:
    env = agent_environment(manifest)
    clean = Redactor("", env).text
    result = await run_command(argv, env, seconds=seconds, on_line=lambda line: progress.report(clean(line)))
    if result.returncode is None:
        raise DartLabError(f"Stopped after {seconds:.0f} s. Run it in a terminal: {display(argv)}")
    if result.returncode != 0:
        words = clean(result.stderr.strip() or result.stdout.strip())[-_SHOWN_OUTPUT:]
        raise DartLabError(f"{display(argv)} failed with exit code {result.returncode}. {words}".rstrip())


async def _run_in_terminal(argv: Sequence[str], manifest: Manifest) -> None:
    """Outside the supervisor, because it needs the terminal and the browser that it opens must outlive it."""
    from dartlab.runtime.supervisor import explain_spawn_failure
    from dartlab.runtime.windows import command_line

    command = command_line(argv) if sys.platform == "win32" else argv
    try:
        # Its output goes where progress goes, so that stdout holds only the result.
        done = await anyio.run_process(
            command, stdout=sys.stderr, stderr=None, env=agent_environment(manifest), check=False
        )
    except OSError as error:
        raise explain_spawn_failure(argv[0], error, None) from error
    if done.returncode != 0:
        raise DartLabError(f"{display(argv)} failed with exit code {done.returncode}.")
