"""Results that run through several engines: the story, and the computed part of the investment brief."""

from collections.abc import Iterator
from functools import partial

from dartlab.base.errors import UsageError
from dartlab.data import access
from dartlab.data.model import Fact
from dartlab.engines import story as links
from dartlab.engines import valuation
from dartlab.engines.figures import Basis, Figures
from dartlab.engines.flips import flip_levels
from dartlab.engines.formula import Gap
from dartlab.engines.macro import indicators
from dartlab.engines.overrides import AnalysisOverrides, ValuationOverrides
from dartlab.engines.report import Row
from dartlab.engines.sheet import Sheet, facts_in
from dartlab.library.analyses import on_statements, priced_models
from dartlab.library.arguments import read_period
from dartlab.library.comparing import compare_with_peers
from dartlab.library.gathering import report_for
from dartlab.library.market_inputs import economy_of
from dartlab.library.results import Result
from dartlab.library.statements import find_company

_MACRO = ("policy_rate", "long_rate", "gdp_growth", "usd_krw")
_ESTIMATES = ("equity_value", "implied_growth", "implied_roe")
_HEADLINE_ASSUMPTIONS = ("growth_rates", "opm", "wacc", "terminal_growth", "beta")


def _economy_and_industry(sheet: Sheet, basis: Basis) -> None:
    market = basis.book.company.market
    names = [name for name in _MACRO if market == "KR" or name != "usd_krw"]
    indicators(sheet, economy_of(market, *names), names)
    sheet.attempt("From rates to earnings", lambda: links.transmission(sheet, basis.latest()))
    if not (years := basis.years(2)):
        sheet.gap("Peers", "no fiscal year is stored")
        return
    compared = ["net_income:yoy", "roe"] if basis.book.is_financial else ["revenue:yoy", "operating_margin"]
    compare_with_peers(sheet, AnalysisOverrides(), years, compared, expected=True)


def _two_reports(basis: Basis, earlier: str | int | None, later: str | int | None) -> tuple[Figures, Figures]:
    first, second = (read_period(period) if period else None for period in (earlier, later))
    if first and second and (first.length != second.length or first >= second):
        raise UsageError(
            "earlier and later are two periods of the same length, in that order: 2023 and 2024."
        )
    if first and not second:
        second = first._replace(year=first.year + 1)
    if not (second or (years := basis.years(1))):
        raise Gap("no fiscal year is stored")
    last = basis.at(second.label) if second else years[-1]
    return basis.at(first.label) if first else last.year_before, last


def _changes(sheet: Sheet, basis: Basis, earlier: str | int | None, later: str | int | None) -> None:
    reports = _two_reports(basis, earlier, later)
    links.figure_changes(sheet, *reports)

    def wording() -> None:
        company = basis.book.company
        texts = (access.sections(company, filing=report_for(company, each.label)).items for each in reports)
        links.text_changes(sheet, *texts)

    sheet.attempt("Changes in wording", wording)


def story(stockCode: str, earlier: str | int | None = None, later: str | int | None = None) -> Result:
    """The sourced chain from the economy through the industry and earnings to value, and what changed
    between two filings.

    Args:
        stockCode: Stock code, ticker, CIK or name.
        earlier: The period of the first filing. Default: a year before the later one.
        later: The period of the second filing. Default: the last fiscal year.
    """

    def value(sheet: Sheet, basis: Basis) -> None:
        models = priced_models(sheet, basis, ValuationOverrides())
        valuation.multiples(models, brief=True)
        valuation.values(models)
        _keep_headline_assumptions(sheet)

    def work(sheet: Sheet, basis: Basis) -> None:
        _economy_and_industry(sheet, basis)
        sheet.attempt("What changed", partial(_changes, sheet, basis, earlier, later))
        sheet.attempt("Value", partial(value, sheet, basis))
        sheet.notes.append("The links are set side by side. None is shown to cause the next.")

    return on_statements(find_company(stockCode), "Story: economy, industry, earnings, value", work)


def _keep_headline_assumptions(sheet: Sheet) -> None:
    estimated = any(fact.account in _ESTIMATES for fact in facts_in(sheet.tables))
    kept = {
        name: each
        for name, each in sheet.assumptions.items()
        if (estimated and (name in _HEADLINE_ASSUMPTIONS or each.extreme)) or each.origin == "override"
    }
    if estimated and len(kept) < len(sheet.assumptions):
        sheet.notes.append("The valuation axis lists every assumption.")
    sheet.assumptions = kept


def _lineage(sheet: Sheet) -> None:
    seen: set[int] = set()

    def roots(fact: Fact) -> Iterator[Fact]:
        if id(fact) not in seen:
            seen.add(id(fact))
            yield from [fact] if fact.source and not fact.inputs else ()
            for source in fact.inputs:
                yield from roots(source)

    shown = facts_in(sheet.tables)
    used: dict[tuple[str, ...], set[str]] = {}
    for fact in (root for cell in shown for root in roots(cell) if root.company in (sheet.company, None)):
        if source := fact.source:
            used.setdefault((str(source.date or "-"), source.provider, source.title, source.id), set()).add(
                fact.period.label
            )
    rows = [
        Row(f"{key[1]} {key[2]}", (key[3], key[0], ", ".join(sorted(used[key])[-4:])))
        for key in sorted(used, reverse=True)
    ]
    sheet.table("Lineage: what the figures rest on", ("Id", "Dated", "Periods read"), rows, heading="Source")


def brief(stockCode: str, expert: bool = False, overrides: ValuationOverrides | None = None) -> Result:
    """The computed part of an investment brief: earnings inflection, industry and macro, what the price
    expects, bear/base/bull and break points.

    Args:
        stockCode: Stock code, ticker, CIK or name.
        expert: Adds WACC, the DCF's bridge and sensitivity, the scenarios' drivers and lineage.
        overrides: Assumptions to set. Percentages are in percent.
    """
    given = ValuationOverrides.read(overrides)

    def value(sheet: Sheet, basis: Basis) -> None:
        models = priced_models(sheet, basis, given)
        valuation.multiples(models, brief=not expert)
        valuation.expectations(models)
        valuation.scenarios(models, with_drivers=expert)
        if expert or given.primary_model:
            valuation.values(models)
        if expert:
            valuation.dcf_bridge(models)
            valuation.sensitivity(models)
        else:
            _keep_headline_assumptions(sheet)

    def work(sheet: Sheet, basis: Basis) -> None:
        sheet.attempt("Earnings inflection", partial(links.earnings_inflection, sheet, basis))
        _economy_and_industry(sheet, basis)
        sheet.attempt("What the price expects, and the scenarios", partial(value, sheet, basis))
        sheet.attempt("Break points", lambda: flip_levels(sheet, basis.latest(), "IS CF", {}, "Break points"))
        if expert:
            _lineage(sheet)

    return on_statements(find_company(stockCode), "Investment brief: the computed part", work)
