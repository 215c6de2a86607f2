"""Whether debts can be carried and paid: ratios against limits, published scores, a stress test."""

from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from functools import partial

from dartlab.data.model import Fact
from dartlab.engines.analysis import DEBT_NOTE
from dartlab.engines.assuming import CONVENTION, Assuming, assumed
from dartlab.engines.figures import Figures
from dartlab.engines.formula import Gap, added
from dartlab.engines.measures import WITHHELD, measured, name_of
from dartlab.engines.overrides import CreditOverrides
from dartlab.engines.report import Row
from dartlab.engines.sheet import Sheet

# Lenders' rules of thumb. The first is a ceiling and the rest are floors.
_LIMITS: Mapping[str, int] = {
    "debt_ratio": 200,
    "interest_coverage": 3,
    "current_ratio": 100,
    "quick_ratio": 100,
    "ocf_to_debt": 20,
    "fcf_to_debt": 0,
}
# The fall in revenue (percent), the fall in the operating margin and the rise in rates (points).
_STRESSES: Mapping[str, tuple[float, float, float]] = {
    "mild": (5, 1, 0.5),
    "moderate": (10, 3, 1),
    "severe": (25, 8, 3),
}
_FEWEST_SIGNALS = 7
# The edges of the grey zone, as Altman published them.
_ZONES = {"altman_z": (Decimal("1.81"), Decimal("2.99")), "altman_z_book": (Decimal("1.1"), Decimal("2.6"))}


def credit(
    sheet: Sheet, overrides: CreditOverrides, columns: Sequence[Figures], priced: Figures | None
) -> None:
    years = [figures for figures in columns if figures.label.isdigit()]
    latest = next((figures for figures in reversed(columns) if figures.is_twelve_months), columns[-1])
    if latest.basis.book.is_financial:
        sheet.by_period(
            "Capital and returns",
            columns,
            ("total_assets", "total_equity", "equity_ratio", "equity_multiplier", "roa", "roe"),
        )
        withheld = "Coverage, liquidity, Altman Z, Piotroski F, the stress test and their overrides"
        sheet.gap(withheld, WITHHELD)
        sheet.gap("Regulatory capital and solvency ratios", "they are not in the financial statements")
        return
    sheet.by_period(
        "Leverage, coverage and liquidity",
        columns,
        ("total_debt", "net_debt", "net_debt_to_ebitda", *_LIMITS),
        DEBT_NOTE,
    )
    assuming = Assuming(sheet, overrides, latest.need("total_assets").period)
    _limits(assuming, latest)
    _altman(sheet, latest, priced)
    piotroski(sheet, years[-1] if years else latest)
    sheet.attempt("Stress test", partial(_stress, assuming, overrides.scenario_stress, latest))


def _limits(assuming: Assuming, latest: Figures) -> None:
    sheet, rows, tests = assuming.sheet, list[Row](), list[Fact]()
    for name, level in _LIMITS.items():
        what_if = getattr(assuming.overrides, name) is not None
        ratio = assuming.choose(name, name, lambda: (0, "")) if what_if else latest.get(name)
        if ratio is None:
            continue
        limit, ceiling = assumed(name, level, ratio.period, variant="rule of thumb"), name == "debt_ratio"
        tests += (ratio, limit) if ceiling else (limit, ratio)
        within = tests[-2].value <= tests[-1].value
        label = sheet.label(name) + (", as overridden" if what_if else "")
        rows.append(
            Row(
                label, (ratio, "at most" if ceiling else "at least", limit, "within" if within else "outside")
            )
        )
    if (equity := latest.get("total_equity")) and equity.value <= 0:
        sheet.gap(
            "The limit on liabilities to equity", "equity is not positive, which is past any such limit"
        )
    if rows:
        formula = f"{len(rows)} - " + " - ".join(
            f"above({{{i}}}, {{{i + 1}}})" for i in range(0, len(tests), 2)
        )
        count = measured("ratios_within_limits", formula, tests)
        rows.append(Row(f"Within their limits, of {len(rows)}", (count, "-", "-", "-")))
    note = "The limits are rules of thumb that ignore the industry. This is not a credit rating."
    sheet.table(f"Against common limits, {latest.label}", ("Ratio", "Test", "Limit", "Result"), rows, note)


def _altman(sheet: Sheet, latest: Figures, priced: Figures | None) -> None:
    rows = []
    for name, figures in (("altman_z", priced), ("altman_z_book", latest)):
        if figures and (score := sheet.attempt(name_of(name), partial(figures.need, name))):
            low, high = _ZONES[name]
            zone = "distress" if score.value < low else "safe" if score.value > high else "grey"
            rows.append(Row(sheet.label(name), (score, figures.label, zone)))
    note = (
        "Z was fitted to listed US manufacturers and uses the market value of equity; Z "
        "double prime is for other "
        "companies and uses book equity. Operating income stands in for EBIT."
    )
    sheet.table("Altman", ("Score", "For", "Altman's zone"), rows, note)


def _scaled(figures: Figures, flow: str) -> Fact:
    """A flow over the assets that the year began with, as Piotroski scales it."""
    measure = {"net_income": "roa", "revenue": "asset_turnover"}[flow]
    inputs = (figures.need(flow), figures.year_before.need("total_assets"))
    return measured(measure, "{0} / {1}" + " * 100" * (measure == "roa"), inputs, variant="on opening assets")


