"""dartlab data: import, sync, status and key."""

import sys
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from dartlab.base.errors import UsageError
from dartlab.cli.output import JsonFlag, console, print_json, progress, say

commands = typer.Typer()
group = typer.Typer(
    help="Import, fetch and inspect the stored filings, prices and series.", no_args_is_help=True
)
commands.add_typer(group, name="data")


@group.command("import")
def import_files(
    paths: Annotated[list[Path], typer.Argument(help="Files and folders, in any order.", readable=False)],
    as_json: JsonFlag = False,
) -> None:
    """Import statements, listings, report tables, filing text, prices, series and news.

    Limits: 4 GiB for a zip or Parquet file (40 GiB unpacked), 256 MiB unpacked for any other file.
    """
    from dartlab.data.importing import import_paths

    report = import_paths(paths, progress if as_json else say)
    if as_json:
        print_json(report)
    else:
        counts = Counter(file.outcome for file in report.files)
        say(", ".join(f"{count} {outcome}" for outcome, count in counts.most_common()) + ".")
    failed = [file for file in report.files if file.outcome == "failed"]
    for file in failed:
        progress(f"Error: {file.path}: {file.detail}")
    if failed:
        raise typer.Exit(1)


@group.command()
def sync(
    companies: Annotated[list[str] | None, typer.Argument(help="Codes, tickers or names.")] = None,
    market: Annotated[
        list[str] | None, typer.Option(help="A whole market, from bulk files: KR or US.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Fetch even what is still fresh.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Fetch companies or a market; with neither, those fetched before. Run it again to resume."""
    from dartlab.data.sync import sync as run

    report = run(companies or (), market or (), progress, force=force)
    if as_json:
        print_json(report)
    else:
        counts = Counter(step.outcome.replace("_", " ") for step in report.steps)
        say(", ".join(f"{count} {outcome}" for outcome, count in counts.most_common()) + ".")
    if not report.ok:
        raise typer.Exit(1)


@group.command()
def status(as_json: JsonFlag = False) -> None:
    """Show what is stored, how old it is, and which keys are set."""
    from rich.table import Column, Table

    from dartlab.data.status import status as read_status

    held = read_status()
    if as_json:
        print_json(held)
        return
    say(f"Store: {held.folder} ({held.size_bytes / 2**20:,.1f} MiB, format {held.format_version})")
    say(f"Companies: {held.companies['KR']:,} Korean, {held.companies['US']:,} US")
    if held.offline:
        say("Offline: nothing is fetched.")
    counts = (Column(title, justify="right") for title in ("Subjects", "Items"))
    table = Table("Data", *counts, "Latest", "Retrieved (UTC)", box=None, pad_edge=False)
    for each in held.holdings:
        retrieved = f"{each.retrieved_at:%Y-%m-%d %H:%M}" if each.retrieved_at else ""
        table.add_row(each.name, f"{each.subjects:,}", f"{each.items:,}", each.latest, retrieved)
    say("")
    if held.holdings:
        console().print(table)
    else:
        say("No data yet. A company is fetched on first use, or with: dartlab data sync COMPANY")
    say("")
    for key in held.keys:
        say(
            f"{key.title}: "
            + ("set" if key.is_set else f"not set. For {key.purpose}: dartlab data key {key.source}")
        )


@group.command(context_settings={"allow_extra_args": True})
def key(
    context: typer.Context,
    source: Annotated[str, typer.Argument(help="opendart, ecos or sec.")],
    remove: Annotated[bool, typer.Option("--remove", help="Forget the saved value.")] = False,
) -> None:
    """Save a key, or the contact that the SEC asks for. It is typed unseen, or read from standard input."""
    from dartlab.data.keys import key_status, set_key

    known = key_status(source)
    if context.args:
        raise UsageError(
            f"A command line stays in the shell's history. Run `dartlab data key {source}` and paste it."
        )
    value = ""
    if not remove and sys.stdin.isatty():
        progress(f"For {known.purpose}. See {known.url}")
        asked = "Your name and e-mail address" if source == "sec" else known.title
        value = typer.prompt(asked, hide_input=source != "sec", err=True)
    elif not remove and not (value := sys.stdin.readline().strip()):
        raise UsageError(f"No {known.title} came on standard input.")
    set_key(source, value)
    say(f"{known.title} {'removed' if remove else 'saved'}.")
