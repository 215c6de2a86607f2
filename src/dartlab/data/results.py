"""What `data.access` returns. No I/O, so that engines may use these types."""

import calendar
import datetime as dt
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache
from typing import Generic, Literal, TypeVar

from dartlab.data.model import DataAsOf, Entity, Fact, Period, Record, Source, Unit

Item = TypeVar("Item")
Frequency = Literal["D", "W", "M", "Q", "A"]


class Dated(Record, Generic[Item], frozen=True):
    """A list of facts or documents, with how fresh it is."""

    items: tuple[Item, ...]
    data_as_of: DataAsOf

    def __iter__(self) -> Iterator[Item]:
        return iter(self.items)

    def __len__(self) -> int:
        return len(self.items)

    def __getitem__(self, index: int) -> Item:
        return self.items[index]


def day_period(day: dt.date) -> Period:
    return Period("day", day.year, day)


@lru_cache(maxsize=4096)
def month_end(year: int, month: int) -> dt.date:
    """`month` may run past either end of the year: month 0 is the December before."""
    year, month = year + (month - 1) // 12, (month - 1) % 12 + 1
    return dt.date(year, month, calendar.monthrange(year, month)[1])


class Bar(Record, frozen=True, array_like=True):
    date: dt.date
    close: Decimal
    open: Decimal | None = None  # None on a day when trading was halted
    high: Decimal | None = None
    low: Decimal | None = None
    volume: int | None = None


class PriceHistory(Record, frozen=True):
    """Daily bars from one provider, oldest first, adjusted for splits: never multiply them by shares."""

    symbol: str
    company: Entity | None  # None for an index
    currency: str | None  # None for an index
    bars: tuple[Bar, ...]
    source: Source
    data_as_of: DataAsOf

    def fact(self, bar: Bar) -> Fact:
        return Fact(
            self.company,
            "close" if self.company else self.symbol,
            "Adjusted close" if self.company else self.symbol,
            bar.close,
            day_period(bar.date),
            unit="per_share" if self.company else "number",
            currency=self.currency if self.company else None,
            nature="observed",
            source=self.source,
        )


class Observation(Record, frozen=True):
    date: dt.date  # the first day of the month, quarter or year
    value: Decimal


class Series(Record, frozen=True):
    """Oldest first. A blank in the source is left out, so compare by date and never by position."""

    id: str
    title: str
    units: str  # as the publisher words them; empty where unknown
    frequency: Frequency
    observations: tuple[Observation, ...]
    source: Source
    data_as_of: DataAsOf

    @property
    def unit(self) -> Unit:
        return "percent" if self.units.lower().startswith("percent") or "%" in self.units else "number"

    def period(self, day: dt.date) -> Period:
        match self.frequency:
            case "M":
                return Period("month", day.year, month_end(day.year, day.month), day)
            case "Q":
                return Period(
                    "quarter", day.year, month_end(day.year, day.month + 2), day, (day.month + 2) // 3
                )
            case "A":
                return Period("year", day.year, month_end(day.year, 12), day)
            case _:
                return day_period(day)

    def fact(self, observation: Observation) -> Fact:
        label = f"{self.title} ({self.units})" if self.units and self.unit == "number" else self.title
        period = self.period(observation.date)
        return Fact(
            None, self.id, label, observation.value, period, self.unit, nature="observed", source=self.source
        )
