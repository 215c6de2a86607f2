"""The agent's side, for people: `call`, `evidence`, `mcp` and `skills`."""

import os
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from dartlab.base.errors import NotFoundError, UsageError
from dartlab.cli.output import JsonFlag, print_json, progress, say

if TYPE_CHECKING:
    from dartlab.evidence.journal import Journal
    from dartlab.research.evidence_view import EvidenceView

commands = typer.Typer()
skills = typer.Typer(
    help="List the agent's procedures, or accept one that it proposed.", no_args_is_help=True
)
commands.add_typer(skills, name="skills")

Outcome = Annotated[str, typer.Argument(metavar="OUTCOME", help="An answer's outcomeId.")]


def _journal() -> "Journal":
    from dartlab.evidence.journal import Journal
    from dartlab.evidence.schema import open_database

    return Journal(open_database())


@commands.command()
def call(
    tool: Annotated[
        str, typer.Argument(metavar="TOOL", help="EngineCall, ReadSkill, RunPython, Verify, ...")
    ],
    arguments: Annotated[str, typer.Argument(metavar="JSON", help="Its arguments, or - for stdin.")] = "{}",
    conversation: Annotated[
        str,
        typer.Option(metavar="NAME", help="Calls under one name share their refs. Default: today's date."),
    ] = "",
    json: JsonFlag = False,
) -> None:
    """Call one of the agent's tools, and print what the model would read."""
    import datetime as dt

    import msgspec

    from dartlab.evidence.conversation import Conversation
    from dartlab.tools.dispatch import call_tool
    from dartlab.tools.turn import ToolTurn

    try:
        given = msgspec.json.decode(sys.stdin.buffer.read() if arguments == "-" else arguments, type=dict)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise UsageError(
            f'The arguments must be a JSON object, like \'{{"query": "..."}}\': {error}'
        ) from None
    outcome_id = f"call-{conversation or dt.date.today()}"
    journal = _journal()
    journal.prune()
    turn = ToolTurn(Conversation(journal, outcome_id), outcome_id)
    reply = call_tool(turn, tool, given)
    if json:
        print_json(
            {
                "text": reply.text,
                "isError": reply.is_error,
                "outcomeId": outcome_id,
                "refs": turn.calls[0].refs,
            }
        )
    else:
        say(reply.text)
    raise typer.Exit(1 if reply.is_error else 0)


@commands.command()
def evidence(
    outcome: Outcome,
    ref: Annotated[
        str | None, typer.Argument(metavar="REF", help="Such as v3. Without it, list them.")
    ] = None,
    scratchpad: Annotated[
        bool, typer.Option("--scratchpad", help="Print the outcome's tool calls as JSON Lines.")
    ] = False,
    json: JsonFlag = False,
) -> None:
    """Open one piece of an answer's evidence."""
    from contextlib import suppress

    from dartlab.evidence.outcomes import OutcomeLedger
    from dartlab.research.evidence_view import open_evidence

    journal = _journal()
    if ref is None:
        _list_evidence(journal, outcome, scratchpad=scratchpad, json=json)
        return
    view = open_evidence(journal, outcome, ref.strip("[]"))
    ledger = OutcomeLedger(journal.database)
    with suppress(NotFoundError):  # `dartlab call` and `dartlab mcp` have evidence, but no outcome
        ledger.verify(outcome, view.ref.id)
        ledger.retain(outcome)
    if json:
        print_json(view)
    else:
        say("\n".join(_describe(view)))


def _list_evidence(journal: "Journal", outcome: str, *, scratchpad: bool, json: bool) -> None:
    import msgspec

    from dartlab.research.coverage import summarise

    calls, refs = journal.calls(outcome), [summarise(ref) for ref in journal.outcome_refs(outcome)]
    if not calls and not refs:
        raise NotFoundError(f"There is no evidence for outcome {outcome}.")
    if scratchpad:
        sys.stdout.buffer.write(msgspec.json.Encoder().encode_lines(calls))
    elif json:
        print_json(refs)
    else:
        for ref in refs:
            say("  ".join(filter(None, (f"{ref.id:5}", ref.company, ref.period, ref.title, ref.text))))


