"""`dartlab show`: a company's statements."""

from typing import Annotated

import typer

from dartlab.cli.analyse import CompanyArgument, CsvFlag, ExportOption, PeriodOption, ScopeOption, present
from dartlab.cli.output import JsonFlag

commands = typer.Typer()


@commands.command()
def show(
    company: CompanyArgument,
    statement: Annotated[
        str,
        typer.Argument(metavar="[BS|IS|CF]", help='Or "ratios", or accounts and ratios with commas between.'),
    ] = "IS",
    period: PeriodOption = None,
    freq: Annotated[str | None, typer.Option(help="Y, Q (three months), YTD or TTM.")] = None,
    scope: ScopeOption = None,
    vintage: Annotated[
        str, typer.Option(help="latest (as restated) or first (as first reported).")
    ] = "latest",
    as_of: Annotated[str | None, typer.Option(help="Leave out what was filed after this date.")] = None,
    filed: Annotated[bool, typer.Option("--filed", help="Every line, under its filed label.")] = False,
    context: Annotated[
        bool, typer.Option("--context", help="Add growth, margins, trend, percentiles and flip levels.")
    ] = False,
    json: JsonFlag = False,
    csv: CsvFlag = False,
    export: ExportOption = None,
) -> None:
    """Print a company's income statement, balance sheet or cash flow statement.

    The period is 2023, 2023Q3, a range (2020-2024), a count of the latest (8) or all. The default is 5.
    """
    from dartlab.base.errors import UsageError
    from dartlab.library import statements

    if context and filed:
        raise UsageError("--context works on the standard accounts, so it cannot go with --filed.")
    arguments = company, statement, period, freq, scope, vintage, as_of
    report = statements.panel(*arguments) if context else statements.show(*arguments, filed)
    present(report, json=json, csv=csv, export=export)
