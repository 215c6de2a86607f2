"""Revenue and free cash flow for the coming years, from drivers that default to the company's own record."""

import dataclasses
import datetime as dt
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from msgspec.structs import replace

from dartlab.base.errors import NotFoundError
from dartlab.data.model import Fact, Period
from dartlab.data.results import month_end
from dartlab.engines.analysis import compound_growth
from dartlab.engines.assuming import CONVENTION, Assuming, Default
from dartlab.engines.figures import Figures
from dartlab.engines.formula import Gap, added
from dartlab.engines.measures import WITHHELD, measured, name_of
from dartlab.engines.overrides import ForecastOverrides
from dartlab.engines.report import Row
from dartlab.engines.sheet import Sheet

YEARS = 5
LONG_RUN_GROWTH = 2.0
GROWTH_LIMITS = (-10, 30)  # a record outside these is not carried forward in full
_FAR_POINTS = 15
_TAX_RATES = {"KR": 24.0, "US": 21.0}


@dataclass(frozen=True)
class Drivers:
    revenue: Fact
    growth: tuple[Fact, ...]  # one for each year, dated by it
    margin: Fact
    tax: Fact
    capex: Fact
    depreciation: Fact
    working_capital: Fact


@dataclass(frozen=True)
class Year:
    revenue: Fact
    operating_income: Fact
    nopat: Fact
    fcff: Fact


def twelve_months(figures: Figures) -> Fact:
    """A flow of the period, for its dates and its currency."""
    return figures.get("revenue") or figures.need("net_income")


def assuming_for(sheet: Sheet, overrides: ForecastOverrides, base: Figures) -> Assuming:
    flow = twelve_months(base)
    last = _ahead(flow.period, max(YEARS, len(overrides.growth_rates or ())))
    span = Period("span", last.year, last.end, flow.period.end + dt.timedelta(1), first_year=base.year + 1)
    return Assuming(sheet, overrides, span, flow.currency)


def _ahead(base: Period, years: int) -> Period:
    near = base.end - dt.timedelta(10)  # a 52-week year ends within days of a month's end
    start, end = (month_end(near.year + offset, near.month) for offset in (years - 1, years))
    return replace(base, year=base.year + years, start=start + dt.timedelta(1), end=end)


def _pooled(measure_id: str, part: str, whole: str, history: Sequence[Figures]) -> Default:
    """The sum of one line over the sum of another, so that a small year counts for little."""
    pairs = [(top, bottom) for year in history if (top := year.get(part)) and (bottom := year.get(whole))]
    pairs = [
        pair
        for pair in pairs
        if (pair[1].scope, pair[1].currency) == (pairs[-1][1].scope, pairs[-1][1].currency)
    ]
    if not pairs or sum(bottom.value for _, bottom in pairs) <= 0:
        raise Gap(f"{name_of(measure_id)} has no record to start from; set it with an override")
    first, last, count = pairs[0][1].period, pairs[-1][1].period, len(pairs)
    span = Period("span", last.year, last.end, first.start, first_year=first.year)
    formula = f"({added(0, count)}) / ({added(count, count)}) * 100"
    inputs = [*(top for top, _ in pairs), *(bottom for _, bottom in pairs)]
    return measured(measure_id, formula, inputs, period=span), f"its own average over {span.label}"


def choose_tax(assuming: Assuming, history: Sequence[Figures], base: Figures) -> Fact:
    def default() -> Default:
        try:
            rate, origin = _pooled("effective_tax_rate", "income_tax", "pretax_income", history)
            if isinstance(rate, Fact) and 10 <= rate.value <= 35:
                return rate, origin
        except Gap:
            pass
        return _TAX_RATES[base.basis.book.company.market], f"{CONVENTION}: its own record is no guide"

    return assuming.choose("tax_rate", "effective_tax_rate", default)


def _depreciation(sheet: Sheet, history: Sequence[Figures], capex: Fact) -> Default:
    try:
        return _pooled("depreciation_ratio", "total_depreciation", "revenue", history)
    except Gap:
        sheet.gap("Depreciation", "not reported in the statements, so the forecast infers it")
    with suppress(NotFoundError, IndexError):
        years = [year for year in history if year.year_before.get("ppe")]
        spent, sold = ([year.need(name) for year in years] for name in ("capex", "revenue"))
        count = len(years)
        formula = (
            f"max({added(0, count)} - ({{{2 * count}}} - {{{2 * count + 1}}}), 0) / "
            f"({added(count, count)}) * 100"
        )
        inputs = [*spent, *sold, years[-1].need("ppe"), years[0].year_before.need("ppe")]
        inferred = measured("depreciation_ratio", formula, inputs, variant="inferred")
        # Leases and acquisitions also add to fixed assets, and can leave nothing to infer from.
        if inferred.value * 10 > capex.value:
            return inferred, "capex less the rise in fixed assets"
    return capex, f"{CONVENTION}: equal to capex"


def _working_capital(sheet: Sheet, base: Figures) -> Default:
    if ratio := sheet.attempt("Trade working capital, taken as nil", lambda: base.need("nwc_ratio")):
        return ratio, f"as in {base.label}"
    return 0, CONVENTION


