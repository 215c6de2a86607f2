"""Prices: tables of bars or of market values, and Yahoo's and Naver's chart replies."""

import datetime as dt
import itertools
import re
import statistics
from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from pathlib import PurePath
from zoneinfo import ZoneInfo

import msgspec

from dartlab.base.errors import DartLabError
from dartlab.data.companies import STOCK_CODE, Sighting, remember
from dartlab.data.formats import cells
from dartlab.data.formats.errors import NothingToTake
from dartlab.data.formats.table import Table
from dartlab.data.prices import INDEXES, Quote, save_history, save_quotes, save_splits, symbol_of
from dartlab.data.results import Bar

_TICKER = re.compile(r"[A-Z]{1,5}(?:[.-][A-Z])?")
_NOT_SYMBOLS = {
    "STOOQ",
    "YAHOO",
    "US",
    "D",
    "DAILY",
    "PRICE",
    "PRICES",
    "DATA",
    "COPY",
    "CHART",
    "INDEX",
    "TABLE",
}
_NAVER_CHART = re.compile(r'<chartdata symbol="([^"]+)"')
_NAVER_BAR = re.compile(r'<item data="(\d{8})' + r"\|([\d.]+)" * 5)


def _symbol(text: str) -> str:
    symbol = symbol_of(text)
    return (
        symbol.replace(".", "-") if symbol in INDEXES or _TICKER.fullmatch(symbol) else cells.stock_code(text)
    )


def _currency(symbol: str) -> str:
    return "KRW" if STOCK_CODE.fullmatch(symbol) else "USD"


def _symbols(table: Table, file_name: str) -> list[str]:
    if table.has("code"):
        return table.read("code", _symbol)
    words = [symbol_of(word) for word in re.split(r"[_ ()]", PurePath(file_name).stem) if word]
    named = [word for word in words if word in INDEXES or STOCK_CODE.fullmatch(word)]
    named = named or [word for word in words if _TICKER.fullmatch(word) and word not in _NOT_SYMBOLS]
    if len(named) != 1:
        raise DartLabError(
            "Whose prices are these? Add a code column, or name the file like AAPL.csv or 005930.csv."
        )
    return [_symbol(named[0])] * len(table.rows)


def _bar(day: dt.date, close: Decimal, *others: Decimal | None) -> Bar:
    opening, high, low, volume = others
    return Bar(
        day, close, opening or None, high or None, low or None, None if volume is None else int(volume)
    )


def store_bar_table(table: Table, file_name: str) -> list[str]:
    columns = table.numbers("close", "open", "high", "low", "volume")
    by_symbol: defaultdict[str, dict[dt.date, Bar]] = defaultdict(dict)
    for symbol, day, close, *others in zip(
        _symbols(table, file_name), table.dates("date"), *columns, strict=True
    ):
        if close and close < 0:
            raise DartLabError(f"The close of {symbol} on {day} is negative.")
        if close and by_symbol[symbol].setdefault(day, _bar(day, close, *others)).close != close:
            raise DartLabError(f"{symbol} has two different closes on {day}.")
    for bars in by_symbol.values():
        _check_daily(sorted(bars))
    provider = "Stooq" if re.search(r"stooq|_us_d\b", file_name.lower()) else "File"
    for symbol, bars in by_symbol.items():
        save_history(symbol, provider, file_name, _currency(symbol), bars.values())
    return list(by_symbol)


def _check_daily(days: Sequence[dt.date]) -> None:
    if len(days) > 2 and statistics.median((b - a).days for a, b in itertools.pairwise(days)) > 5:
        raise NothingToTake("These prices are not daily.")


def store_market_values(table: Table, file_name: str) -> list[str]:
    if table.has("date"):
        days = table.dates("date")
    elif named := re.search(r"\d{4}-?\d\d-?\d\d", file_name):
        days = [dt.date.fromisoformat(named[0])] * len(table.rows)
    else:
        raise DartLabError("It has no date column, and its name has no date such as 2026-03-20.")
    symbols = _symbols(table, file_name)
    quotes, sightings = [], {}
    numbers = table.numbers("close", "market_cap", "listed_shares")
    for row, symbol, day, close, value, count in zip(table.rows, symbols, days, *numbers, strict=True):
        if close and value:
            value = _exact_value(value, close * (count or 0), symbol)
            written = (f"{number.normalize():f}" if number else "" for number in (close, value, count))
            quotes.append(Quote(symbol, str(day), *written, _currency(symbol), "KRX", file_name))  # type: ignore[call-arg]
        # A code that does not end in 0 is a preferred share, not a company.
        if row.get("name") and STOCK_CODE.fullmatch(symbol) and symbol.endswith("0"):
            sightings[symbol, row["name"]] = Sighting(
                symbol, row["name"], seen_on=day, exchange=row.get("market", "")
            )
    remember(sightings.values())
    save_quotes(quotes)
    return list({quote.symbol for quote in quotes})


