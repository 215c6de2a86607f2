"""Whether earlier periods bear out a record, a first time, a streak, a turn or "flat".

Where the evidence does not reach back, nothing is said.
"""

from decimal import Decimal
from itertools import pairwise

from dartlab.checker.directions import stated, usual_bases
from dartlab.checker.reading.claims import Claim, Subject
from dartlab.checker.reading.when import When
from dartlab.checker.recompute import Calculator, editions
from dartlab.data.model import Fact

_YEARS_BACK = 10
_STEADY = Decimal("0.1")  # more than a tenth either way is not flat


def wrong_history(claim: Claim, fact: Fact, calculator: Calculator) -> str:
    def earlier(base: Subject) -> Fact | None:
        pairs = calculator.pairs(claim.subjects[0], base)
        return next(
            (first for first, _ in pairs if (first.account, first.scope) == (fact.account, fact.scope)), None
        )

    if claim.history in {"steady", "turn"}:
        bases = usual_bases(fact)
        befores = [before for base in bases if (before := earlier(base))]
        belies = _has_moved if claim.history == "steady" else _has_the_same_sign
        is_false = len(befores) == len(bases) and all(belies(before, fact) for before in befores)
        return f"it does not hold: {stated(befores[0])}, and {stated(fact)}" if is_false else ""
    if fact.value <= 0:
        return ""  # a loss "grows" either way
    years = range(1, (claim.streak or _YEARS_BACK) + 1)
    past = [earlier(Subject(when=When(years_back=back))) for back in years]
    if claim.history == "streak":
        steps = [(new, old) for new, old in pairwise([fact, *past]) if new and old and old.value > 0]
        broken = (pair for pair in steps if (pair[0].value - pair[1].value) * claim.direction <= 0)
        return next((f"the streak is broken: {stated(old)}, and {stated(new)}" for new, old in broken), "")
    quantity = claim.between[0].quantity if claim.between else None
    mark = quantity.size if quantity and claim.history == "first" else fact.value
    higher = (each for each in past if each and all(edition.value > mark for edition in editions(each)))
    return next((f"an earlier period was higher: {stated(each)}" for each in higher), "")


def _has_moved(before: Fact, fact: Fact) -> bool:
    return all(abs(fact.value - each.value) > abs(each.value) * _STEADY for each in editions(before))


def _has_the_same_sign(before: Fact, fact: Fact) -> bool:
    return all(each.value * fact.value > 0 for each in editions(before))
