"""One company's analysis, credit and price engines: reads the arguments, gathers the inputs, runs them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from dartlab.base.errors import UsageError
from dartlab.data import access
from dartlab.data.accounts import Statement
from dartlab.data.model import Entity
from dartlab.engines import analysis as axes
from dartlab.engines import credit as credit_engine
from dartlab.engines import quant as quant_engine
from dartlab.engines.figures import TITLES, Basis, Figures, NotStored
from dartlab.engines.forecast import forecast
from dartlab.engines.formula import Gap
from dartlab.engines.models import Models
from dartlab.engines.overrides import (
    AnalysisOverrides,
    ComparisonOverrides,
    CreditOverrides,
    ForecastOverrides,
    QuantOverrides,
    ValuationOverrides,
)
from dartlab.engines.quote import Quote, priced_figures
from dartlab.engines.report import Assumption
from dartlab.engines.sheet import Sheet
from dartlab.engines.valuation import valuation
from dartlab.library.arguments import RECENT_PERIODS, choose, read_scope, spelt
from dartlab.library.comparing import compare_with_peers
from dartlab.library.market_inputs import benchmark_of, quote_of, whole_market_cap
from dartlab.library.remembered import remembered, store_state
from dartlab.library.results import Result
from dartlab.library.statements import find_company

AXES: Mapping[str, str] = {
    "profitability": "수익성 dupont 듀퐁 margins",
    "growth": "성장성 성장",
    "stability": "안정성 재무안정성 solvency leverage liquidity",
    "cashflow": "현금흐름 이익품질 이익의질 earningsQuality cashFlowAndEarningsQuality",
    "efficiency": "효율성 활동성",
    "costStructure": "비용구조 원가구조 cost costs",
    "capitalAllocation": "자본배분 배당 주주환원 dividend dividends capitalAllocationAndDividends",
    "forecast": "전망 예측 매출전망 실적전망",
    "valuation": "가치평가 밸류에이션 value dcf",
}
OTHER_ENGINES: Mapping[str, str] = {"credit": "신용", "quant": "주가 퀀트", "story": "스토리"}


def on_statements(
    company: Entity,
    title: str,
    work: Callable[[Sheet, Basis], object],
    scope: str | None = None,
    keep_as: str | None = None,
) -> Result:
    """A company whose statements cannot be had gets a result that says so.

    `keep_as` names the request, for work that reads stored statements alone and so may be remembered.
    """
    sheet, chosen, state = Sheet(company), read_scope(scope), store_state()
    book = sheet.attempt("Statements", partial(access.statements, company))

    def compute() -> Result:
        if book:
            sheet.data_as_of = book.data_as_of
            sheet.attempt(title, partial(work, sheet, Basis(book, chosen)))
        return Result.of(sheet.report(title))

    return remembered(state, book, (title, chosen, keep_as), compute) if book and keep_as else compute()


def _in_range(
    sheet: Sheet, basis: Basis, period_range: str | None, statement: Statement
) -> tuple[Basis, list[Figures]]:
    """The fiscal years to read, and a basis that ends with them."""
    if period_range is None or len(period_range) <= 2:
        years = basis.years(int(period_range or RECENT_PERIODS), statement)
    else:
        first, last = sorted((int(period_range[:4]), int(period_range[-4:])))
        within = [period for period in basis.periods("Y", statement) if first <= period.year <= last]
        if not within:
            raise Gap(f"no fiscal year from {first} to {last} is stored")
        if len(within) <= last - first:
            sheet.gap(
                "Part of periodRange", f"only {', '.join(period.label for period in within)} can be read"
            )
        basis = replace(basis, until=within[-1].end)
        years = basis.years(len(within), statement)
    if not years:
        return basis, years
    span = f"{years[0].label}-{years[-1].label}"
    sheet.assumptions["period_range"] = Assumption(
        "periodRange", span, "override" if period_range else "the latest fiscal years"
    )
    return basis, years


def _with_dividends(sheet: Sheet, years: Sequence[Figures]) -> list[Figures]:
    declared = (
        sheet.attempt("Dividends declared", partial(access.dividends, years[0].basis.book.company)) or ()
    )
    return [
        year.including(*(f for f in declared if f.period.label == year.label and not f.variant))
        for year in years
    ]


def priced_models(
    sheet: Sheet, basis: Basis, overrides: ValuationOverrides, most_years: int = RECENT_PERIODS
) -> Models:
    quote = quote_of(sheet, basis)
    if basis.until and basis.until < basis.book.periods("Y")[-1].end:
        sheet.gap("Figures that need a price", "periodRange ends before the latest fiscal year")
        quote = Quote(beta=quote.beta, shares=quote.shares)
    base, quote = priced_figures(sheet, basis, quote)
    return Models(sheet, overrides, base.basis.years(most_years), base, quote)


def _valuation(sheet: Sheet, basis: Basis, years: Sequence[Figures], overrides: AnalysisOverrides) -> None:
    models = priced_models(sheet, basis, overrides, max(len(years), 1))
    if models.history and models.quote.market_cap:
        priced = [year.including(models.quote.market_cap) for year in models.history]
        year, medians = compare_with_peers(sheet, overrides, priced, ["per", "pbr"])
        models.peer_multiple = (medians["per"], year) if "per" in medians else None
    elif overrides.peer_group or overrides.sector_bench:
        sheet.gap("Peers' multiples", "they need the company's market capitalisation and a fiscal year")
    peer_tables, sheet.tables = sheet.tables, []
    valuation(models)
    sheet.tables += peer_tables


def analysis(
    stockCode: str,
    axis: str = "profitability",
    overrides: AnalysisOverrides | None = None,
    scope: str | None = None,
) -> Result:
    """One axis of a company's analysis over its latest fiscal years, with its assumptions.

    Args:
        stockCode: Stock code, ticker, CIK or name.
        axis: profitability (with DuPont), growth, stability, cashflow (with earnings quality), efficiency,
            costStructure, capitalAllocation (with dividends), forecast, or valuation (multiples, WACC, DCF,
            reverse DCF, sensitivity). Korean names work too.
        overrides: Assumptions to set. Percentages are in percent.
        scope: consolidated or separate. Default: consolidated where there is one.
    """
    if engine := spelt(axis, OTHER_ENGINES):
        raise UsageError(f"{engine} is not an axis, but an engine of its own: Company.{engine}.")
    axis, given = choose(axis, AXES, "axis"), AnalysisOverrides.read(overrides)
    keys = {"forecast": [*ForecastOverrides.names(), "periodRange"], "valuation": AnalysisOverrides.names()}
    given.limit_to(keys.get(axis, ComparisonOverrides.names()), f"the {axis} axis")

    def work(sheet: Sheet, basis: Basis) -> None:
        statement = axes.AXES[axis].statement if axis in axes.AXES else "IS"
        basis, years = _in_range(sheet, basis, given.period_range, statement)
        if axis == "valuation":
            _valuation(sheet, basis, years, given)
        elif axis == "forecast":
            forecast(sheet, given, years, basis.latest())
        else:
            periods = _columns(sheet, basis, years, statement)
            periods = _with_dividends(sheet, years or periods) if axis == "capitalAllocation" else periods
            chosen = axes.axis_for(axis, basis.book.is_financial)
            axes.read_axis(sheet, chosen, periods)
            compare_with_peers(sheet, given, years or periods, chosen.compared.split())

    reads_more = axis in ("valuation", "capitalAllocation") or given.peer_group
    keep_as = None if reads_more else given.model_dump_json(exclude_unset=True)
    return on_statements(find_company(stockCode), f"Analysis: {axis}", work, scope, keep_as)


def _columns(sheet: Sheet, basis: Basis, years: Sequence[Figures], statement: Statement) -> list[Figures]:
    """The latest periods that have the statement. Later years that lack it are named."""
    if not (columns := [*years, *basis.since(years, statement)]):
        raise Gap(f"no {TITLES[statement].lower()} is stored")
    for later in basis.years():
        if later.year >= columns[-1].year and not later.has(statement):
            sheet.gap(TITLES[statement], NotStored(TITLES[statement]), later.label)
    return columns


def credit(stockCode: str, overrides: CreditOverrides | None = None) -> Result:
    """Leverage, coverage, liquidity, Altman Z, Piotroski F and a stress test. Not a rating.

    Args:
        stockCode: Stock code, ticker, CIK or name.
        overrides: What-if ratios, and the stress scenario.
    """
    given, company = CreditOverrides.read(overrides), find_company(stockCode)

    def work(sheet: Sheet, basis: Basis) -> None:
        columns, priced = _columns(sheet, basis, basis.years(3, "BS"), "BS"), None
        if not basis.book.is_financial:
            cap = sheet.attempt("Altman Z", partial(whole_market_cap, company))
            priced = (
                sheet.attempt("Altman Z", lambda: priced_figures(sheet, basis, Quote(cap))[0])
                if cap
                else None
            )
        credit_engine.credit(sheet, given, columns, priced)

    return on_statements(company, "Credit", work)


def quant(stockCode: str, overrides: QuantOverrides | None = None) -> Result:
    """Price returns, volatility, drawdown, beta, moving averages and RSI.

    Args:
        stockCode: Stock code, ticker, CIK or name.
        overrides: The period, the benchmark and the indicators' settings.
    """
    given, company = QuantOverrides.read(overrides), find_company(stockCode)
    sheet = Sheet(company)
    if history := sheet.attempt("Prices", partial(access.prices, company)):
        sheet.data_as_of = history.data_as_of
        benchmark = sheet.attempt("Beta and excess return", partial(benchmark_of, company, given.benchmark))
        sheet.attempt("Return and risk", partial(quant_engine.quant, sheet, given, history, benchmark))
    return Result.of(sheet.report("Price behaviour"))
