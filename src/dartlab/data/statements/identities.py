"""Choosing among one column's candidates with the sums that every statement must satisfy."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import product
from typing import NamedTuple

from dartlab.data.statements.matching import Basis, Candidate, Candidates

_LARGEST_ROUNDING_UNIT = 10**6
_MOST_CANDIDATES = 6


class Term(NamedTuple):
    sign: int
    name: str
    optional: bool


def parse_sum(text: str) -> tuple[Term, ...]:
    """`a - b + c?` as terms."""
    words = ["+", *text.split()]
    return tuple(
        Term(-1 if sign == "-" else 1, name.rstrip("?"), name.endswith("?"))
        for sign, name in zip(words[::2], words[1::2], strict=True)
    )


# Each comes to zero. An earlier identity settles its accounts for the later ones.
_IDENTITIES = tuple(
    parse_sum(text)
    for text in (
        "revenue - cost_of_sales - gross_profit",
        "gross_profit - sga - operating_income",
        "revenue - operating_expenses - operating_income",
        "pretax_income - income_tax + discontinued_income? - net_income",
        "pretax_income - income_tax - continuing_income",
        "continuing_income + discontinued_income - net_income",
        "net_income + other_comprehensive_income - comprehensive_income",
        "net_income - net_income_parent - net_income_nci?",
        "total_assets - total_liabilities - total_equity",
        "total_equity - equity_parent - equity_nci?",
        "total_assets - current_assets - noncurrent_assets",
        "total_liabilities - current_liabilities - noncurrent_liabilities",
    )
)
_REQUIRED = [{term.name for term in identity if not term.optional} for identity in _IDENTITIES]


def rounding_unit(value: Decimal) -> int:
    """The unit that a figure seems to have been printed in, up to millions."""
    unit = _LARGEST_ROUNDING_UNIT
    while unit > 1 and value % unit:
        unit //= 10
    return unit


def adds_up(*signed: Decimal) -> bool:
    """Whether the values come to zero, but for each having been rounded."""
    gap = abs(sum(signed, Decimal(0)))
    if not gap:
        return True
    if gap * 200 > max(abs(value) for value in signed):
        return False
    return gap <= len(signed) * min(map(rounding_unit, signed))


def confirm(candidates: Candidates) -> dict[str, Candidate]:
    """The candidates that an identity bears out, preferring those that id and label already favour."""
    confirmed: dict[str, Candidate] = {}
    for identity, required in zip(_IDENTITIES, _REQUIRED, strict=True):
        if not required <= candidates.keys():
            continue
        for choice in _choices(identity, candidates, confirmed):
            values = [term.sign * candidate.value for term, candidate in choice]
            if any(values) and adds_up(*values):
                confirmed.update((term.name, candidate) for term, candidate in choice)
                break
    return confirmed


def _choices(
    identity: Sequence[Term], candidates: Candidates, confirmed: dict[str, Candidate]
) -> Iterator[list[tuple[Term, Candidate]]]:
    options: list[Sequence[Candidate | None]] = []
    for term in identity:
        found = candidates.get(term.name, [])[:_MOST_CANDIDATES]
        if term.name in confirmed:
            options.append([confirmed[term.name]])
        elif term.optional and all(each.basis is Basis.UNPROVEN or not each.value for each in found):
            options.append([*found, None])
        else:
            options.append([*found, *_sign_slips(term.name, found)])
    for picked in product(*options):
        yield [(term, each) for term, each in zip(identity, picked, strict=True) if each]


def _sign_slips(account: str, found: Sequence[Candidate]) -> list[Candidate]:
    """Filers print tax with either sign, and now and then a loss without one."""
    return [
        Candidate(each.basis, each.preference, -each.value, each.label, each.element)
        for each in found
        if account == "income_tax" or (each.value > 0 and each.label.replace(" ", "").endswith("손실"))
    ]
