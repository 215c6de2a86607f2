"""Runs a scan or describes industries: chooses the period and the companies, and dates the result."""

import datetime as dt
from collections import Counter

from dartlab.base.errors import UsageError
from dartlab.data.model import DataAsOf, Market
from dartlab.data.statements.load import load_book
from dartlab.engines import groups
from dartlab.engines import scan as scan_engine
from dartlab.engines.formula import Gap
from dartlab.engines.scan import CURRENCIES, SYNC_ADVICE, Query, broadest_period, covers_most
from dartlab.engines.screen import OUTSIDE, IndustryPeers, leaves
from dartlab.engines.sheet import Sheet, facts_in
from dartlab.library.arguments import read_period, spelt
from dartlab.library.industries import industry_members, profiles_of
from dartlab.library.peer_groups import outside_figures, screen_of

_REPORTING_LAG = dt.timedelta(days=100)


def members_of(market: Market, industry: str | None, exchange: str | None) -> tuple[str, set[str] | None]:
    name, members = industry_members(market, industry) if industry else ("", None)
    if exchange:
        wanted = (
            spelt(exchange, {"KOSPI": "유가 유가증권 코스피", "KOSDAQ": "코스닥", "KONEX": "코넥스"})
            or exchange.upper()
        )
        profiles = profiles_of(market)
        traded = {key for key, each in profiles.items() if each.exchange.upper() == wanted}
        if not traded:
            known = sorted({each.exchange for each in profiles.values() if each.exchange})
            raise UsageError(
                f"exchange is one of {', '.join(known) or 'none, since no list is stored'}; "
                f"not {exchange[:40]!r}."
            )
        return " ".join(filter(None, (wanted, name))), traded if members is None else traded.intersection(
            members
        )
    return name, None if members is None else set(members)


def run_scan(
    sheet: Sheet, market: Market, query: Query, period: str | int | None, members: set[str] | None
) -> None:
    screen = screen_of(market)
    label = read_period(period).label if period else broadest_period(screen, query.required)
    needed = {*OUTSIDE} & frozenset().union(*map(leaves, (*query.columns, *query.required)))
    # A year that was asked for gets the prices of when its reports came out, so that nothing looks ahead.
    day = dt.date(int(label[:4]), 12, 31) + _REPORTING_LAG if period else None
    outside = outside_figures(market, needed, label, day)
    if caps := outside.get("market_cap"):
        usual = Counter(cap.period.label for cap in caps.values()).most_common(1)[0][0]
        sheet.notes.append(
            f"Market capitalisations are of common shares, mostly of {usual}, against the "
            f"statements of {label}."
        )
    scan_engine.scan(sheet, screen, query, label, members, outside)
    listed = {key for key, each in profiles_of(market).items() if each.listed}
    if not covers_most(screen, query.required, label, listed if members is None else listed & members):
        sheet.gap(
            "Most listed companies",
            f"their statements for this scan are not stored, so it ranks only the rest; {SYNC_ADVICE}",
            label,
        )
    _date(sheet, market, label, period)


def _date(sheet: Sheet, market: Market, label: str, asked: object) -> None:
    """A market is as fresh as the company at the top of the result."""
    facts = (fact for cell in facts_in(sheet.tables) for fact in (cell, *cell.inputs))
    company = next((fact.company for fact in facts if fact.company), None)
    if company and (as_of := load_book(company).data_as_of):
        sheet.data_as_of = DataAsOf(label, as_of.retrieved_at)
    if asked:
        return
    frame, year = screen_of(market).frame, int(label[:4])
    ahead = frame.filter(frame["quarter"].is_null() & (frame["year"] > year))
    if ahead.height and max(ahead["year"]) > year + 1:
        sheet.gap("Recent years", f"most companies have these accounts stored only up to {label}")
    elif ahead.height:
        sheet.notes.append(f"A few companies also have {year + 1} stored; give it as the period.")


def list_industries(sheet: Sheet, market: Market, period: str | int | None, limit: int) -> None:
    screen, members = screen_of(market), dict[str, list[str]]()
    label = read_period(period).label if period else broadest_period(screen, ["operating_margin"])
    reporting = screen.values("operating_margin", label)
    for key, each in profiles_of(market).items():
        if each.industry and key in reporting:
            members.setdefault(each.industry, []).append(key)
    if not members:
        raise Gap(f"no company has both an industry and statements of {label} stored")
    largest = sorted(members, key=lambda name: (-len(members[name]), name))[:limit]
    groups.industries(sheet, [IndustryPeers(name, tuple(members[name]), screen) for name in largest], label)
    sheet.notes.append("Name an industry for its companies, or raise the limit for more industries.")
    _date(sheet, market, label, period)


def describe_industry(
    sheet: Sheet, where: Market, title: str, members: list[str], period: str | int | None, most: int
) -> None:
    screen = screen_of(where)
    label = read_period(period).label if period else broadest_period(screen, ["revenue"])
    # Banks and insurers have no revenue line to be ranked by.
    with_revenue = screen.values("revenue", label).keys() & members
    size = (
        "revenue"
        if len(with_revenue) * 2 >= len(screen.values("net_income", label).keys() & members)
        else "net_income"
    )
    columns = (
        size,
        f"{size}:yoy",
        "operating_income",
        *(["operating_margin"] if size == "revenue" else []),
    )
    scan_engine.scan(sheet, screen, Query(columns, True, (), CURRENCIES[where], most), label, members, {})
    groups.industry_medians(sheet, IndustryPeers(title, tuple(members), screen), label)
    _date(sheet, where, label, period)
