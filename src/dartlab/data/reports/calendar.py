"""Naming a report table's dates as the company's statements name them."""

import datetime as dt
import itertools
from functools import cached_property

from dartlab.data.filings import DART_REPORTS, stored_filings
from dartlab.data.model import Entity, Period
from dartlab.data.results import day_period, month_end

_SHORTEST_YEAR = dt.timedelta(days=350)


class FiscalCalendar:
    def __init__(self, company: Entity) -> None:
        self._company = company

    @cached_property
    def _closings(self) -> list[dt.date]:
        annual = stored_filings(self._company.id, [DART_REPORTS[4]])
        return sorted({dt.date.fromisoformat(filing.period_end) for filing in annual if filing.period_end})

    @cached_property
    def irregular(self) -> bool:
        """Where the year end moved, or terms last months, DART's "the term before" has no certain dates."""
        return len({closing.month for closing in self._closings}) > 1

    @cached_property
    def _short_terms(self) -> dict[dt.date, dt.date | None]:
        """By last day, the first day. The earliest term is taken to be like the one after it."""
        pairs = [pair for pair in itertools.pairwise(self._closings) if pair[1] - pair[0] < _SHORTEST_YEAR]
        earliest = {before: None for before, _ in pairs if before == self._closings[0]}
        return {**earliest, **{end: before + dt.timedelta(days=1) for before, end in pairs}}

    def dart_period(self, start: dt.date | None, end: dt.date, quarter: int) -> Period:
        """Flows run from the start of the fiscal year, which is named for the year in which it ends."""
        if start and (closing := month_end(end.year, end.month)) in self._short_terms:
            return Period("month", end.year, end, self._short_terms[closing])
        year = month_end(end.year, end.month + 12 - 3 * quarter).year
        if quarter == 4:
            return Period("year", year, end, start)
        return Period("ytd" if start and quarter > 1 else "quarter", year, end, start, quarter)

    @cached_property
    def _by_end(self) -> dict[dt.date, tuple[int, int]]:
        """SEC rows carry only dates, so their years and quarters come from the stored statements."""
        from dartlab.data.statements.load import load_book

        book = load_book(self._company)
        periods = [*book.periods("Q"), *book.periods("Y")]
        return {period.end: (period.year, period.quarter or 4) for period in periods}

    def year_ending(self, end: dt.date) -> Period:
        known = self._company.market == "US" and end in self._by_end
        return Period("year", self._by_end[end][0] if known else end.year, end)

    def sec_period(self, start: dt.date | None, end: dt.date) -> Period | None:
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
