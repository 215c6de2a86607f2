"""`dartlab audit`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from dartlab.base.errors import DartLabError, UsageError
from dartlab.cli.output import JsonFlag, console, print_json, printable, progress, say

if TYPE_CHECKING:
    from dartlab.cli.auditing.findings import Audit
    from dartlab.cli.auditing.questions import Question
    from dartlab.cli.auditing.trial import Mode

commands = typer.Typer()
# Above the longest turn limit. Without any, Ctrl+C could not end the wait once Polars has hooked SIGINT.
_REQUEST_SECONDS = 1200


@commands.command()
def audit(
    runtime: Annotated[list[str], typer.Option(metavar="ID", help="Repeat it to compare runtimes.")],
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Default: audit-DATE-TIME.")] = None,
    questions: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Your own .toml or .txt set.")
    ] = None,
    mode: Annotated[Literal["plain", "streamed", "both"], typer.Option(help="How to ask.")] = "both",
    scripted: Annotated[
        bool, typer.Option("--scripted", help="The model is a script: give no scores.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Send a question set through the HTTP API, and report on every answer."""
    import datetime as dt

    from dartlab import __version__
    from dartlab.cli.auditing.findings import Audit
    from dartlab.cli.auditing.questions import BUNDLED, read_questions
    from dartlab.research.demo import RUNTIME_ID as DEMO
    from dartlab.runtime.manifest import load_manifests

    named = [name for given in runtime for name in given.replace(",", " ").split()]
    runtimes = dict.fromkeys(
        name if name == DEMO else load_manifests().get(name).runtime_id for name in named
    )
    if not runtimes:
        raise UsageError("Name a runtime with --runtime.")
    modes: list[Mode] = ["plain", "streamed"] if mode == "both" else [mode]
    plan = [
        (number, question, runtime_id, way)
        for number, question in enumerate(read_questions(questions or BUNDLED), 1)
        for runtime_id in runtimes
        for way in modes
    ]
    now = dt.datetime.now().astimezone()
    found = Audit(__version__, now, [name for name in runtimes if scripted or name == DEMO], len(plan))
    folder = out or Path(f"audit-{now:%Y%m%d-%H%M%S}")
    if (folder / "audit.json").exists():
        raise UsageError(f"{folder} holds an earlier audit. Choose another folder with --out.")
    try:
        _run(plan, found, folder)
    except KeyboardInterrupt:
        progress(f"Stopped. What was finished is in {folder}.")
        raise typer.Exit(130) from None
    if as_json:
        print_json(found)
    else:
        _print_summary(found, folder)
    if any(trial.status != "completed" for trial in found.trials):
        raise typer.Exit(1)


def _run(plan: "list[tuple[int, Question, str, Mode]]", found: "Audit", folder: Path) -> None:
    import secrets

    import httpx2

    from dartlab.cli.auditing.report import write_audit
    from dartlab.cli.auditing.trial import run_trial
    from dartlab.server.listening import serving_in_background

    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise DartLabError(f"Cannot write {folder}: {error.strerror}.") from error
    token = secrets.token_urlsafe(32)
    headers = {"Authorization": f"Bearer {token}"}
    with (
        serving_in_background(token) as url,
        httpx2.Client(base_url=url, headers=headers, timeout=_REQUEST_SECONDS, trust_env=False) as client,
    ):
        for count, step in enumerate(plan, 1):
            trial = run_trial(client, *step)
            found.trials.append(trial)
            write_audit(found, folder)
            ending = trial.result.quality.status if trial.result and not trial.error else trial.error
            progress(
                f"[{count}/{len(plan)}] {trial.runtime_id}, {trial.mode}: {trial.question[:60]} "
                f"({trial.status}, {trial.seconds:.1f} s) {ending}"
            )


def _print_summary(found: "Audit", folder: Path) -> None:
    from rich import box
    from rich.table import Table

    from dartlab.cli.auditing.findings import cautions, summary

    totals = summary(found)
    table = Table("", *totals.columns, box=box.SIMPLE_HEAD)
    for label, cells in totals.rows.items():
        table.add_row(label, *map(printable, cells))
    console().print(table)
    say("\n".join([*cautions(found), f"Report: {folder / 'report.html'}"]))
