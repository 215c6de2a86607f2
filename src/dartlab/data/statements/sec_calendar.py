"""Naming the periods of SEC facts from their own dates, since `fy` and `fp` describe the filing."""

import datetime as dt
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from dartlab.data.accounts import ACCOUNTS
from dartlab.data.statements.filing import Resolved, SecColumn
from dartlab.data.statements.periods import Span
from dartlab.data.statements.sheet import Sheet, Slot

_QUARTER_DAYS = 365.25 / 4
# Retailers' quarters run from 12 to 17 weeks.
_SLACK = 0.32
_DAY = dt.timedelta(days=1)


def place_sec(stored: Sequence[Resolved], year_end_month: int | None) -> list[Sheet]:
    closings = [_closing(each) for each in stored]
    known = sorted({closing for closing in closings if closing})
    if not known and year_end_month:
        known = [dt.date(2020, year_end_month, 28)]
    if not known:
        return []
    offsets = _naming_offsets(stored, closings)
    sheets = []
    for each, own in zip(stored, closings, strict=True):
        filing = each.filing
        columns = [column for column in filing.columns if isinstance(column, SecColumn)]
        last = max(column.end for column in columns)
        closing = own or min(known, key=lambda day: abs(day - last))
        offset = offsets.get(_nominal(closing).month, 0)
        slots = tuple(_slot(column, closing, offset) for column in columns)
        sheets.append(
            Sheet(filing, each.figures, slots, (filing.source.date or last, last), filing.source.id)
        )
    return sheets


def _quarters(days: int) -> int | None:
    quarters = round(days / _QUARTER_DAYS)
    return quarters if abs(days / _QUARTER_DAYS - quarters) <= _SLACK else None


def _nominal(closing: dt.date) -> dt.date:
    """A 53-week year that ends on 2 January belongs to December."""
    return closing - dt.timedelta(days=10)


def _closing(stored: Resolved) -> dt.date | None:
    """A day on which one of the company's fiscal years ended, going by this filing alone."""
    filing = stored.filing
    uses = Counter(
        figure.column
        for account, figures in stored.figures.items()
        if ACCOUNTS[account].statement != "BS"
        for figure in figures
    )
    busiest = max(uses.values(), default=0)
    flows = [
        (column.end, length, column.start)
        for place, column in enumerate(filing.columns)
        if isinstance(column, SecColumn) and column.start and uses[place] * 4 >= max(busiest, 1)
        if (length := _quarters((column.end - column.start).days + 1))
    ]
    if filing.source.title.startswith("10-Q"):
        # Some add twelve trailing months, so the year began with the longest period short of that.
        to_date = [flow for flow in flows if flow[1] < 4]
        return max(to_date)[2] - _DAY if to_date else None
    years = [end for end, length, _ in flows if length == 4]
    return max(years) if years and (filing.quarter == 4 or max(years) == max(flows)[0]) else None


def _naming_offsets(stored: Sequence[Resolved], closings: Sequence[dt.date | None]) -> dict[int, int]:
    """By closing month: -1 where the company calls the year that ends in early 2024 "fiscal 2023"."""
    votes: dict[int, int] = Counter()
    for each, closing in zip(stored, closings, strict=True):
        if closing and each.filing.year and (nominal := _nominal(closing)).month <= 6:
            ending = nominal.year + each.filing.source.title.startswith("10-Q")
            votes[nominal.month] += {0: 1, -1: -1}.get(each.filing.year - ending, 0)
    return {month: -1 for month, vote in votes.items() if vote < 0}


@lru_cache(maxsize=8192)
def _slot(column: SecColumn, closing: dt.date, offset: int) -> Slot | None:
    position = _quarters((column.end - closing).days)
    length = _quarters((column.end - column.start).days + 1) if column.start else 0
    if position is None or length is None or length > 4 or (column.start and not length):
        return None
    span = Span(_nominal(closing).year + offset, 4, 0).earlier(-position, length)
    if length not in (0, 1, 4, span.quarter):
        return None
    return Slot(span, span.dated(column.start, column.end))
