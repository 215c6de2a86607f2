"""Stored dividends and share counts, as facts."""

import datetime as dt
import itertools
from collections import defaultdict
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import NamedTuple

from dartlab.data.filings import dart_filing, edgar_filing
from dartlab.data.model import Entity, Fact, Source, Unit, Vintage
from dartlab.data.records import records
from dartlab.data.reports.calendar import FiscalCalendar

DIVIDENDS = ("dividend_per_share", "total_dividends")
SHARES = ("shares_outstanding", "shares_issued", "treasury_shares")
_UNITS: dict[str, Unit] = {"dividend_per_share": "per_share", "total_dividends": "amount"}
_SPLIT = (Decimal("1.4"), 101)  # a larger factor is a slip of scale
_OLD_BASIS = "Filed before what looks like a share split, so not comparable with later figures."
_SHORT_TERM = "For a fiscal term shorter than a year that ended in this month."


class Figure(NamedTuple):
    company: str
    account: str
    variant: str  # empty for common shares, otherwise the class as filed
    end: str
    start: str  # empty for a count
    filing: str
    filed: str
    form: str
    label: str
    value: str
    currency: str = ""
    quarter: int = 0  # of a DART report
    comparative: bool = False  # from a later DART report's column for an earlier year
    warning: str = ""

    @property
    def source(self) -> Source:
        if self.quarter:
            return dart_filing(self.company, self.filing, self.form).source
        return edgar_filing(self.company, self.filing, self.form, self.filed).source


def save_figures(figures: Iterable[Figure]) -> None:
    with records().transaction() as connection:
        connection.executemany(
            f"REPLACE INTO figures VALUES ({', '.join('?' * len(Figure._fields))})", figures
        )


def stored_figures(company: Entity, accounts: Sequence[str]) -> list[Fact]:
    """Oldest first, common shares ahead of other classes."""
    rows = records().query(
        "SELECT * FROM figures WHERE company = ? ORDER BY end, variant, filed, filing", [company.id]
    )
    figures = [Figure(*row) for row in rows]
    calendar = FiscalCalendar(company)
    versions = defaultdict(list)
    for figure in figures:
        if not (figure.comparative and calendar.irregular):
            versions[figure.account, figure.variant, figure.start, figure.end].append(figure)
    old_basis = _last_filing_before_a_split(versions.values())
    wanted = (filed for (account, *_), filed in versions.items() if account in accounts)
    facts = [fact for filed in wanted if (fact := _fact(company, filed, calendar, old_basis))]
    return list({(fact.account, fact.variant, fact.period.label): fact for fact in facts}.values())


def _last_filing_before_a_split(versions: Iterable[list[Figure]]) -> str:
    """A split shows as a count that a later filing multiplies, or a dividend per share that it divides."""
    days = [""]
    for filed in versions:
        for earlier, later in itertools.pairwise(filed):
            low, high = sorted([Decimal(earlier.value), Decimal(later.value)])
            if earlier.account != "total_dividends" and low and _SPLIT[0] < high / low < _SPLIT[1]:
                days += [each.filed for each in filed if each.filed <= earlier.filed and not each.comparative]
    return max(days)


def _fact(company: Entity, filed: list[Figure], calendar: FiscalCalendar, old_basis: str) -> Fact | None:
    # DART's comparative columns are retyped by hand each year, so a year's own report comes first.
    filed = [figure for figure in filed if not figure.comparative] or filed
    figure = filed[-1]
    start = dt.date.fromisoformat(figure.start) if figure.start else None
    end = dt.date.fromisoformat(figure.end)
    period = (
        calendar.dart_period(start, end, figure.quarter)
        if figure.quarter
        else calendar.sec_period(start, end)
    )
    if period is None:
        return None
    warnings = [figure.warning] if figure.warning else []
    if figure.account != "total_dividends" and figure.filed <= old_basis:
        warnings.append(_OLD_BASIS)
    if period.kind == "month":
        warnings.append(_SHORT_TERM)
    vintages = tuple(Vintage(Decimal(version.value), version.source) for version in filed)
    return Fact(
        company,
        figure.account,
        figure.label,
        vintages[-1].value,
        period,
        _UNITS.get(figure.account, "shares"),
        figure.currency or None,
        source=vintages[-1].source,
        vintages=vintages,
        warnings=tuple(warnings),
        variant=figure.variant,
    )


def companies_with(account: str) -> list[str]:
    return [
        row[0] for row in records().query("SELECT DISTINCT company FROM figures WHERE account = ?", [account])
    ]
