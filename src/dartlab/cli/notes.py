"""`dartlab notes`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dartlab.base.errors import UsageError
from dartlab.cli.output import JsonFlag, print_json, progress, say

if TYPE_CHECKING:
    from dartlab.library.notes.note import KeyFigure, Note

commands = typer.Typer()
notes = typer.Typer(help="Keep what you have concluded, for the agent to look up.", no_args_is_help=True)
tips = typer.Typer(help="Playbook tips that come with the agent's skills.", no_args_is_help=True)
commands.add_typer(notes, name="notes")
notes.add_typer(tips, name="tips")

Company = Annotated[str, typer.Option(help="Code, ticker or name.", show_default=False)]
Sector = Annotated[str, typer.Option(help="A sector's name.", show_default=False)]


@notes.command()
def add(
    narrative: Annotated[str, typer.Argument(help="What you concluded.", show_default=False)] = "",
    company: Company = "",
    sector: Sector = "",
    strength: Annotated[list[str] | None, typer.Option(help="May be repeated.")] = None,
    weakness: Annotated[list[str] | None, typer.Option(help="May be repeated.")] = None,
    figure: Annotated[
        list[str] | None,
        typer.Option(metavar="'ACCOUNT PERIOD'", help="A key figure to look up, such as 'revenue 2023'."),
    ] = None,
    source: Annotated[str, typer.Option(help="Where it comes from.", show_default=False)] = "",
    answer: Annotated[
        Path | None, typer.Option("--from", metavar="FILE", help="An answer saved from `ask --json`.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Save a note on a company or a sector."""
    import datetime as dt

    from msgspec.structs import replace

    from dartlab.library.notes.note import Note, finished
    from dartlab.library.notes.store import save_notes

    if bool(narrative) == bool(answer):
        raise UsageError("Give the note's text, or an answer with --from.")
    note = _from_answer(answer, company) if answer else Note(company=company, narrative=narrative)
    note = finished(
        replace(
            note,
            sector=sector or note.sector,
            strengths=(*note.strengths, *(strength or ())),
            weaknesses=(*note.weaknesses, *(weakness or ())),
            key_figures=(
                *note.key_figures,
                *(_looked_up(note.company_id or company, one) for one in figure or ()),
            ),
            source=source or note.source or "typed",
            date=dt.date.today(),
        )
    )
    save_notes([note])
    if note.company and not note.company_id:
        progress(f"No company called '{note.company}' is known yet. The note keeps that name.")
    if as_json:
        print_json(note)
    else:
        say(f"Saved {note.id} on {note.company or note.sector}.")


def _from_answer(path: Path, company: str) -> "Note":
    from contextlib import closing

    import msgspec

    from dartlab.data import companies
    from dartlab.evidence.conversation import Conversation
    from dartlab.evidence.journal import Journal
    from dartlab.evidence.schema import open_database
    from dartlab.library.notes.remember import note_from_answer
    from dartlab.research.demo import RUNTIME_ID as DEMO
    from dartlab.research.result import AskResult

    try:
        result = msgspec.json.decode(path.read_text(encoding="utf-8-sig"), type=AskResult)
    except (OSError, UnicodeDecodeError, msgspec.DecodeError) as error:
        raise UsageError(
            f"Cannot read {path} as the UTF-8 output of `dartlab ask --json`: {error}"
        ) from error
    if result.status != "completed" or result.runtime_id == DEMO:
        raise UsageError("Only a completed answer on real data is remembered.")
    subject = companies.resolve(company) if company else None
    with closing(open_database()) as database:
        whole_fact = Conversation(Journal(database), result.session_id).whole_fact
        return note_from_answer(result.answer, result.quality.figures, subject, result.outcome_id, whole_fact)


def _looked_up(company: str, wanted: str) -> "KeyFigure":
    from dartlab.data import access
    from dartlab.library.notes.note import key_figure

    account, _, period = wanted.strip().rpartition(" ")
    if not (company and account):
        raise UsageError("--figure needs --company, and an account with a period, such as 'revenue 2023'.")
    return key_figure(access.statements(access.company(company)).value(account.strip(), period))