def fading(start: Fact, end: Fact, periods: Sequence[Period], variant: str = "assumed") -> tuple[Fact, ...]:
    """Equal steps from the first year's rate to the long-run rate, which is reached after the last year."""
    steps = (
        measured(
            "assumed_growth",
            f"{{0}} + ({{1}} - {{0}}) * {step} / {len(periods)}",
            (start, end),
            period=period,
        )
        for step, period in enumerate(periods)
    )
    return tuple(replace(step, variant=variant) for step in steps)


def _growth(
    assuming: Assuming,
    given: Sequence[float] | None,
    history: Sequence[Figures],
    base: Period,
    long_run: Fact,
) -> tuple[Fact, ...]:
    periods = [_ahead(base, year + 1) for year in range(max(YEARS, len(given or ())))]
    if given:
        rates = tuple(
            replace(assuming.constant("assumed_growth", given[min(index, len(given) - 1)]), period=period)
            for index, period in enumerate(periods)
        )
        flags = (assuming.overrides.extreme("growth_rates", rate.value) for rate in rates)
        assuming.record("growth_rates", rates[0], "override", next(filter(None, flags), ""))
        return rates
    start, origin = long_run, f"{CONVENTION}: there is no record of growth"
    for first in range(len(history) - 1):
        try:
            record = compound_growth(history[first:], "revenue")
        except NotFoundError:
            continue
        start = measured("assumed_growth", "min(max({{0}}, {}), {})".format(*GROWTH_LIMITS), (record,))
        capped = "" if start.value == record.value else ", capped"
        origin = f"revenue CAGR over {record.period.label}{capped}, fading to long-run growth"
        break
    rates = fading(start, long_run, periods)
    assuming.record("growth_rates", rates[0], origin)
    return rates


def choose_drivers(
    assuming: Assuming,
    overrides: ForecastOverrides,
    history: Sequence[Figures],
    base: Figures,
    long_run: Fact,
) -> Drivers:
    if base.basis.book.is_financial:
        raise Gap(WITHHELD)
    sheet, choose, period = assuming.sheet, assuming.choose, twelve_months(base).period
    in_base_period = dataclasses.replace(assuming, period=period)
    revenue = in_base_period.choose(
        "base_revenue", "revenue", lambda: (base.need("revenue"), f"as in {base.label}")
    )
    if revenue.value <= 0:
        raise Gap("there is no revenue to start from")
    filed = base.get("revenue")
    if filed and not filed.value / 2 <= revenue.value <= filed.value * 2:
        assuming.flag("base_revenue", "far from reported revenue; it is given in whole currency units")
    if (cash := base.get("free_cash_flow")) and cash.value < 0:
        sheet.notes.append(
            f"Reported free cash flow was negative in {base.label}. The drivers may not capture why."
        )
    growth = _growth(assuming, overrides.growth_rates, history, period, long_run)
    margin = choose(
        "opm", "operating_margin", lambda: _pooled("operating_margin", "operating_income", "revenue", history)
    )
    if (latest := base.get("operating_margin")) and abs(latest.value - margin.value) > _FAR_POINTS:
        assuming.flag("opm", f"far from the margin of {base.label}")
    capex = choose("capex_ratio", "capex_ratio", lambda: _pooled("capex_ratio", "capex", "revenue", history))
    depreciation = choose(
        "depreciation_ratio", "depreciation_ratio", lambda: _depreciation(sheet, history, capex)
    )
    working_capital = choose("nwc_ratio", "nwc_ratio", lambda: _working_capital(sheet, base))
    return Drivers(
        revenue, growth, margin, choose_tax(assuming, history, base), capex, depreciation, working_capital
    )


def project(drivers: Drivers, variant: str = "forecast") -> list[Year]:
    years, before = [], drivers.revenue
    for rate in drivers.growth:
        revenue = measured("revenue", "{1} * (1 + {0} / 100)", (rate, before), variant=variant)
        profit = measured("operating_income", "{0} * {1} / 100", (revenue, drivers.margin), variant=variant)
        nopat = measured("nopat", "{0} - max({0}, 0) * {1} / 100", (profit, drivers.tax), variant=variant)
        fcff = measured(
            "fcff",
            "{0} - {1} * ({3} - {4}) / 100 - ({1} - {2}) * {5} / 100",
            (nopat, revenue, before, drivers.capex, drivers.depreciation, drivers.working_capital),
            variant=variant,
        )
        years.append(Year(revenue, profit, nopat, fcff))
        before = revenue
    return years


def forecast_table(sheet: Sheet, drivers: Drivers, years: Sequence[Year]) -> None:
    lines = [
        drivers.growth,
        *zip(*((y.revenue, y.operating_income, y.nopat, y.fcff) for y in years), strict=True),
    ]
    sheet.table(
        "Forecast (estimates)",
        (f"{year.revenue.period.label}E" for year in years),
        [Row(sheet.label(line[0].account), tuple(line)) for line in lines],
        "Arithmetic on the assumptions, not guidance or consensus. Free cash flow to the firm is operating "
        "profit after tax, less capex net of depreciation and the rise in working capital.",
    )


def forecast(sheet: Sheet, overrides: ForecastOverrides, history: Sequence[Figures], base: Figures) -> None:
    assuming = assuming_for(sheet, overrides, base)
    long_run = assuming.constant("terminal_growth", LONG_RUN_GROWTH)
    drivers = choose_drivers(assuming, overrides, history, base, long_run)
    forecast_table(sheet, drivers, project(drivers))
