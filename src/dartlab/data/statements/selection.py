"""From the versions found for a request to the one fact, or the two comparable facts, that answer it."""

from collections.abc import Sequence

from msgspec.structs import replace

from dartlab.data.model import Fact
from dartlab.data.statements.basis import Basis
from dartlab.data.statements.lookup import Found
from dartlab.data.statements.periods import VintageChoice
from dartlab.data.statements.vintages import Reading, pick, preferring_receipts, warned, with_history

_PER_SHARE_BASIS = ("per_share", "shares")


def finish(found: Found, chosen: Reading) -> Fact:
    fact = warned(with_history(chosen, found.readings), found.warning)
    if fact.period.start is None and found.asked == (fact.period.year, 4, 1):
        fact = replace(fact, period=found.asked.dated(None, fact.period.end))
    if fact.unit in _PER_SHARE_BASIS and (breaks := found.basis.breaks_between(chosen.sheet)):
        fact = warned(fact, f"Not comparable with later periods: {breaks[-1]}.")
    return fact


def comparable(
    basis: Basis, before: Sequence[Reading], after: Sequence[Reading], vintage: VintageChoice
) -> tuple[Reading, Reading] | str:
    """Two readings on one basis, from one filing if any has both, or the reason why there are none."""
    olds = {reading.sheet: reading for reading in before}
    if together := [reading for reading in after if reading.sheet in olds]:
        chosen = together[0] if vintage == "first" else preferring_receipts(together)[-1]
        return olds[chosen.sheet], chosen
    old, new = pick(before, vintage), pick(after, vintage)
    if old.fact.currency != new.fact.currency:
        return f"they are in {old.fact.currency} and {new.fact.currency}"
    if old.fact.unit in _PER_SHARE_BASIS and (breaks := basis.breaks_between(old.sheet, new.sheet)):
        return f"they are on different share bases, since {breaks[0]}"
    return old, new
