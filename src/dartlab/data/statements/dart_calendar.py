"""Dating the columns of DART reports. A fiscal year is named for the calendar year in which it ends."""

import datetime as dt
import re
from collections import Counter
from collections.abc import Sequence

from dartlab.data.statements.filing import DartColumn, Filing, Resolved
from dartlab.data.statements.periods import Span, first_day, last_day, month_number
from dartlab.data.statements.sheet import Sheet, Slot

_TRUST_NAME = re.compile(r"리츠(\d+호)?$|부동산투자회사")
_UNKNOWN_TERM = (
    "Real-estate trusts often close their books every six months, and the stored reports do not say "
    "whether this figure covers a whole year."
)


_REPEATED = "The report gives the same profit for three months as for the year to date, so one may be wrong."


def place_dart(stored: Sequence[Resolved], name: str, year_end_month: int | None) -> list[Sheet]:
    filings = [each.filing for each in stored]
    term = 6 if _closes_twice_a_year(stored) else 12
    dated = [filing for filing in filings if filing.end]
    usual_month = year_end_month or _month_from_receipts(filings, 12)
    months = {
        year: _month_from_receipts([filing for filing in filings if filing.year == year], usual_month)
        for year in {filing.year for filing in filings}
    }
    ends = [
        _end_month(filing, dated, months[filing.year] if term == 12 else usual_month, term)
        for filing in filings
    ]
    closings = {
        end - (0 if filing.quarter == 4 else _months_in(filing, term))
        for filing, end in zip(filings, ends, strict=True)
        if end is not None
    }
    year_end = next((filing.year_end_month for filing in dated), None) or usual_month
    unsure = term == 12 and _TRUST_NAME.search(name) and not any(f.quarter in (1, 3) for f in filings)
    return [
        Sheet(
            each.filing,
            each.figures,
            _slots(
                each.filing,
                end,
                term,
                closings,
                year_end,
                _UNKNOWN_TERM if unsure else _REPEATED if term == 12 and _repeats_its_quarter(each) else "",
            ),
            (last_day(end), each.filing.source.date or dt.date.min),
            str(end),
        )
        for each, end in zip(stored, ends, strict=True)
        if end is not None
    ]


def _months_in(filing: Filing, term: int) -> int:
    """From the start of the term to the report's date. Half of a six-month term is one quarter."""
    return (filing.quarter or 4) * term // 4


def _closes_twice_a_year(stored: Sequence[Resolved]) -> bool:
    """Such a filer has no first- or third-quarter report, and its reports fall three months out of step."""
    if any(each.filing.quarter in (1, 3) for each in stored):
        return False
    for each in stored:
        filing = each.filing
        if filing.end and filing.year_end_month:
            step = (filing.end.month - filing.year_end_month) % 12
            if step in ((3, 9) if filing.quarter == 2 else (6,)):
                return True
        if filing.quarter == 2 and _repeats_its_quarter(each):
            return True
    return False


def _repeats_its_quarter(stored: Resolved) -> bool:
    columns = stored.filing.columns
    profits = {columns[figure.column]: figure.value for figure in stored.figures.get("net_income", ())}
    quarter = profits.get(DartColumn("quarter", 0))
    return quarter is not None and quarter == profits.get(DartColumn("to_date", 0))


def _month_from_receipts(filings: Sequence[Filing], expected: int) -> int:
    """`expected`, unless a report was received before it could have been. Then the deadlines tell."""
    received = [
        (filing.source.date, filing.year, filing.quarter)
        for filing in filings
        if not filing.end and filing.source.date and filing.year and filing.quarter
    ]
    if all(
        month_number(day) > year * 12 + (expected + quarter * 3 - 1) % 12 for day, year, quarter in received
    ):
        return expected
    implied = Counter(
        (day.month - (3 if quarter == 4 else 2) - 3 * quarter - 1) % 12 + 1 for day, _, quarter in received
    )
    return max(sorted(implied), key=implied.__getitem__)


def _end_month(filing: Filing, dated: Sequence[Filing], usual_month: int, term: int) -> int | None:
    """The API gives no dates. Its year is read as the bulk files' is: the one in which the period ends."""
    if filing.end:
        return month_number(filing.end)
    year, quarter = filing.year or 0, filing.quarter or 4
    nearest = min(dated, key=lambda other: abs((other.year or 0) - year), default=None)
    closing = usual_month
    if nearest and nearest.end:
        closing = nearest.end.month - _months_in(nearest, term)
    month = (closing + _months_in(filing, term) - 1) % term
    received = month_number(filing.source.date) if filing.source.date else None
    if term == 6:  # two reports a year share one name, so only the day of receipt tells them apart
        ends = [end for end in (year * 12 + month, year * 12 + month + 6) if 0 < (received or 0) - end <= 4]
        return ends[0] if ends else None
    end = year * 12 + month
    return end - 12 if received is not None and received <= end and quarter < 4 else end


def _slots(
    filing: Filing, end: int, term: int, closings: set[int], year_end: int, warning: str
) -> tuple[Slot | None, ...]:
    months = _months_in(filing, term)
    opened = end - months
    # After a change of year end the first term is short, and earlier columns are not whole years back.
    shifted = [closing for closing in closings if end - 36 < closing < end and (closing - opened) % term]
    first_month = max([opened, *shifted]) + 1
    if first_month > opened + 1:
        warning = f"The fiscal year end changed: this period covers {end - first_month + 1} months."
    calendar_closing = year_end - 1 if term == 6 else opened

    def slot(column: DartColumn) -> Slot | None:
        if column.terms_back and shifted:
            return None
        last = end - column.terms_back * term
        if column.shape == "year_end":
            last = opened - (column.terms_back - 1) * term
        length = {"to_date": months // 3, "quarter": 1}.get(column.shape, 0)
        left = (calendar_closing - last) % 12
        span = Span((last + left) // 12, 4 - left // 3, length)
        if not length:
            return Slot(span, span.dated(None, last_day(last)))
        first = first_month - column.terms_back * term if column.shape == "to_date" else last - 2
        return Slot(span, span.dated(first_day(first), last_day(last)), warning)

    return tuple(slot(column) if isinstance(column, DartColumn) else None for column in filing.columns)
