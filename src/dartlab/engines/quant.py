"""Returns, risk and trend, from daily closes."""

import datetime as dt
import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property, partial
from itertools import pairwise

from msgspec.structs import replace

from dartlab.base.errors import UsageError
from dartlab.data.model import Fact, Period
from dartlab.data.results import Bar, PriceHistory, month_end
from dartlab.engines.assuming import CONVENTION, Assuming
from dartlab.engines.formula import Gap, tally
from dartlab.engines.measures import measured
from dartlab.engines.overrides import QuantOverrides
from dartlab.engines.report import Row
from dartlab.engines.sheet import Sheet

_TRADING_DAYS = 252
_FEWEST_RETURNS = 15
_FEWEST_FOR_BETA = 60
_LONG_AVERAGE = 200
_HORIZONS = {
    "1m": "One month",
    "3m": "Three months",
    "ytd": "Year to date",
    "1y": "One year",
    "3y": "Three years",
}
_SLACK = dt.timedelta(days=10)  # holidays


def dates_of(period: str, last: dt.date) -> tuple[dt.date, dt.date]:
    """The day from whose close a return is counted, and the last day."""
    text = re.sub(r"\s", "", period.lower())
    if length := re.fullmatch(
        r"([1-9]\d{0,3})(d|days?|일|w|weeks?|m|mo|months?|개월)|([1-9]\d?)(?:y|yr|years?|년)", text
    ):
        count, unit = (int(length[1]), length[2][0]) if length[1] else (int(length[3]) * 12, "m")
        if unit in "d일w":
            return last - dt.timedelta(days=count * (7 if unit == "w" else 1)), last
        month = month_end(last.year, last.month - count)
        return month.replace(day=min(last.day, month.day)), last
    if text in ("ytd", "max", "all"):
        return dt.date(last.year - 1, 12, 31) if text == "ytd" else dt.date.min, last
    if years := re.fullmatch(r"((?:19|20)\d\d)년?(?:[-~.:]+((?:19|20)\d\d))?", text):
        return dt.date(int(years[1]) - 1, 12, 31), dt.date(int(years[2] or years[1]), 12, 31)
    try:
        first, final = sorted(map(dt.date.fromisoformat, re.split(r"\.\.|~|:|to", text)))
    except ValueError:
        raise UsageError(
            f'period is "6m", "1y", "ytd", "max", a year or "2023-01-01..2023-06-30", not {period[:40]!r}.'
        ) from None
    return first, final


