"""`dartlab ask` and `dartlab invest`."""

from pathlib import Path
from typing import Annotated

import typer

from dartlab.base.errors import NotFoundError, UsageError
from dartlab.cli.output import JsonFlag

commands = typer.Typer()

Runtime = Annotated[
    str | None, typer.Option(metavar="ID", help="The agent CLI: codex, claude, opencode, ...")
]
Model = Annotated[str | None, typer.Option(metavar="M", help="One of the runtime's models.")]
Export = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE", help="Also write the answer with its footnotes: .md, .html, .xlsx or .json."
    ),
]


@commands.command()
def ask(
    question: Annotated[str, typer.Argument(metavar="QUESTION", help="In Korean or English.")],
    runtime: Runtime = None,
    company: Annotated[str | None, typer.Option(metavar="C", help="A code, ticker or name.")] = None,
    session: Annotated[str | None, typer.Option(metavar="ID", help="Continue this conversation.")] = None,
    go_on: Annotated[bool, typer.Option("--continue", "-c", help="Continue the last conversation.")] = False,
    model: Model = None,
    template: Annotated[str | None, typer.Option(metavar="NAME", help="earnings, value, risk, ...")] = None,
    deep: Annotated[
        bool, typer.Option("--deep", help="Research in passes: work, critique, compose.")
    ] = False,
    critic: Annotated[
        str | None, typer.Option(metavar="ID", help="A second runtime for the critique.")
    ] = None,
    remember: Annotated[bool, typer.Option("--remember", help="Save the answer as a note.")] = False,
    export: Export = None,
    json: JsonFlag = False,
) -> None:
    """Ask your agent, and check every figure in its answer."""
    from dartlab.cli.asking import ask_and_exit
    from dartlab.research.result import AppContext, AskRequest

    if go_on and session:
        raise UsageError("Give --session or --continue, not both.")
    request = AskRequest(
        question,
        AppContext(company=company),
        runtime_id=runtime,
        session_id=_last_session(runtime) if go_on else session,
        model=model,
        template=template,
        deep=deep,
        critic=critic,
        remember=remember,
    )
    ask_and_exit(request, json=json, export=export)


def _last_session(runtime: str | None) -> str:
    from contextlib import closing

    from dartlab.research.demo import RUNTIME_ID
    from dartlab.research.service import find_manifest
    from dartlab.runtime.session_store import SessionStore

    with closing(SessionStore()) as store:
        latest = store.latest(
            runtime_id=runtime and find_manifest(runtime).runtime_id, other_than="" if runtime else RUNTIME_ID
        )
    if latest is None:
        raise NotFoundError("There is no conversation to continue. Ask without --continue.")
    return latest.session_id


@commands.command()
def invest(
    company: Annotated[str, typer.Argument(metavar="COMPANY", help="A code, ticker or name.")],
    runtime: Runtime = None,
    expert: Annotated[
        bool, typer.Option("--expert", help="Add WACC, reverse DCF, scenario drivers, lineage and gaps.")
    ] = False,
    facts: Annotated[
        bool, typer.Option("--facts", help="Print the computed part alone, with no agent.")
    ] = False,
    model: Model = None,
    export: Export = None,
    json: JsonFlag = False,
) -> None:
    """Write an investment decision brief."""
    if facts:
        from dartlab.cli.analyse import present
        from dartlab.library.capabilities import CAPABILITIES

        if export:
            raise UsageError(
                "--export writes an agent's answer. With --facts, redirect the output or use --json."
            )
        present(CAPABILITIES["Company.brief"](company, expert=expert), json=json)
        return
    from dartlab.cli.asking import ask_and_exit
    from dartlab.data import access
    from dartlab.research.result import AppContext, AskRequest

    access.company(company)  # a misspelt name fails here, before the agent is paid for
    template = "invest-expert" if expert else "invest"
    request = AskRequest("", AppContext(company=company), runtime_id=runtime, model=model, template=template)
    ask_and_exit(request, json=json, export=export)
