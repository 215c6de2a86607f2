"""`dartlab setup` and `dartlab agent`: getting an agent CLI ready, and seeing whether it is."""

import sys
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from dartlab.cli.output import JsonFlag, print_json, progress, say

if TYPE_CHECKING:
    from dartlab.runtime.plans import Action, Progress
    from dartlab.runtime.tool_access import ToolHost

commands = typer.Typer()
agent = typer.Typer(help="See, choose, install and connect agent CLIs.", no_args_is_help=True)
commands.add_typer(agent, name="agent")

_ID_HELP = "codex, claude, opencode, gemini, cline, or the id in a manifest of your own."
RuntimeId = Annotated[str, typer.Argument(metavar="ID", help=_ID_HELP)]
OptionalRuntimeId = Annotated[str | None, typer.Argument(metavar="[ID]", help=_ID_HELP)]
Digest = Annotated[
    str | None, typer.Option("--approve-digest", metavar="D", help="Run the plan that has this digest.")
]
_Result = TypeVar("_Result")


@commands.command()
def setup(
    runtime_id: OptionalRuntimeId = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Carry the plan out.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Install an agent CLI, log in, and make it the default. Without --yes, only show the plan."""
    from dartlab.cli import agent_text
    from dartlab.runtime.setup import apply_setup, setup_choices

    _warn_of_bad_manifests()
    if yes:
        status = _with_tools(lambda tools: apply_setup(tools, runtime_id, None, _watcher()))
        _show(status, as_json, agent_text.set_up(status))
    else:
        plans = _with_tools(lambda tools: setup_choices(tools, runtime_id))
        _show(plans if runtime_id is None else plans[0], as_json, agent_text.setup_plans(plans))


@agent.command()
def status(
    runtime_id: OptionalRuntimeId = None,
    refresh: Annotated[bool, typer.Option("--refresh", help="Probe again, and lift a block.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Show which runtimes are ready, and the next command for each that is not."""
    from dartlab.cli import agent_text
    from dartlab.runtime.readiness import cached_statuses, statuses

    _warn_of_bad_manifests()
    found = None if refresh else cached_statuses(runtime_id)
    if found is None:
        if sys.stderr.isatty():
            progress("Starting each installed agent to check it. No model is asked anything.")
        found = _with_tools(lambda tools: statuses(tools, runtime_id=runtime_id, refresh=refresh))
    _show(found, as_json, agent_text.statuses(found))


@agent.command()
def default(runtime_id: RuntimeId, as_json: JsonFlag = False) -> None:
    """Use this runtime when a question names none."""
    from dartlab.runtime.launch import NotInstalledError, find_executable
    from dartlab.runtime.readiness import set_default

    manifest = set_default(runtime_id)
    _show({"defaultRuntime": manifest.runtime_id}, as_json, f"The default runtime is now {manifest.name}.")
    if find_executable(manifest) is None:
        progress(str(NotInstalledError(manifest)))


@agent.command()
def sessions(as_json: JsonFlag = False) -> None:
    """List the conversations that `dartlab ask --session ID` can go on with."""
    from contextlib import closing

    from dartlab.cli import agent_text
    from dartlab.runtime.session_store import SessionStore

    with closing(SessionStore()) as store:
        records = store.recent()
    _show(records, as_json, agent_text.sessions(records))


@agent.command()
def install(runtime_id: RuntimeId, digest: Digest = None, as_json: JsonFlag = False) -> None:
    """Show the command that installs a runtime, or run it."""
    _plan_or_apply(runtime_id, "install", digest, as_json)


@agent.command()
def login(runtime_id: RuntimeId, digest: Digest = None, as_json: JsonFlag = False) -> None:
    """Show a runtime's own login command, or run it."""
    _plan_or_apply(runtime_id, "login", digest, as_json)


@agent.command()
def connect(runtime_id: RuntimeId, digest: Digest = None, as_json: JsonFlag = False) -> None:
    """Register `dartlab mcp` in a runtime's own config. Only use outside DartLab needs this."""
    _plan_or_apply(runtime_id, "mcp", digest, as_json)


def _plan_or_apply(runtime_id: str, action: "Action", digest: str | None, as_json: bool) -> None:
    import anyio

    from dartlab.cli import agent_text
    from dartlab.runtime.plans import apply_plan, make_plan

    if digest is None:
        plan = make_plan(runtime_id, action)
        _show(plan, as_json, agent_text.plan(plan))
    else:
        plan = anyio.run(apply_plan, runtime_id, action, digest, _watcher())
        _show(plan, as_json, f"Done. Next: dartlab agent status {plan.runtime_id} --refresh")


def _with_tools(work: Callable[["ToolHost"], Awaitable[_Result]]) -> _Result:
    import anyio

    from dartlab.tools.endpoint import ToolEndpoint

    with ToolEndpoint() as tools:
        return anyio.run(work, tools)


def _watcher() -> "Progress":
    from dartlab.runtime.plans import Progress

    return Progress(progress, has_terminal=bool(sys.stdin and sys.stdin.isatty()))


def _warn_of_bad_manifests() -> None:
    from dartlab.runtime.manifest import load_manifests

    for problem in load_manifests().problems:
        progress(f"Manifest not loaded: {problem}")


def _show(result: object, as_json: bool, text: str) -> None:
    if as_json:
        print_json(result)
    else:
        say(text)
