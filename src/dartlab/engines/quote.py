"""What the market says about a company, and whether it can be set against the statements."""

import datetime as dt
from collections.abc import Callable
from dataclasses import dataclass, replace

from dartlab.data.model import Fact
from dartlab.engines.figures import Basis, Figures
from dartlab.engines.forecast import twelve_months
from dartlab.engines.formula import Gap
from dartlab.engines.sheet import Sheet

_LONGEST_LAG = dt.timedelta(days=500)  # an annual filer's figures are this old just before its next report


@dataclass(frozen=True)
class Quote:
    market_cap: Fact | None = None  # of every class of share that is known
    price: Fact | None = None  # of a common share, on the same day
    shares: Callable[[], Fact | None] = lambda: None  # read only where there is no price to go by
    beta: Fact | None = None
    risk_free: Fact | None = None


def priced_figures(sheet: Sheet, basis: Basis, quote: Quote) -> tuple[Figures, Quote]:
    """The last twelve months that ended by the day of the price, and the part of the quote that fits them."""
    latest, cap = basis.latest(), quote.market_cap
    if cap is None:
        return latest, quote
    unpriced = replace(quote, market_cap=None, price=None)
    flow, day = twelve_months(latest), cap.period.end
    if cap.currency != flow.currency:
        sheet.gap(
            "Figures that need a price",
            f"the shares trade in {cap.currency} and the statements are in {flow.currency}",
        )
        return latest, unpriced
    if day - flow.period.end > _LONGEST_LAG:
        sheet.gap(
            "Current statements", f"the price is of {day}, long after the last stored period, {latest.label}"
        )
    if day >= flow.period.end:
        return latest.including(cap), quote
    try:
        then = replace(basis, until=day).latest()
    except Gap:
        sheet.gap(
            "Figures that need a price", f"the last stored price, of {day}, is older than the statements"
        )
        return latest, unpriced
    sheet.gap(
        "A current price",
        f"the last one stored is of {day}, before the end of {latest.label}, so it is set "
        f"against {then.label}",
    )
    return then.including(cap), quote
