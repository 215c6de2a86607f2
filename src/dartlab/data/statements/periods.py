"""Fiscal periods: how they are named, and month arithmetic."""

import datetime as dt
import re
from functools import lru_cache
from typing import Literal, NamedTuple

from dartlab.base.errors import UsageError
from dartlab.data.model import Period, PeriodKind
from dartlab.data.results import month_end

Freq = Literal["Y", "Q", "YTD", "TTM"]
VintageChoice = Literal["latest", "first"]


class Span(NamedTuple):
    """The `length` quarters that end with a fiscal quarter. A balance has length 0."""

    year: int
    quarter: int
    length: int

    def earlier(self, quarters: int, length: int) -> "Span":
        year, quarter = divmod(self.year * 4 + self.quarter - 1 - quarters, 4)
        return Span(year, quarter + 1, length)

    def lasting(self, length: int) -> "Span":
        return Span(self.year, self.quarter, length)

    @property
    def year_before(self) -> "Span":
        return Span(self.year - 1, self.quarter, self.length)

    @property
    def kind(self) -> PeriodKind:
        if self.quarter == 4 and self.length in (0, 4):
            return "year"
        return "quarter" if self.length <= 1 else "ttm" if self.length == 4 else "ytd"

    def dated(self, start: dt.date | None, end: dt.date) -> Period:
        if 1 < self.length < self.quarter:  # the second term of a filer that closes twice a year
            return Period("span", self.year, end, start, first_year=self.year)
        kind = self.kind
        return Period(kind, self.year, end, start, None if kind == "year" else self.quarter)

    @property
    def label(self) -> str:
        return self.dated(None, dt.date.min).label


_SPELLINGS = [
    re.compile(pattern)
    for pattern in (
        r"(?:FY)?(?P<year>\d{4})(?:년도?)?",
        r"(?:FY)?(?P<year>\d{4})년?Q(?P<quarter>[1-4])(?P<reach>YTD|TTM)?",
        r"(?:FY)?(?P<year>\d{4})년?(?P<quarter>[1-4])(?:Q|분기)(?P<reach>YTD|TTM|누적)?",
        r"Q(?P<quarter>[1-4])(?:FY)?(?P<year>\d{4})(?P<reach>YTD|TTM)?",
        r"(?P<quarter>[1-4])Q(?:FY)?(?P<year>\d{4})(?P<reach>YTD|TTM)?",
        r"(?:FY)?(?P<year>\d{4})년?(?P<half>H1|상반기)",
    )
]


@lru_cache(maxsize=4096)
def parse_period(text: str) -> Span:
    compact = re.sub(r"[\s\-_./]", "", text).upper()
    for spelling in _SPELLINGS:
        if match := spelling.fullmatch(compact):
            found = match.groupdict()
            year, quarter = int(found["year"]), int(found.get("quarter") or 0)
            if not quarter:
                return Span(year, 2, 2) if "half" in found else Span(year, 4, 4)
            return Span(year, quarter, {None: 1, "TTM": 4}.get(found["reach"], quarter))
    raise UsageError(f"{text!r} is not a period. Write 2023, 2023Q3, 2023Q3YTD or 2023Q3TTM.")


def span_of(period: str | int | Period) -> Span:
    return parse_period(period.label if isinstance(period, Period) else str(period))


def month_number(day: dt.date) -> int:
    """Months since the year 0, so that they can be added and subtracted."""
    return day.year * 12 + day.month - 1


def last_day(number: int) -> dt.date:
    return month_end(0, number + 1)


def first_day(number: int) -> dt.date:
    return last_day(number).replace(day=1)
