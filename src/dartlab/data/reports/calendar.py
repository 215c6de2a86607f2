"""Naming a report table's dates as the company's statements name them."""

import datetime as dt
from functools import cached_property

from dartlab.data.model import Entity, Period
from dartlab.data.results import day_period, month_end


def dart_period(end: dt.date, quarter: int, start: dt.date | None) -> Period:
    """Flows in DART's report tables run from the start of the fiscal year."""
    year = month_end(end.year, end.month + 12 - 3 * quarter).year
    if quarter == 4:
        return Period("year", year, end, start)
    return Period("ytd" if start and quarter > 1 else "quarter", year, end, start, quarter)


class FiscalCalendar:
    """SEC rows carry only dates, so their years and quarters come from the stored statements."""

    def __init__(self, company: Entity) -> None:
        self._company = company

    @cached_property
    def _by_end(self) -> dict[dt.date, tuple[int, int]]:
        from dartlab.data.statements.load import load_book

        book = load_book(self._company)
        periods = [*book.periods("Q"), *book.periods("Y")]
        return {period.end: (period.year, period.quarter or 4) for period in periods}

    def year_ending(self, end: dt.date) -> Period:
        year, _ = self._by_end.get(end, (end.year, 4)) if self._company.market == "US" else (end.year, 4)
        return Period("year", year, end)

    def period(self, start: dt.date | None, end: dt.date) -> Period | None:
        """None for a stretch of time that is not one of the company's reporting periods."""
        if end not in self._by_end:
            return None if start else day_period(end)
        year, quarter = self._by_end[end]
        quarters = round((end - start).days / 91) if start else 4 if quarter == 4 else 1
        if quarters == quarter == 4:
            return Period("year", year, end, start)
        if quarters in (1, quarter):
            return Period("quarter" if quarters == 1 else "ytd", year, end, start, quarter)
        return None