def _describe(view: "EvidenceView") -> Iterator[str]:
    import msgspec

    from dartlab.research.coverage import describe_source

    ref = view.ref
    yield f"[{ref.id}] {ref.title}" + (f": {view.text}" if view.text else "")
    lines: list[tuple[str, object]] = []
    if about := ref.fact or ref.document:
        period, source = about.period, about.source
        dates = period and f"{period.label} ({f'{period.start} to ' if period.start else ''}{period.end})"
        lines += [("Company", about.company and f"{about.company.name} ({about.company.code})")]
        lines += [("Period", dates), ("Scope", about.scope)]
        lines += [("Source", source and describe_source(source)), ("Link", source and source.url)]
    if fact := ref.fact:
        lines += [("Value", f"{fact.value:f} {fact.currency or fact.unit}, {fact.nature}")]
        lines += [("Variant", fact.variant), ("Formula", view.formula)]
        lines += [("Caution", warning) for warning in fact.warnings]
    for used in view.inputs:
        assert used.ref.fact is not None
        lines += [("Input", f"[{used.ref.id}] {used.ref.title} {used.ref.fact.period.label}: {used.text}")]
    lines += [
        ("Tool", f"{ref.tool}, call {ref.call_id}"),
        ("Preview", ref.preview and "cut to the size limit"),
    ]
    yield from (f"  {name:8} {value}" for name, value in lines if value)
    if ref.document:
        yield f"\n{ref.document.text}"
    if ref.grid:
        yield "\n" + " | ".join((ref.grid.row_heading, *ref.grid.columns))
        for row in ref.grid.rows:
            yield " | ".join((row.label, *(f"{c.text} [{c.ref}]" if c.ref else c.text for c in row.cells)))
    if ref.detail:
        yield msgspec.json.format(msgspec.json.encode(ref.detail)).decode()


@commands.command()
def mcp(
    config: Annotated[
        bool, typer.Option("--config", help="Print the config for Claude Desktop and Cursor instead.")
    ] = False,
    home: Annotated[
        str | None, typer.Option(metavar="PATH", help="Use this folder, as DARTLAB_HOME would.")
    ] = None,
) -> None:
    """Serve the tools over stdio to any MCP client. In a terminal, print the client's config."""
    if home:
        os.environ["DARTLAB_HOME"] = home
    if config or sys.stdin.isatty():
        from dartlab.runtime.registration import REGISTERED_NAME, mcp_command

        progress(
            "Add this to claude_desktop_config.json (Claude Desktop: Settings > Developer > Edit Config)\n"
            "or to ~/.cursor/mcp.json (Cursor). For an agent CLI, run: dartlab agent connect ID\n"
        )
        command, *arguments = mcp_command()
        print_json({"mcpServers": {REGISTERED_NAME: {"command": command, "args": arguments}}})
        return
    from dartlab.tools.stdio import serve_stdio

    serve_stdio()


@skills.command("list")
def list_skills(json: JsonFlag = False) -> None:
    """List the procedures that ReadSkill chooses from."""
    from dartlab.tools.skills import load_skills

    found = list(load_skills().values())
    if json:
        print_json(found)
    else:
        say("\n".join(f"{skill.id:16} {skill.title}" for skill in found))


@skills.command("accept")
def accept_skill(
    outcome: Outcome, ref: Annotated[str, typer.Argument(metavar="REF", help="The draft, such as f1.")]
) -> None:
    """Save a skill that was proposed during an answer. Read it first with `dartlab evidence`."""
    from dartlab.tools.skills import accept_draft

    say(f"Saved {accept_draft(_journal().resolve(outcome, ref))}")