@notes.command("list")
def list_notes(company: Company = "", sector: Sector = "", as_json: JsonFlag = False) -> None:
    """Show the notes, newest first, and say which rest on figures that were restated."""
    import textwrap

    import msgspec

    from dartlab.library.notes.insight import find_notes, notes_in, written
    from dartlab.library.notes.restatement import restatements
    from dartlab.library.notes.store import stored_notes

    found = find_notes(company) if company else stored_notes()
    if sector:
        in_sector = set(notes_in(sector))
        found = [note for note in found if note in in_sector]
    if as_json:
        print_json([msgspec.to_builtins(note) | {"restated": restatements(note)} for note in found])
        return
    if not found:
        progress("No notes. Add one with `dartlab notes add` or `dartlab ask --remember`.")
    for note in found:
        say("  ".join(filter(None, (note.id, str(note.date or ""), note.company, note.sector, note.source))))
        say(textwrap.indent(written(note), "    ") + "\n")


@notes.command()
def remove(ids: Annotated[list[str], typer.Argument(help="Ids of notes or tips.")]) -> None:
    """Remove notes or tips."""
    from dartlab.library.notes import store

    store.remove(ids)
    say(f"Removed {', '.join(ids)}.")


@notes.command("import")
def import_(
    places: Annotated[list[str], typer.Argument(metavar="PATH_OR_URL...")], as_json: JsonFlag = False
) -> None:
    """Read Markdown posts with an `ai:` block, or an exported folder from disk or a URL."""
    from dartlab.library.notes.importing import import_notes

    report = import_notes(places)
    for name in report.skipped:
        progress(f"Skipped {name}: its front matter has no `ai:` block.")
    for problem in report.problems:
        progress(f"Error: {problem}")
    if as_json:
        print_json(report)
    else:
        say(f"Notes saved: {report.saved}. Already there: {report.unchanged}.")
    if report.problems or not report.saved + report.unchanged:
        raise typer.Exit(1)


@notes.command()
def export(folder: Path, as_json: JsonFlag = False) -> None:
    """Write the notes as a folder that can be published as a Hugging Face dataset."""
    from dartlab.base.errors import NotFoundError
    from dartlab.library.notes.dataset import export_dataset
    from dartlab.library.notes.store import stored_notes

    found = stored_notes()
    if not found:
        raise NotFoundError("There are no notes to export.")
    export_dataset(found, folder)
    if as_json:
        print_json({"folder": str(folder), "notes": len(found)})
    else:
        say(f"Notes written to {folder}: {len(found)}.")


@tips.command("add")
def add_tip(
    text: str,
    intent: Annotated[str, typer.Option(help="The skill that it comes with, such as profitability.")],
    sector: Sector = "",
    as_json: JsonFlag = False,
) -> None:
    """Accept a tip."""
    from dartlab.library.notes.playbook import accept_tip
    from dartlab.tools.skills import load_skills

    if intent.strip().casefold() not in load_skills():
        raise UsageError(f"The intent must be a skill: {', '.join(load_skills())}.")
    tip = accept_tip(text, intent, sector)
    if as_json:
        print_json(tip)
    else:
        say(f"Accepted {tip.id} for {tip.intent}.")


@tips.command("list")
def list_tips(intent: str | None = None, as_json: JsonFlag = False) -> None:
    """Show the tips, best first."""
    from dartlab.library.notes.playbook import ranked_tips

    found = ranked_tips(intent)
    if as_json:
        print_json(found)
        return
    if not found:
        progress("No tips. Add one with `dartlab notes tips add`.")
    for tip in found:
        record = f"score {tip.score:.2f}, {tip.verified} of {tip.used} verified"
        say("  ".join(filter(None, (tip.id, tip.intent, tip.sector, record))) + f"\n    {tip.text}")