@dataclass(frozen=True)
class Window:
    history: PriceHistory
    bars: Sequence[Bar]

    @classmethod
    def between(cls, history: PriceHistory, first: dt.date, last: dt.date) -> "Window":
        start = max(bisect_right(history.bars, first, key=_day) - 1, 0)
        bars = [
            bar for bar in history.bars[start : bisect_right(history.bars, last, key=_day)] if bar.close > 0
        ]
        if len(bars) < 2:
            held = f"{history.bars[0].date} to {history.bars[-1].date}"
            raise Gap(f"the stored prices of {history.symbol} run from {held}")
        return cls(history, bars)

    @cached_property
    def period(self) -> Period:
        first, last = self.bars[0].date, self.bars[-1].date
        return Period("span", last.year, last, first, first_year=self.bars[1].date.year)

    @cached_property
    def returns(self) -> list[Decimal]:
        return [after.close / before.close - 1 for before, after in pairwise(self.bars)]

    @property
    def dates(self) -> str:
        return f"{self.bars[0].date} to {self.bars[-1].date}"

    def close(self, index: int) -> Fact:
        return self.history.fact(self.bars[index])

    def tally(self, label: str, value: Decimal | int) -> Fact:
        history = self.history
        return tally(
            label, Decimal(value), self.period, history.company, variant=self.dates, source=history.source
        )

    def measured(self, measure_id: str, formula: str, *inputs: Fact) -> Fact:
        whose = "" if self.history.company else f"{self.history.symbol}, "
        return measured(measure_id, formula, inputs, period=self.period, variant=whose + self.dates)

    def price_return(self) -> Fact:
        return self.measured("price_return", "({0} / {1} - 1) * 100", self.close(-1), self.close(0))

    def volatility(self) -> Fact:
        if len(self.returns) < _FEWEST_RETURNS:
            raise Gap("there are too few daily prices")
        spread = self.tally(
            "Sum of squared deviations of daily returns", _co_moment(self.returns, self.returns)
        )
        count = self.tally("Daily returns", len(self.returns))
        return self.measured(
            "volatility", f"sqrt({{0}} / ({{1}} - 1) * {_TRADING_DAYS}) * 100", spread, count
        )

    def max_drawdown(self) -> Fact:
        peak, worst, depth = 0, (0, 0), Decimal(1)
        for index, bar in enumerate(self.bars):
            if bar.close > self.bars[peak].close:
                peak = index
            elif (ratio := bar.close / self.bars[peak].close) < depth:
                worst, depth = (index, peak), ratio
        return self.measured("max_drawdown", "({0} / {1} - 1) * 100", *map(self.close, worst))

    def extreme(self, highest: bool) -> Fact:
        return self.history.fact((max if highest else min)(self.bars, key=lambda bar: bar.close))

    def on_days_of(self, other: "Window") -> "Window":
        days = {bar.date for bar in other.bars}
        if len(bars := [bar for bar in self.bars if bar.date in days]) < 2:
            raise Gap(f"{self.history.symbol} and {other.history.symbol} have no days in common")
        return Window(self.history, bars)


def _day(bar: Bar) -> dt.date:
    return bar.date


def _co_moment(first: Sequence[Decimal], second: Sequence[Decimal]) -> Decimal:
    products = sum((a * b for a, b in zip(first, second, strict=True)), Decimal(0))
    return products - sum(first, Decimal(0)) * sum(second, Decimal(0)) / len(first)


def paired(own: Window, benchmark: PriceHistory) -> tuple[Window, Window]:
    """Both on the days when both traded, so that each pair of returns covers the same stretch."""
    other = Window.between(benchmark, own.bars[0].date, own.bars[-1].date).on_days_of(own)
    return own.on_days_of(other), other


def beta_and_correlation(own: Window, other: Window) -> tuple[Fact, Fact]:
    if len(own.returns) < _FEWEST_FOR_BETA:
        raise Gap("too few days have prices of both")
    name = other.history.symbol
    together = own.tally(
        f"Sum of products of daily deviations with {name}", _co_moment(own.returns, other.returns)
    )
    theirs = own.tally(f"Sum of squared daily deviations of {name}", _co_moment(other.returns, other.returns))
    ours = own.tally("Sum of squared deviations of daily returns", _co_moment(own.returns, own.returns))
    return own.measured("beta", "{0} / {1}", together, theirs), own.measured(
        "correlation", "{0} / sqrt({1} * {2})", together, theirs, ours
    )


def returns_table(sheet: Sheet, history: PriceHistory, last: dt.date) -> None:
    def over(horizon: str) -> Row:
        first, _ = dates_of(horizon, last)
        window = Window.between(history, first, last)
        if abs(window.bars[0].date - first) > _SLACK:
            raise Gap("the stored prices do not cover it")
        return Row(_HORIZONS[horizon], (window.price_return(), window.dates))

    rows = [
        row
        for horizon, name in _HORIZONS.items()
        if (row := sheet.attempt(f"Return: {name.lower()}", partial(over, horizon)))
    ]
    sheet.table("Price return", ("Return", "Closes of"), rows, "On adjusted closes; dividends are not added.")


def _trailing(history: PriceHistory, last: dt.date, days: int) -> Window:
    end = bisect_left(history.bars, last, key=_day) + 1
    if end < days:
        raise Gap("there are too few daily prices")
    return Window(history, history.bars[end - days : end])


