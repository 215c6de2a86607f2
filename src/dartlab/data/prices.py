"""Stored prices. Histories are adjusted; quotes are as traded, and only they give a market value."""

import datetime as dt
import sqlite3
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import NamedTuple

import msgspec

from dartlab.base.errors import NotFoundError
from dartlab.data.freshness import Retrieval, mark_stored
from dartlab.data.model import Entity, Fact, Source, Unit
from dartlab.data.records import records
from dartlab.data.results import Bar, PriceHistory, day_period

# The name used here, then Yahoo's symbol and other spellings.
INDEXES = {
    "KOSPI": ("^KS11", "KS11", "코스피"),
    "KOSDAQ": ("^KQ11", "KQ11", "코스닥"),
    "SPX": ("^GSPC", "GSPC", "^SPX", "S&P500", "SP500"),
    "NASDAQ": ("^IXIC", "IXIC", "^NDQ", "나스닥"),
    "DJI": ("^DJI",),
}
MARKET_INDEX = {"KR": "KOSPI", "US": "SPX"}
_YEAR_OF_BARS = 250
_SAME_BASIS = Decimal("0.002")
_SHARE_COUNT_DAYS = 200
_bars = msgspec.json.Decoder(tuple[Bar, ...])


class Quote(NamedTuple):
    symbol: str
    day: str
    close: str
    market_cap: str  # empty where the source gives only the price
    listed_shares: str
    currency: str
    provider: str
    origin: str


def symbol_of(written: str) -> str:
    symbol = written.upper().replace(" ", "")
    index = next((name for name, spellings in INDEXES.items() if symbol in spellings), None)
    return index or symbol.removesuffix(".KS").removesuffix(".KQ").removesuffix(".US")


def save_history(symbol: str, provider: str, origin: str, currency: str, bars: Iterable[Bar]) -> None:
    """Joined to the provider's stored bars only if they overlap and agree: a split re-bases the past."""
    by_day = {bar.date: bar for bar in bars}
    if not by_day:
        return
    with records().transaction() as connection:
        query = "SELECT bars FROM histories WHERE symbol = ? AND provider = ?"
        if row := connection.execute(query, [symbol, provider]).fetchone():
            stored = {bar.date: bar for bar in _bars.decode(row[0])}
            older, newer = sorted([stored, by_day], key=max)
            # The older history's last bar may have been taken during trading hours.
            common = sorted(older.keys() & newer.keys())
            settled = common[:-1] or common
            if settled and all(abs(older[day].close / newer[day].close - 1) < _SAME_BASIS for day in settled):
                by_day = older | newer
            elif newer is stored:
                return
        ordered = [by_day[day] for day in sorted(by_day)]
        connection.execute(
            "REPLACE INTO histories VALUES (?, ?, ?, ?, ?, ?, ?)",
            [
                symbol,
                provider,
                currency,
                origin,
                str(max(by_day)),
                len(ordered),
                msgspec.json.encode(ordered),
            ],
        )
    mark_stored("prices", [symbol])


def stored_history(symbol: str, company: Entity | None, retrieval: Retrieval) -> PriceHistory:
    """Providers adjust differently, so one is chosen: the latest with a year of bars, or the longest."""
    rows = records().query(
        "SELECT * FROM histories WHERE symbol = ? "
        "ORDER BY min(days, ?) DESC, last_day DESC, provider LIMIT 1",
        [symbol, _YEAR_OF_BARS],
    )
    if not rows:
        raise NotFoundError(f"No daily prices are stored for {symbol}.")
    row = rows[0]
    source = Source(
        row["provider"], row["origin"], "Daily prices, adjusted", dt.date.fromisoformat(row["last_day"])
    )
    currency = row["currency"] or None if company else None
    return PriceHistory(
        symbol, company, currency, _bars.decode(row["bars"]), source, retrieval.as_of(source.date)
    )


def save_quotes(quotes: Sequence[Quote]) -> None:
    with records().transaction() as connection:
        connection.executemany(
            "REPLACE INTO quotes VALUES (?, ?, ?, ?, ?, ?, ?, ?)", [q for q in quotes if q.market_cap]
        )
        connection.executemany(
            "INSERT INTO quotes VALUES (?, ?, ?, ?, ?, ?, ?, ?) "
            "ON CONFLICT DO UPDATE SET close = excluded.close WHERE market_cap = ''",
            [quote for quote in quotes if not quote.market_cap],
        )
    mark_stored("quotes", [quote.symbol for quote in quotes])


def save_splits(symbol: str, days: Iterable[dt.date]) -> None:
    with records().transaction() as connection:
        connection.executemany(
            "INSERT OR IGNORE INTO splits VALUES (?, ?)", [(symbol, str(day)) for day in days]
        )


def stored_quotes(symbol: str, on: dt.date | None) -> list[Quote]:
    """Newest first, and none after `on`."""
    query = "SELECT * FROM quotes WHERE symbol = ? AND day <= ? ORDER BY day DESC"
    return [Quote(*row) for row in records().query(query, [symbol, str(on or dt.date.max)])]


def latest_market_caps(on: dt.date | None) -> list[Quote]:
    """Each symbol's last published market value up to `on`."""
    query = "SELECT *, max(day) FROM quotes WHERE market_cap != '' AND day <= ? GROUP BY symbol"
    rows: list[sqlite3.Row] = records().query(query, [str(on or dt.date.max)])
    return [Quote(*row[:-1]) for row in rows]


def _observed(company: Entity, quote: Quote, account: str, label: str, value: str, unit: Unit) -> Fact:
    day = dt.date.fromisoformat(quote.day)
    source = Source(quote.provider, quote.origin, "Market data", day)
    return Fact(
        company,
        account,
        label,
        Decimal(value),
        day_period(day),
        unit,
        quote.currency,
        nature="observed",
        source=source,
    )


def price_fact(company: Entity, quote: Quote) -> Fact:
    return _observed(company, quote, "close", "Close, as traded", quote.close, "per_share")


def market_cap_fact(company: Entity, quote: Quote) -> Fact:
    return _observed(company, quote, "market_cap", "Market capitalisation", quote.market_cap, "amount")


def market_cap_from_shares(company: Entity, quote: Quote, counts: Sequence[Fact]) -> Fact:
    """The traded price times the last count of common shares that was public on that day."""
    price = price_fact(company, quote)
    day = price.period.end
    account = "shares_issued" if company.market == "KR" else "shares_outstanding"  # as each market counts it
    known = [
        count
        for count in counts
        if count.account == account
        and not count.variant
        and count.source
        and (count.source.date or day) <= day
    ]
    refusal = f"The market capitalisation of {company.name} on {day} cannot be worked out"
    if not known or (day - known[-1].period.end).days > _SHARE_COUNT_DAYS:
        raise NotFoundError(f"{refusal}: no share count from the {_SHARE_COUNT_DAYS} days before is stored.")
    shares = known[-1]
    if shares.source and shares.source.title.startswith(("20-F", "40-F", "6-K")):
        raise NotFoundError(f"{refusal}: a foreign filer's ticker may be a receipt for several shares.")
    query = "SELECT day FROM splits WHERE symbol = ? AND day > ? AND day <= ?"
    if split := records().query(query, [quote.symbol, str(shares.period.end), quote.day]):
        raise NotFoundError(f"{refusal}: the shares split on {split[0][0]}, after the last count.")
    return Fact(
        company,
        "market_cap",
        "Market capitalisation",
        price.value * shares.value,
        price.period,
        currency=quote.currency,
        nature="derived",
        formula="{0} * {1}",
        inputs=(price, shares),
    )
