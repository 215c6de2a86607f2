"""Prices and series, as the engines take them. Whatever cannot be had becomes a gap."""

import datetime as dt
from contextlib import suppress
from functools import cache, lru_cache, partial
from pathlib import Path

from msgspec.structs import replace

from dartlab.base.errors import DartLabError
from dartlab.base.home import data_dir
from dartlab.data import access, prices
from dartlab.data.freshness import Retrieval, last_stored
from dartlab.data.model import Entity, Fact, Market
from dartlab.data.results import PriceHistory, Series
from dartlab.engines.figures import Basis
from dartlab.engines.formula import added
from dartlab.engines.macro import SERIES, Economy
from dartlab.engines.measures import measured
from dartlab.engines.quant import Window, beta_and_correlation, paired
from dartlab.engines.quote import Quote
from dartlab.engines.sheet import Sheet

_PREFERRED_ENDINGS = "579KLM"  # a Korean preferred share has the common share's code with another last sign
_BETA_WINDOW = dt.timedelta(days=730)
_RECENT = dt.timedelta(days=92)


def economy_of(market: Market, *only: str) -> Economy:
    def first_stored(names: tuple[str, ...]) -> Series | str:
        reasons = []
        for name in names:
            try:
                return access.series(name)
            except DartLabError as reason:
                reasons.append(str(reason))
        return reasons[0]

    wanted = {key: names for key, names in SERIES[market].items() if key in only or not only}
    return Economy(market, {key: first_stored(names) for key, names in wanted.items()})


def benchmark_of(company: Entity, named: str | None = None) -> PriceHistory:
    symbol = prices.symbol_of(named) if named else prices.MARKET_INDEX[company.market]
    return access.prices(symbol if symbol in prices.INDEXES else access.company(named or symbol))


def whole_market_cap(company: Entity) -> Fact:
    """Earnings and equity belong to every class of share, so their price is that of all classes."""
    common = access.market_cap(company)
    if company.market != "KR":
        return common
    day, others, unpriced = common.period.end, [], []
    for code in (company.code[:5] + ending for ending in _PREFERRED_ENDINGS):
        quotes = [
            quote for quote in prices.stored_quotes(code, day) if quote.market_cap and code != company.code
        ]
        if quotes and quotes[0].day == day.isoformat():
            others.append(
                replace(prices.market_cap_fact(company, quotes[0]), variant=f"preferred shares {code}")
            )
        elif quotes:
            unpriced.append(code)
    warnings = (
        [f"Leaves out preferred shares that have no price of that day: {', '.join(unpriced)}."]
        if unpriced
        else []
    )
    if not others:
        return replace(common, warnings=(*common.warnings, *warnings))
    inputs = (common, *others)
    return measured(
        "market_cap", added(0, len(inputs)), inputs, variant="with preferred shares", warnings=warnings
    )


@lru_cache(maxsize=64)
def _beta(store: Path, revision: Retrieval | None, company: Entity, day: dt.date) -> Fact:
    own = Window.between(access.prices(company), day - _BETA_WINDOW, day)
    return beta_and_correlation(*paired(own, benchmark_of(company)))[0]


@lru_cache(maxsize=16)
def _long_rate(store: Path, revision: Retrieval | None, market: Market, day: dt.date) -> Fact:
    return economy_of(market, "long_rate").read("long_rate", day)


def _share_count(basis: Basis) -> Fact | None:
    """Every class together, and only a count as recent as the statements: an older one may be pre-split."""
    latest = basis.latest()
    end = (latest.get("total_assets") or latest.need("net_income")).period.end
    with suppress(DartLabError):
        counts = [fact for fact in access.shares(basis.book.company) if fact.account == "shares_outstanding"]
        classes = [fact for fact in counts if fact.period.end == counts[-1].period.end]
        if classes and classes[0].period.end >= end - _RECENT:
            return (
                classes[0]
                if len(classes) == 1
                else measured("shares_outstanding", added(0, len(classes)), classes, variant="all classes")
            )
    quarter = basis.at(latest.label.removesuffix("TTM"))
    return quarter.get("shares_diluted") or quarter.get("shares_basic")


def quote_of(sheet: Sheet, basis: Basis) -> Quote:
    company = basis.book.company
    cap = sheet.attempt("Market capitalisation", partial(whole_market_cap, company))
    price = access.price(company, on=cap.period.end) if cap else None
    day = cap.period.end if cap else dt.date.today()
    beta = risk_free = None
    with suppress(DartLabError):
        beta = _beta(data_dir(), last_stored("prices"), company, day)
    with suppress(DartLabError):
        rate = _long_rate(data_dir(), last_stored("series"), company.market, day)
        risk_free = rate if day - rate.period.end < _RECENT else None
    return Quote(cap, price, cache(partial(_share_count, basis)), beta, risk_free)
