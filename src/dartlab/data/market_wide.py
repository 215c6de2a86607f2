"""One kind of figure for every stored company of a market, kept until the store's `state` changes."""

import datetime as dt
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache

from dartlab.base.errors import NotFoundError
from dartlab.data import companies, prices
from dartlab.data.model import Document, Entity, Fact, Market
from dartlab.data.reports.audits import audited_companies, stored_audits
from dartlab.data.reports.figures import DIVIDENDS, SHARES, companies_with, stored_figures

_DELISTED_AFTER = dt.timedelta(days=31)


def _of_market(identifiers: Iterable[str], market: Market) -> list[Entity]:
    directory = companies.directory(market)
    return [directory[identifier] for identifier in identifiers if identifier in directory]


@lru_cache(maxsize=2)
def opinions(state: object, market: Market) -> tuple[Document, ...]:
    audits = (
        document for entity in _of_market(audited_companies(), market) for document in stored_audits(entity)
    )
    return tuple(document for document in audits if document.kind == "audit_opinion")


@lru_cache(maxsize=2)
def dividends(state: object, market: Market) -> tuple[Fact, ...]:
    payers = _of_market(companies_with("dividend_per_share"), market)
    facts = (fact for entity in payers for fact in stored_figures(entity, DIVIDENDS))
    return tuple(fact for fact in facts if fact.period.kind == "year" and not fact.variant)


@lru_cache(maxsize=4)
def market_caps(state: object, market: Market, on: dt.date | None) -> tuple[Fact, ...]:
    if market == "US":
        return tuple(_derived_caps(on))
    directory = companies.directory(market)
    quotes = [quote for quote in prices.latest_market_caps(on) if quote.symbol in directory]
    facts = [prices.market_cap_fact(directory[quote.symbol], quote) for quote in quotes]
    days = sorted(fact.period.end for fact in facts)
    # A company that has left the market keeps its last quote, which must not pass for a current one.
    return tuple(fact for fact in facts if fact.period.end >= days[len(days) // 2] - _DELISTED_AFTER)


def _derived_caps(on: dt.date | None) -> Iterator[Fact]:
    for entity in _of_market(companies_with("shares_outstanding"), "US"):
        if quotes := prices.stored_quotes(entity.code, on):
            with suppress(NotFoundError):
                yield prices.market_cap_from_shares(entity, quotes[0], stored_figures(entity, SHARES))
