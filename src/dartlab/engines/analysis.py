"""The axes of analysis that read the record: what was earned, owed, spent and paid out."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from msgspec.structs import replace

from dartlab.data.accounts import Statement
from dartlab.data.model import Fact
from dartlab.engines.assuming import assumed
from dartlab.engines.figures import Figures
from dartlab.engines.formula import Gap
from dartlab.engines.measures import WITHHELD, NoRate, cagr, difference, growth, measured, name_of
from dartlab.engines.report import Row
from dartlab.engines.sheet import Sheet

_CLOSING = (
    "Ratios use closing balances, and totals that include non-controlling interests, unless named otherwise."
)
DEBT_NOTE = (
    "Borrowings are the sum of the loan and bond lines on the balance sheet, without leases. "
    "Net debt deducts only cash and short-term investments. "
    "Interest is the expense, or the cash paid where no expense is reported."
)


@dataclass(frozen=True)
class Axis:
    tables: Mapping[str, str]  # a title, and the accounts and measures in its rows
    compared: str  # the measures that are set against peers
    note: str = ""
    more: Callable[[Sheet, Sequence[Figures]], None] | None = None
    statement: Statement = "IS"  # the one whose periods are shown


def compound_growth(years: Sequence[Figures], name: str) -> Fact:
    if len(years) < 2:
        raise Gap("it needs two fiscal years")
    if any((between := year.get(name)) and between.value < 0 for year in years[1:-1]):
        raise NoRate("negative in between")
    return cagr(*years[-1].pair(name, years[0]))


def _compound_and_recent(
    sheet: Sheet, periods: Sequence[Figures], headline: Sequence[str] = ("revenue", "operating_income")
) -> None:
    years = [figures for figures in periods if figures.label.isdigit()]
    spans = [years[-length:] for length in sorted({len(years), min(len(years), 4)}) if length > 2]
    rows = [
        Row(
            f"{name_of(name)} CAGR",
            tuple(
                sheet.cell(f"{name_of(name)} CAGR", partial(compound_growth, span, name)) for span in spans
            ),
        )
        for name in dict.fromkeys((*headline, "net_income", "total_equity"))
    ]
    sheet.table("Compound annual growth", (f"{span[0].label}-{span[-1].label}" for span in spans), rows)
    if not spans:
        sheet.gap("CAGR", "it needs three fiscal years")
    basis = periods[-1].basis
    quarters = [basis.at(period.label) for period in basis.periods("Q")[-4:]]
    if quarters and quarters[-1].year >= periods[-1].year:
        sheet.by_period("Latest quarters", quarters, [f"{name}:yoy" for name in headline])


def _operating_leverage(figures: Figures) -> Fact:
    sales = figures.yoy("revenue")
    if abs(sales.value) < 1:
        raise Gap("revenue hardly changed")
    profit = growth(*figures.pair("operating_income", figures.year_before))
    return measured("operating_leverage", "{0} / {1}", (profit, sales))


def _leverage_table(sheet: Sheet, periods: Sequence[Figures]) -> None:
    cells = tuple(
        sheet.cell("Operating leverage", partial(_operating_leverage, figures), figures.label)
        for figures in periods
    )
    sheet.table(
        "Growth of operating income over growth of revenue",
        (figures.label for figures in periods),
        [Row(sheet.label("operating_leverage"), cells)],
    )


AXES: Mapping[str, Axis] = {
    "profitability": Axis(
        {
            "Margins": "revenue operating_income net_income gross_margin operating_margin ebitda_margin",
            "DuPont: ROE = net margin × asset turnover × equity multiplier": (
                "net_margin asset_turnover equity_multiplier roe"
            ),
            "Other returns": "roe_parent roa roic",
        },
        "operating_margin net_margin roe",
        f"{_CLOSING} Owners' ROE is on the owners' average equity.",
    ),
    "growth": Axis(
        {
            "Level": "revenue operating_income net_income",
            "Year on year": (
                "revenue:yoy operating_income:yoy net_income:yoy eps_diluted:yoy total_assets:yoy"
            ),
        },
        "revenue:yoy operating_income:yoy",
        "Growth compares two figures from one filing where it can, so it holds across a restatement.",
        _compound_and_recent,
    ),
    "stability": Axis(
        {
            "Leverage": (
                "total_liabilities total_equity debt_ratio equity_ratio total_debt net_debt "
                "borrowings_to_assets"
            ),
            "Liquidity and coverage": "current_ratio quick_ratio cash_ratio interest_coverage",
        },
        "debt_ratio current_ratio equity_ratio",
        DEBT_NOTE,
        statement="BS",
    ),
    "cashflow": Axis(
        {
            "Cash flow": (
                "operating_cash_flow investing_cash_flow financing_cash_flow capex free_cash_flow fcf_margin"
            ),
            "Earnings quality": (
                "net_income cash_conversion accruals_ratio revenue:yoy receivables:yoy inventories:yoy"
            ),
        },
        "ocf_margin fcf_margin",
        "Free cash flow is operating cash flow less purchases of property, plant and equipment.",
        statement="CF",
    ),
    "efficiency": Axis(
        {
            "Turnover": "asset_turnover ppe_turnover receivables_turnover inventory_turnover",
            "Working capital": "receivable_days inventory_days payable_days cash_cycle nwc_ratio",
        },
        "asset_turnover receivable_days inventory_days",
        _CLOSING,
        statement="BS",
    ),
    "costStructure": Axis(
        {
            "Share of revenue": "cost_of_sales_ratio sga_ratio rnd_ratio depreciation_ratio operating_margin",
            "Break-even": "revenue total_costs break_even_revenue",
        },
        "cost_of_sales_ratio sga_ratio",
        "Break-even takes cost of sales as variable and other operating costs as fixed.",
        _leverage_table,
    ),
    "capitalAllocation": Axis(
        {
            "Uses of cash": (
                "operating_cash_flow capex dividends_paid buybacks capex_to_ocf capex_to_depreciation"
            ),
            "Returns to shareholders": (
                "dividend_per_share total_dividends payout_ratio cash_payout_ratio "
                "total_payout_ratio returns_to_fcf"
            ),
        },
        "capex_ratio cash_payout_ratio",
        "Dividends declared belong to the year's earnings; dividends paid are the year's cash outflow. "
        "Dividends per share are as declared, not adjusted for later splits.",
    ),
}


# Banks and insurers have no revenue line. Each has one of these top lines, so the other's absence is no gap.
_TOP_LINES = ("net_interest_income", "insurance_revenue")
_FOR_FINANCIALS: Mapping[str, Axis] = {
    "profitability": Axis(
        {
            "Earnings": "net_interest_income insurance_revenue operating_income net_income",
            "DuPont: ROE = ROA × equity multiplier": "roa equity_multiplier roe",
            "Other returns": "roe_parent",
        },
        "roe roa",
        f"{AXES['profitability'].note} Margins and ROIC are {WITHHELD}.",
    ),
    "growth": Axis(
        {
            "Level": "net_interest_income insurance_revenue operating_income net_income",
            "Year on year": (
                "net_interest_income:yoy insurance_revenue:yoy operating_income:yoy net_income:yoy "
                "eps_diluted:yoy total_assets:yoy"
            ),
        },
        "operating_income:yoy net_income:yoy",
        AXES["growth"].note,
        partial(_compound_and_recent, headline=("operating_income", "net_income")),
    ),
}


def axis_for(name: str, financial: bool) -> Axis:
    return _FOR_FINANCIALS.get(name, AXES[name]) if financial else AXES[name]


def read_axis(sheet: Sheet, axis: Axis, periods: Sequence[Figures]) -> None:
    def applies(name: str) -> bool:
        line = name.partition(":")[0]
        return line not in _TOP_LINES or any(figures.get(line) for figures in periods)

    for title, names in axis.tables.items():
        sheet.by_period(title, periods, filter(applies, names.split()))
    if axis.more:
        axis.more(sheet, periods)
    sheet.notes.append(axis.note)


def against_benchmarks(sheet: Sheet, figures: Figures, levels: Mapping[str, float]) -> None:
    rows = []
    for name, level in levels.items():
        if own := sheet.attempt(name_of(name), partial(figures.need, name), figures.label):
            mark = assumed(name, level, own.period, variant="your benchmark", currency=own.currency)
            apart = replace(
                difference(mark, own),
                label=f"{own.label} less your benchmark",
                variant="against your benchmark",
            )
            rows.append(Row(sheet.label(name), (own, mark, apart)))
    sheet.table(f"Against your benchmarks, {figures.label}", ("Company", "Benchmark", "Difference"), rows)
