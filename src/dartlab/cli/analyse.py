"""The engines on the command line: scan, analyse, compare, industry, macro, gather, search."""

import shutil
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from dartlab.base.errors import UsageError
from dartlab.cli.output import JsonFlag, print_json, progress, say

if TYPE_CHECKING:
    from dartlab.engines.report import Report

commands = typer.Typer()

CompanyArgument = Annotated[str, typer.Argument(help="Stock code, ticker, CIK or name.")]
PeriodOption = Annotated[str | None, typer.Option(help="Such as 2024 or 2025Q3.")]
ScopeOption = Annotated[str | None, typer.Option(help="consolidated or separate.")]
CsvFlag = Annotated[bool, typer.Option("--csv", help="Print the tables as CSV.")]
ExportOption = Annotated[Path | None, typer.Option("--export", "-o", help="Write a .csv or .xlsx file.")]
MarketOption = Annotated[str, typer.Option(help="KR or US.")]
LimitOption = Annotated[int, typer.Option(help="The most rows.")]
SetOption = Annotated[
    list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Override an assumption: wacc=9.")
]


def present(report: "Report", *, json: bool = False, csv: bool = False, export: Path | None = None) -> None:
    """A result with nothing in it but gaps is printed, and exits 1."""
    from dartlab.library import spreadsheet
    from dartlab.library.results import Result
    from dartlab.library.text import report_text

    if json and csv:
        raise UsageError("Choose --json or --csv.")
    empty = bool(report.gaps) and not (report.tables or report.documents)
    if export and not empty:
        spreadsheet.save(report, export)
        progress(f"Wrote {export}")
    if json:
        print_json(Result.of(report).to_dict())
    elif csv or export:
        if csv:
            say(spreadsheet.csv_text(report).removesuffix("\n"))
        for gap in report.gaps:
            progress(f"Missing: {gap}")
    else:
        say(report_text(report, shutil.get_terminal_size().columns if sys.stdout.isatty() else None))
    if empty:
        raise typer.Exit(1)


def _overrides(settings: list[str] | None) -> Any:
    pairs = [setting.partition("=") for setting in settings or ()]
    if not all(key and value for key, _, value in pairs):
        raise UsageError("--set takes KEY=VALUE, such as --set wacc=9 or --set growthRates=10,8,5.")
    return {key: value for key, _, value in pairs}


@commands.command()
def scan(
    axis: Annotated[
        str,
        typer.Argument(
            help="growth, profitability, stability, value, dividend, audit, or any account or ratio."
        ),
    ],
    filters: Annotated[
        list[str] | None, typer.Option("--filter", "-f", help='Such as "roe >= 10" or "revenue > 1조".')
    ] = None,
    period: PeriodOption = None,
    market: MarketOption = "KR",
    industry: Annotated[str | None, typer.Option(help="Part of an industry's or a product's name.")] = None,
    exchange: Annotated[str | None, typer.Option(help="Such as KOSPI or KOSDAQ.")] = None,
    sort: Annotated[str | None, typer.Option(help="The account or ratio to order by.")] = None,
    order: Annotated[str | None, typer.Option(help="desc or asc.")] = None,
    limit: LimitOption = 20,
    json: JsonFlag = False,
    csv: CsvFlag = False,
    export: ExportOption = None,
) -> None:
    """Rank and filter a whole market."""
    from dartlab.library import market as library

    report = library.scan(axis, filters, period, market, industry, exchange, sort, order, limit)
    present(report, json=json, csv=csv, export=export)


@commands.command()
def analyse(
    company: CompanyArgument,
    axis: Annotated[
        str,
        typer.Argument(
            help="profitability, growth, stability, cashflow, efficiency, costStructure, capitalAllocation, "
            "forecast, valuation, credit, quant or story."
        ),
    ] = "profitability",
    settings: SetOption = None,
    json: JsonFlag = False,
    csv: CsvFlag = False,
    export: ExportOption = None,
) -> None:
    """Analyse one company, with no agent."""
    from dartlab.library import analyses, narratives
    from dartlab.library.arguments import choose

    engines = analyses.OTHER_ENGINES
    axis, overrides = choose(axis, {**analyses.AXES, **engines}, "AXIS"), _overrides(settings)
    if axis == "story":
        if overrides:
            raise UsageError("The story takes no overrides.")
        report = narratives.story(company)
    elif axis in engines:
        report = (analyses.credit if axis == "credit" else analyses.quant)(company, overrides)
    else:
        report = analyses.analysis(company, axis, overrides)
    present(report, json=json, csv=csv, export=export)


@commands.command()
def compare(
    companies: Annotated[list[str], typer.Argument(help="Two to eight companies.")],
    measures: Annotated[str | None, typer.Option(help="Accounts and ratios with commas between.")] = None,
    period: PeriodOption = None,
    scope: ScopeOption = None,
    json: JsonFlag = False,
    csv: CsvFlag = False,
    export: ExportOption = None,
) -> None:
    """Set companies side by side, on the same period and scope."""
    from dartlab.library import market

    present(market.compare(companies, measures, period, scope), json=json, csv=csv, export=export)


@commands.command()
def industry(
    name: Annotated[str | None, typer.Argument(help="Part of an industry's name, or a company.")] = None,
    period: PeriodOption = None,
    market: MarketOption = "KR",
    limit: LimitOption = 15,
    json: JsonFlag = False,
    csv: CsvFlag = False,
    export: ExportOption = None,
) -> None:
    """Print an industry's companies and medians, or list the industries."""
    from dartlab.library import market as library

    present(library.industry(name, None, period, market, limit), json=json, csv=csv, export=export)


@commands.command()
def macro(
    market: Annotated[str | None, typer.Argument(help="KR or US. Default: both.")] = None,
    settings: SetOption = None,
    json: JsonFlag = False,
) -> None:
    """Print rates, inflation, growth, the won and the cycle's phase."""
    from dartlab.library import market as library

    present(library.macro(market, _overrides(settings)), json=json)


@commands.command()
def gather(
    company: CompanyArgument,
    kind: Annotated[
        str, typer.Argument(help="price, news, filings, audit, dividends, shares or sections.")
    ] = "price",
    query: Annotated[
        str | None, typer.Argument(help="Words for news, a form's name, or a section's title.")
    ] = None,
    period: PeriodOption = None,
    limit: LimitOption = 10,
    json: JsonFlag = False,
) -> None:
    """Print a company's prices, news, filings, audit opinions, dividends, shares or filing text."""
    from dartlab.library import gathering

    present(gathering.gather(company, kind, query, period, limit), json=json)


@commands.command()
def search(
    words: Annotated[str, typer.Argument(help="Words in the filings' language.")],
    company: Annotated[str | None, typer.Option(help="One company. Default: all stored text.")] = None,
    limit: LimitOption = 8,
    json: JsonFlag = False,
) -> None:
    """Search the text of filings."""
    from dartlab.library import market

    present(market.search(words, company, limit), json=json)