def _average(history: PriceHistory, last: dt.date, days: int) -> list[Fact]:
    window = _trailing(history, last, days)
    close, variant = window.close(-1), f"{days} trading days"
    total = window.tally("Sum of closes", sum(bar.close for bar in window.bars))
    total = replace(total, unit="per_share", currency=close.currency)
    mean = measured("moving_average", f"{{0}} / {days}", (total,), period=close.period, variant=variant)
    return [mean, measured("from_average", "({0} / {1} - 1) * 100", (close, mean), variant=variant)]


def _rsi(history: PriceHistory, last: dt.date, days: int) -> Fact:
    """Wilder's: each day's gain and loss joins a running mean with a weight of one in `days`."""
    _trailing(history, last, days + 1)
    end = bisect_left(history.bars, last, key=_day) + 1
    window = Window(history, history.bars[max(end - 1 - max(days * 10, 250), 0) : end])
    moves = [after.close - before.close for before, after in pairwise(window.bars)]
    means = []
    for label, sign in (("gain", 1), ("loss", -1)):
        sizes = [max(move * sign, Decimal(0)) for move in moves]
        mean = sum(sizes[:days], Decimal(0)) / days
        for size in sizes[days:]:
            mean += (size - mean) / days
        means.append(window.tally(f"Smoothed daily {label}", mean))
    return measured(
        "rsi",
        "{0} / ({0} + {1}) * 100",
        means,
        period=window.close(-1).period,
        variant=f"{days} trading days",
    )


def quant(
    sheet: Sheet, overrides: QuantOverrides, history: PriceHistory, benchmark: PriceHistory | None
) -> None:
    first, final = dates_of(overrides.period or "1y", history.bars[-1].date)
    own = Window.between(history, first, final)
    last, assuming = own.bars[-1].date, Assuming(sheet, overrides, own.period)
    if (first > dt.date.min and own.bars[0].date - first > _SLACK) or final - last > _SLACK:
        sheet.gap("The whole period", f"the stored prices cover only {own.dates} of it")
    assuming.record("period", own.dates, "override" if overrides.period else "the last year of stored prices")
    days = int(assuming.choose("window", "trading_days", lambda: (20, CONVENTION)).value)
    threshold = assuming.choose("threshold", "move_threshold", lambda: (5, CONVENTION))

    returns_table(sheet, history, last)
    moves = own.tally(
        "Days with a large move", sum(abs(move) * 100 >= threshold.value for move in own.returns)
    )
    from_high = own.measured("from_high", "({0} / {1} - 1) * 100", own.close(-1), own.extreme(True))
    risk = [own.price_return(), sheet.attempt("Volatility", own.volatility), own.max_drawdown(), from_high]
    risk.append(replace(moves, account="large_moves"))
    if benchmark:
        assuming.record(
            "benchmark", benchmark.symbol, "override" if overrides.benchmark else "the market's index"
        )
        if pair := sheet.attempt("Comparison with the benchmark", partial(paired, own, benchmark)):
            ours, theirs = (window.price_return() for window in pair)
            risk += [
                theirs,
                replace(
                    pair[0].measured("excess_return", "{0} - {1}", ours, theirs), company=history.company
                ),
            ]
            risk += sheet.attempt("Beta", partial(beta_and_correlation, *pair)) or ()

    def name(fact: Fact) -> str:
        whose = f" of {benchmark.symbol}" if benchmark and fact.company != history.company else ""
        return sheet.label(fact.account) + whose

    rows = [Row(name(fact), (fact, f"{fact.period.start} to {fact.period.end}")) for fact in risk if fact]
    sheet.table(
        "Return and risk", ("Value", "Closes of"), rows, "Volatility is of daily returns, annualised."
    )

    trend: list[Fact | None] = [own.close(-1)]
    for length in dict.fromkeys((days, _LONG_AVERAGE)):
        trend += sheet.attempt(f"Average of {length} days", partial(_average, history, last, length)) or ()
    trend.append(sheet.attempt("RSI", partial(_rsi, history, last, overrides.window or 14)))
    sheet.listing("Trend", trend)
