"""The versions of one figure that successive filings gave, and which of them to believe."""

from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from msgspec.structs import replace

from dartlab.data.model import Fact, Source, Vintage
from dartlab.data.statements.identities import rounding_unit
from dartlab.data.statements.periods import VintageChoice
from dartlab.data.statements.sheet import Sheet

_SAME_PERIOD_DAYS = 20
_ORIGIN_RANK = {"dart_api": 0, "companyfacts": 0, "data_set": 1, "dart_bulk": 2, "frames": 2}


class Reading(NamedTuple):
    """A figure as one filing gave it, or as it follows from that filing and earlier ones."""

    fact: Fact
    sheet: Sheet

    @property
    def value(self) -> Decimal:
        return self.fact.value


def warned(fact: Fact, *warnings: str) -> Fact:
    if not any(warnings):
        return fact
    added = tuple(dict.fromkeys(warning for warning in (*fact.warnings, *warnings) if warning))
    return fact if added == fact.warnings else replace(fact, warnings=added)


def cite(source: Source | None) -> str:
    if source is None:
        return "a filing"
    return f"the {source.title} of {source.date}" if source.date else source.id


def tidy(readings: list[Reading]) -> list[Reading]:
    """One period's readings, oldest first, without second copies of a report or merely rounded repeats."""
    if len(readings) == 1:
        return readings
    # When the year end changes, two different periods can come to bear one name. The later one keeps it.
    end = max(reading.fact.period.end for reading in readings)
    best: dict[str, int] = {}
    for _, sheet in readings:
        best[sheet.report] = min(best.get(sheet.report, 9), _ORIGIN_RANK[sheet.filing.origin])
    kept: list[Reading] = []
    for reading in sorted(readings, key=lambda reading: reading.sheet.order):
        if (
            (end - reading.fact.period.end).days <= _SAME_PERIOD_DAYS
            and _ORIGIN_RANK[reading.sheet.filing.origin] == best[reading.sheet.report]
            and not (kept and _adds_nothing(kept[-1], reading))
        ):
            kept.append(reading)
    return kept


def _adds_nothing(earlier: Reading, later: Reading) -> bool:
    gap = abs(earlier.value - later.value)
    if not gap:
        return earlier.sheet.report == later.sheet.report
    unit = rounding_unit(later.value)
    return gap * 200 <= abs(earlier.value) and gap < unit and unit > rounding_unit(earlier.value)


def preferring_receipts(readings: Sequence[Reading]) -> Sequence[Reading]:
    return [reading for reading in readings if reading.sheet.has_receipt] or readings


def pick(readings: Sequence[Reading], vintage: VintageChoice) -> Reading:
    """The wanted version, from the earliest filing with a receipt that gave it."""
    if len(readings) == 1:
        return readings[0]
    receipted = preferring_receipts(readings)
    if vintage == "first":
        return receipted[0] if receipted[0].value == readings[0].value else readings[0]
    place = len(receipted) - 1
    last = receipted[place].fact
    while place and (receipted[place - 1].value, receipted[place - 1].fact.warnings) == (
        last.value,
        last.warnings,
    ):
        place -= 1
    return receipted[place]


def with_history(chosen: Reading, readings: Sequence[Reading]) -> Fact:
    """The chosen reading's fact, with every version beside it and a warning if they differ."""
    same = [reading for reading in readings if reading.fact.currency == chosen.fact.currency]
    fact = replace(chosen.fact, vintages=tuple(Vintage(r.value, r.sheet.filing.source) for r in same))
    first, last = same[0], same[-1]
    if last.value != chosen.value:
        restating = next(reading for reading in same if reading.value == last.value)
        return warned(fact, f"Later restated in {cite(restating.fact.source)}.")
    if first.value != chosen.value:
        return warned(fact, f"Restated: {cite(first.fact.source)} gave a different figure.")
    return fact