def _exact_value(value: Decimal, product: Decimal, symbol: str) -> Decimal:
    """Excel saves a large number as 1.03368E+13. The lost digits are in the price times the share count."""
    exponent = int(value.as_tuple().exponent)
    if exponent <= 0:
        return value
    if abs(value - product) > 10**exponent:
        raise DartLabError(
            f"The market value {value} of {symbol} has lost digits. Format the column as a number."
        )
    return product


class _Meta(msgspec.Struct, rename="camel"):
    symbol: str
    exchange_timezone_name: str
    data_granularity: str
    currency: str | None = None
    regular_market_price: Decimal | None = None
    regular_market_time: int | None = None


class _Split(msgspec.Struct):
    date: int


class _Events(msgspec.Struct):
    splits: dict[str, _Split] = {}


class _Indicators(msgspec.Struct):
    quote: list[dict[str, list[float | None]]]


class _Chart(msgspec.Struct):
    meta: _Meta
    indicators: _Indicators
    timestamp: list[int] = []
    events: _Events = msgspec.field(default_factory=_Events)


class _Charts(msgspec.Struct):
    result: list[_Chart] | None = None


def store_yahoo_chart(content: bytes) -> str:
    charts = msgspec.json.decode(content, type=dict[str, _Charts]).get("chart", _Charts()).result
    if not charts or not charts[0].timestamp:
        raise NothingToTake("The reply has no prices.")
    meta, indicators, moments, events = msgspec.structs.astuple(charts[0])
    if meta.data_granularity != "1d":
        raise NothingToTake(f"These prices are not daily (a bar is {meta.data_granularity}).")
    symbol, zone = symbol_of(meta.symbol), ZoneInfo(meta.exchange_timezone_name)

    def day(moment: int) -> dt.date:
        return dt.datetime.fromtimestamp(moment, zone).date()

    def decimal(price: float | None) -> Decimal | None:
        # Prices are single-precision floats, good for seven digits: 213.32000732421875 is 213.32.
        return None if price is None else Decimal(f"{price:.7g}" if 1e-4 < price < 1e7 else int(price))

    columns = [indicators.quote[0][name] for name in ("close", "open", "high", "low", "volume")]
    bars = [
        _bar(day(moment), close, *map(decimal, others))
        for moment, written, *others in zip(moments, *columns, strict=True)
        if (close := decimal(written))
    ]
    currency = meta.currency or _currency(symbol)
    save_splits(symbol, (day(split.date) for split in events.splits.values()))
    save_history(symbol, "Yahoo", meta.symbol, currency, bars)
    if meta.regular_market_price and meta.regular_market_time:
        traded = str(day(meta.regular_market_time)), str(meta.regular_market_price)
        save_quotes([Quote(symbol, *traded, "", "", currency, "Yahoo", meta.symbol)])
    return f"{symbol}, {len(bars):,} days"


def store_naver_chart(content: bytes) -> str:
    text = content.decode("cp949", errors="replace")
    if "<protocol" not in text:
        raise DartLabError("It is not a chart.")
    bars = [
        _bar(dt.date.fromisoformat(day), Decimal(close), *map(Decimal, (opening, high, low, volume)))
        for day, opening, high, low, close, volume in _NAVER_BAR.findall(text)
        if Decimal(close)
    ]
    if not bars or not (chart := _NAVER_CHART.search(text)):
        raise NothingToTake("The reply has no prices.")
    _check_daily([bar.date for bar in bars])
    symbol = _symbol(chart[1])
    save_history(symbol, "Naver", symbol, "KRW", bars)
    # A chart always runs back from the day it was asked for, so nothing can have adjusted its last bar.
    save_quotes([Quote(symbol, str(bars[-1].date), str(bars[-1].close), "", "", "KRW", "Naver", symbol)])
    return f"{symbol}, {len(bars):,} days"
