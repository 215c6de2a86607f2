"""Stored dividends and share counts, as facts."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import NamedTuple

from dartlab.data.filings import dart_filing, edgar_filing
from dartlab.data.model import Entity, Fact, Source, Unit, Vintage
from dartlab.data.records import records
from dartlab.data.reports.calendar import FiscalCalendar, dart_period

DIVIDENDS = ("dividend_per_share", "total_dividends")
SHARES = ("shares_outstanding", "shares_issued", "treasury_shares")
_UNITS: dict[str, Unit] = {"dividend_per_share": "per_share", "total_dividends": "amount"}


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
    figures = [Figure(*row) for row in rows if row["account"] in accounts]
    # Where the fiscal year moved, or lasts six months, a column for "the year before" has no certain dates.
    irregular = len({figure.end[5:7] for figure in figures if figure.quarter == 4}) > 1
    versions = defaultdict(list)
    for figure in figures:
        if not (irregular and figure.comparative):
            versions[figure.account, figure.variant, figure.start, figure.end].append(figure)
    calendar = FiscalCalendar(company)
    facts = [fact for filed in versions.values() if (fact := _fact(company, filed, calendar))]
    return list({(fact.account, fact.variant, fact.period.label): fact for fact in facts}.values())


def _fact(company: Entity, filed: list[Figure], calendar: FiscalCalendar) -> Fact | None:
    # DART's comparative columns are retyped by hand each year, so a year's own report comes first.
    filed = [figure for figure in filed if not figure.comparative] or filed
    figure = filed[-1]
    start = dt.date.fromisoformat(figure.start) if figure.start else None
    end = dt.date.fromisoformat(figure.end)
    period = dart_period(end, figure.quarter, start) if figure.quarter else calendar.period(start, end)
    if period is None:
        return None
    vintages = tuple(Vintage(Decimal(version.value), version.source) for version in filed)
    warnings = [figure.warning] if figure.warning else []
    first, last = vintages[0].value, vintages[-1].value
    if figure.account != "total_dividends" and max(first, last) > min(first, last) * Decimal("1.4"):
        warnings.append(
            "Restated by a factor that suggests a share split; other periods may be on the old basis."
        )
    return Fact(
        company,
        figure.account,
        figure.label,
        last,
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