def _long_term_leverage(figures: Figures) -> Fact:
    debts = [
        fact
        for name in ("long_term_debt", "bonds", "current_long_term_debt", "current_bonds")
        if (fact := figures.get(name))
    ]
    if not debts:
        raise Gap("no long-term borrowings are reported")
    assets = (figures.need("total_assets"), figures.year_before.need("total_assets"))
    formula = f"({added(2, len(debts))}) / (({{0}} + {{1}}) / 2) * 100"
    return measured(
        "borrowings_to_assets", formula, (*assets, *debts), variant="long-term, on average assets"
    )


def piotroski(sheet: Sheet, now: Figures) -> None:
    before = now.year_before

    def rose(read: Callable[[Figures], Fact]) -> tuple[str, tuple[Fact, ...]]:
        return "above({0}, {1})", (read(now), read(before))

    def no_new_shares() -> tuple[str, tuple[Fact, ...]]:
        # Korean statements give no share count, but paid-in capital rises with an issue and not with a split.
        name = "shares_basic" if now.get("shares_basic") else "share_capital"
        return "1 - above({1}, {0})", now.pair(name, before)

    signals: Mapping[str, Callable[[], tuple[str, tuple[Fact, ...]]]] = {
        "Net income is positive": lambda: ("above({0}, 0)", (now.need("net_income"),)),
        "Operating cash flow is positive": lambda: ("above({0}, 0)", (now.need("operating_cash_flow"),)),
        "Return on assets rose": lambda: rose(partial(_scaled, flow="net_income")),
        "Cash flow exceeds net income": lambda: (
            "above({0}, {1})",
            (now.need("operating_cash_flow"), now.need("net_income")),
        ),
        "Long-term debt to assets fell": lambda: ("above({1}, {0})", rose(_long_term_leverage)[1]),
        "Current ratio rose": lambda: ("above({1}, {0})", now.pair("current_ratio", before)),
        "Shares or share capital did not rise": no_new_shares,
        "Gross margin rose": lambda: ("above({1}, {0})", now.pair("gross_margin", before)),
        "Asset turnover rose": lambda: rose(partial(_scaled, flow="revenue")),
    }
    period = now.need("total_assets").period

    def point(name: str) -> Fact:
        return measured("piotroski_signal", *signals[name](), period=period, variant=name)

    points = {
        name: fact
        for name in signals
        if (fact := sheet.attempt(f"Piotroski: {name.lower()}", partial(point, name)))
    }
    rows = [Row(name, ("yes" if fact.value else "no",)) for name, fact in points.items()]
    if len(points) < _FEWEST_SIGNALS:
        sheet.gap("Piotroski F", "too few of its signals can be read")
        return
    # A signal that cannot be read is not a failed one, so a partial score says what it is out of.
    out_of = "" if len(points) == len(signals) else f"on {len(points)} of the {len(signals)} signals"
    score = measured("piotroski_f", added(0, len(points)), list(points.values()), variant=out_of)
    rows.insert(0, Row(f"{sheet.label('piotroski_f')} {out_of}".strip(), (score,)))
    sheet.table("Piotroski", (now.label,), rows)


def _stress(assuming: Assuming, scenario: str | float | None, latest: Figures) -> None:
    sheet, named = assuming.sheet, scenario if isinstance(scenario, str) else "moderate"
    if not latest.is_twelve_months:
        raise Gap("it needs a full year or the trailing twelve months")
    reported = latest.need("revenue"), latest.need("operating_margin")
    sales, squeeze, rates = _STRESSES[named]
    fall = assuming.constant("shock", scenario if isinstance(scenario, float) else sales, "fall in revenue")
    margin_fall = assuming.constant("margin_shock", squeeze, "fall in the operating margin")
    rise = assuming.constant("rate_shock", rates, "rise in interest rates")
    origin = f"{CONVENTION}: moderate" if scenario is None else "override"
    assuming.record("scenario_stress", scenario if isinstance(scenario, str) else fall, origin)

    def under_stress(name: str, formula: str, *inputs: Fact) -> Fact:
        stressed[name] = measured(name, formula, inputs, variant="under stress")
        return stressed[name]

    stressed: dict[str, Fact] = {}
    revenue = under_stress("revenue", "{0} * (1 - {1} / 100)", reported[0], fall)
    profit = under_stress("operating_income", "{0} * ({1} - {2}) / 100", revenue, reported[1], margin_fall)
    interest, debt, cash_flow = map(latest.get, ("interest_burden", "total_debt", "operating_cash_flow"))
    if interest and debt and interest.value > 0:
        dearer = under_stress("interest_burden", "{0} + {1} * {2} / 100", interest, debt, rise)
        under_stress("interest_coverage", "{0} / {1}", profit, dearer)
    if cash_flow and debt and debt.value > 0:
        lost = (cash_flow, latest.need("operating_income"), profit, debt, rise)
        left = under_stress("operating_cash_flow", "{0} - ({1} - {2}) - {3} * {4} / 100", *lost)
        under_stress("ocf_to_debt", "{0} / {1} * 100", left, debt)
    sheet.listing("Stress: the shocks (assumed)", (fall, margin_fall, rise))
    sheet.table(
        f"Stress test on {latest.label} (estimates)",
        ("Reported", "Under stress"),
        [Row(sheet.label(name), (latest.get(name), fact)) for name, fact in stressed.items()],
        "All borrowings reprice at once, lost profit is lost cash, and there is no tax relief.",
    )
