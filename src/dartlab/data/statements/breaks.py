"""What shows only when filings are compared: share splits, wrong units and lines tagged anew."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import combinations, product
from typing import NamedTuple

from dartlab.data.statements.history import History
from dartlab.data.statements.periods import Span
from dartlab.data.statements.sheet import Sheet
from dartlab.data.statements.vintages import Reading, cite

_SMALLEST_SPLIT = Decimal("1.15")  # six for five, less the noise of rounded per-share figures
_SMALLEST_JUMP = Decimal("1.8")  # between different periods, whose share counts also drift
_PRECISE, _ROUGH = 20, 5  # a per-share figure, in the won or cents to which it is rounded
_ROUNDED_UP = Decimal("1.05")  # a note may give a figure less exactly than the statement does
_UNIT_SLIPS = (1_000, 1_000_000)


class ShareBreak(NamedTuple):
    sheet: Sheet  # the first filing on the new basis
    factor: Decimal

    def __str__(self) -> str:
        change = f"rose about {self.factor:.1f}" if self.factor > 1 else f"fell about {1 / self.factor:.1f}"
        return f"the share count {change}-fold by {cite(self.sheet.filing.source)} (a split, merger or issue)"


def find_share_breaks(per_share: History, profit: History) -> list[ShareBreak]:
    """A split shows when a filing presents an earlier period again, with another share count behind it."""
    counts: dict[Sheet, dict[Span, Decimal]] = defaultdict(dict)
    latest: dict[Sheet, Decimal] = {}  # may be rougher, since it only has to bear a split out
    for span, readings in sorted(per_share.filed.items()):
        profits = {each.sheet: each.value for each in profit.filed.get(span, ())}
        for fact, sheet in readings:
            steps = abs(fact.value) * (1 if fact.currency in ("KRW", "JPY") else 100)
            if steps >= _ROUGH and profits.get(sheet, 0) * fact.value > 0:
                latest[sheet] = profits[sheet] / fact.value
                if steps >= _PRECISE:
                    counts[sheet][span] = latest[sheet]
    sheets = sorted(counts, key=lambda sheet: sheet.order)
    own = [latest[sheet] for sheet in sheets]
    breaks = []
    for place, sheet in enumerate(sheets[1:], 1):
        factor, smallest = own[place] / own[place - 1], _SMALLEST_JUMP
        for other in reversed(sheets[:place]):
            if shared := counts[sheet].keys() & counts[other].keys():
                factor, smallest = counts[sheet][max(shared)] / counts[other][max(shared)], _SMALLEST_SPLIT
                break
        # A slip in one filing is no new basis: the counts on either side must differ the same way,
        # and by a good part of the factor.
        sides = product(own[max(place - 2, 0) : place], own[place : place + 2])
        changes = [factor / smallest if factor > 1 else 1 / factor / smallest]
        least = max(_SMALLEST_SPLIT, max(factor, 1 / factor).sqrt())
        changes += [(after / before if factor > 1 else before / after) / least for before, after in sides]
        if min(changes) >= 1:
            breaks.append(ShareBreak(sheet, factor))
    return breaks


def below_their_part(whole: History, part: History) -> list[Span]:
    """The periods in which a total is less than one of its parts, whichever filings gave the two."""
    return [
        span
        for span in whole.filed.keys() & part.filed.keys()
        if abs(whole.filed[span][-1].value) * _ROUNDED_UP < part.filed[span][-1].value
    ]


def moved_later(history: History, other: str, sheets: Sequence[Sheet]) -> list[Span]:
    """The periods whose amount a later filing presents under the `other` account instead."""
    return [
        slot.span
        for sheet in sheets
        for figure in sheet.figures.get(other, ())
        if (slot := sheet.slots[figure.column]) and (readings := history.filed.get(slot.span))
        if figure.value
        and readings[-1].value == figure.value
        and readings[-1].sheet.order[0] < sheet.order[0]
    ]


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
    doubts: dict[Sheet, bool] = {}
    for one, other in (*clashes, *(clash[::-1] for clash in clashes)):
        if not support[one] or support[other]:
            doubts[one] = doubts.get(one, False) or (not support[one] and bool(support[other]))
    return doubts


def _is_unit_slip(one: Decimal, other: Decimal) -> bool:
    small, large = sorted((abs(one), abs(other)))
    return bool(small) and any(abs(large - small * slip) * 500 < large for slip in _UNIT_SLIPS)
