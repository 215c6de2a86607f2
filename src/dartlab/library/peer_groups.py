"""The market and its industries, as the engines take them."""

import datetime as dt
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache, lru_cache

from dartlab.base.errors import NotFoundError
from dartlab.data import access, companies
from dartlab.data.market import MarketTable, market_table
from dartlab.data.model import Entity, Fact, Market
from dartlab.data.statements.load import load_book
from dartlab.engines.formula import Gap
from dartlab.engines.screen import IndustryPeers, Outside, Screen
from dartlab.library.industries import industry_members


def screen_of(market: Market, only: Iterable[str] | None = None) -> Screen:
    return _screen(market_table(market, only))


@lru_cache(maxsize=2)
def _screen(table: MarketTable) -> Screen:
    return Screen(table.frame, lambda company: load_book(companies.entity(company)))


def outside_figures(
    market: Market, names: Iterable[str], year: str = "", on: dt.date | None = None
) -> Outside:
    """Market capitalisations on a day and a fiscal year's dividends, for as many companies as have them."""
    wanted, facts = set(names), list[Fact]()
    if "market_cap" in wanted:
        facts += access.market_caps(market, on=on)
    if wanted & {"total_dividends", "dividend_per_share"}:
        with suppress(NotFoundError):
            facts += (fact for fact in access.market_dividends(market) if fact.period.label == year)
    found: dict[str, dict[str, Fact]] = {}
    for fact in facts:
        if fact.company:
            found.setdefault(fact.account, {})[fact.company.id] = fact
    return found


def industry_peers(
    company: Entity, industry: str | None = None, priced_on: dt.date | None = None
) -> IndustryPeers:
    members: Sequence[str]
    if industry:
        name, members = industry_members(company.market, industry)
    else:
        name, members = companies.profile(company).industry, [peer.id for peer in companies.peers(company)]
    if not any(member != company.id for member in members):
        raise Gap("no other company of its industry is stored" if name else "its industry is not stored")
    screen = screen_of(company.market, (company.id, *members))
    # The register files banks' holding companies and industrial ones under the same name.
    lends = company.id in screen.financial
    others = tuple(
        each for each in members if each != company.id and (industry or (each in screen.financial) == lends)
    )

    @cache
    def caps() -> Outside:
        every = outside_figures(company.market, ["market_cap"], on=priced_on).get("market_cap", {})
        return {"market_cap": {each: every[each] for each in others if each in every}}

    return IndustryPeers(name, others, screen, caps)
