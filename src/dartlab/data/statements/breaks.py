"""Discontinuities that show only when filings are compared: share splits, and reports in the wrong unit."""

from collections import Counter
from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import combinations, pairwise
from typing import NamedTuple

from dartlab.data.statements.history import History
from dartlab.data.statements.sheet import Sheet
from dartlab.data.statements.vintages import Reading, cite

_SMALLEST_SPLIT = Decimal("1.4")  # three for two, less the noise of rounded per-share figures
_UNIT_SLIPS = (1_000, 1_000_000)


class ShareBreak(NamedTuple):
    sheet: Sheet  # the first filing on the new basis
    factor: Decimal

    def __str__(self) -> str:
        change = f"rose about {self.factor:.1f}" if self.factor > 1 else f"fell about {1 / self.factor:.1f}"
        return f"the share count {change}-fold by {cite(self.sheet.filing.source)} (a split, merger or issue)"


def find_share_breaks(per_share: History, profit: History) -> list[ShareBreak]:
    """Each filing implies a share count: the profit of its own period over the profit per share."""
    implied: dict[Sheet, tuple[tuple[int, ...], Decimal]] = {}
    for span, readings in per_share.filed.items():
        profits = {each.sheet: each.value for each in profit.filed.get(span, ())}
        for fact, sheet in readings:
            precise = abs(fact.value) >= (20 if fact.currency in ("KRW", "JPY") else Decimal("0.1"))
            if precise and profits.get(sheet, 0) * fact.value > 0 and span > implied.get(sheet, ((),))[0]:
                implied[sheet] = span, profits[sheet] / fact.value
    counts = [(sheet, implied[sheet][1]) for sheet in sorted(implied, key=lambda sheet: sheet.order)]
    # One filing out of line with both its neighbours is a slip or an odd quarter, not a new basis.
    steady = [
        each
        for place, each in enumerate(counts)
        if not 0 < place < len(counts) - 1
        or _jumps(counts[place - 1][1], counts[place + 1][1])
        or not _jumps(counts[place - 1][1], each[1])
    ]
    return [
        ShareBreak(sheet, after / before)
        for (_, before), (sheet, after) in pairwise(steady)
        if _jumps(before, after)
    ]


def _jumps(before: Decimal, after: Decimal) -> bool:
    return max(before, after) >= min(before, after) * _SMALLEST_SPLIT


def scale_doubts(periods: Iterable[Sequence[Reading]]) -> dict[Sheet, bool]:
    """Filings that give a figure 1,000 or a million times another's: True where the others outvote it."""
    periods = [readings for readings in periods if len(readings) > 1]
    clashes = [
        (one.sheet, other.sheet)
        for readings in periods
        for one, other in combinations(readings, 2)
        if one.value != other.value and _is_unit_slip(one.value, other.value)
    ]
    if not clashes:
        return {}
    support = Counter(
        sheet
        for readings in periods
        for one, other in combinations(readings, 2)
        if one.value and one.value == other.value and one.sheet.report != other.sheet.report
        for sheet in (one.sheet, other.sheet)
    )
    doubts = {}
    for one, other in (*clashes, *(clash[::-1] for clash in clashes)):
        if not support[one] or support[other]:
            doubts[one] = doubts.get(one, False) or (not support[one] and bool(support[other]))
    return doubts


def _is_unit_slip(one: Decimal, other: Decimal) -> bool:
    small, large = sorted((abs(one), abs(other)))
    return bool(small) and any(abs(large - small * slip) * 500 < large for slip in _UNIT_SLIPS)
