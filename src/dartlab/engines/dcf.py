"""Discounting a forecast."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from dartlab.data.model import Fact, Period
from dartlab.engines.forecast import Drivers, Year
from dartlab.engines.formula import Gap, added
from dartlab.engines.measures import measured

_LEAST_SPREAD = Decimal("0.1")  # any closer, and the value is thousands of years of cash flow


@dataclass(frozen=True)
class Discounted:
    forecast_years: Fact
    terminal: Fact
    enterprise: Fact


def require_spread(rate: Fact, growth: Fact) -> None:
    if rate.value - growth.value < _LEAST_SPREAD:
        raise Gap("the discount rate must be above terminal growth")
    if rate.value <= 0:
        raise Gap("the discount rate must be positive")


def discount(
    drivers: Drivers,
    years: Sequence[Year],
    fixed_assets: Fact | None,
    wacc: Fact,
    growth: Fact,
    day: Period,
    variant: str,
) -> Discounted:
    """Flows fall at each year's end, counted from the end of the base period."""
    require_spread(wacc, growth)
    count, last = len(years), years[-1]
    formula = " + ".join(f"{{{year}}} / (1 + {{0}} / 100) ** {year}" for year in range(1, count + 1))
    explicit = measured(
        "present_value", formula, (wacc, *(year.fcff for year in years)), period=day, variant=variant
    )
    if fixed_assets:
        # From then on, investment is what grows operating capital at the terminal rate, and it earns at least
        # the WACC. Carrying on the last year's capex would charge a mature company for a young one's growth.
        capital = measured(
            "operating_capital",
            f"{{0}} + ({added(4, count)}) * ({{1}} - {{2}}) / 100 + {{{3 + count}}} * {{3}} / 100",
            (
                fixed_assets,
                drivers.capex,
                drivers.depreciation,
                drivers.working_capital,
                *(y.revenue for y in years),
            ),
            period=last.revenue.period,
            variant=variant,
        )
        flow, inputs = "({2} * (100 + {1}) - max(min({3}, {2} / {0} * 100), 0) * {1})", [last.nopat, capital]
    else:
        flow, inputs = "{2} * (100 + {1})", [last.fcff]
    formula = f"{flow} / ({{0}} - {{1}}) / (1 + {{0}} / 100) ** {count}"
    terminal = measured("terminal_value", formula, (wacc, growth, *inputs), period=day, variant=variant)
    return Discounted(
        explicit, terminal, measured("enterprise_value", "{0} + {1}", (explicit, terminal), variant=variant)
    )
