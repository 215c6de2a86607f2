"""Choosing among one column's candidates with the sums that every statement must satisfy."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import product
from typing import NamedTuple

from msgspec.structs import replace

from dartlab.data.statements.matching import Basis, Candidate, Candidates

_LARGEST_ROUNDING_UNIT = 10**6
_MOST_CANDIDATES = 6
_DEDUCTIONS = ("income_tax", "net_income_nci")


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
_REQUIRED = {identity: {term.name for term in identity if not term.optional} for identity in _IDENTITIES}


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
    if gap * 200 > max(map(abs, signed)):
        return False
    return gap <= len(signed) * min(map(rounding_unit, signed))


def confirm(candidates: Candidates) -> dict[str, Candidate]:
    """The candidates that an identity bears out, preferring those that id and label already favour."""
    confirmed: dict[str, Candidate] = {}
    for identity, required in _REQUIRED.items():
        if required <= candidates.keys():
            # Nearly every statement adds up as it first reads, which is quick to see.
            terms = [term for term in identity if term.name in candidates]
            favourites = [confirmed.get(name) or candidates[name][0] for _, name, _ in terms]
            if not _settle(terms, favourites, confirmed):
                for picked in product(*(_options(term, candidates, confirmed) for term in terms)):
                    if _settle(terms, picked, confirmed):
                        break
    return confirmed


def _settle(
    terms: Sequence[Term], picked: Iterable[Candidate | None], confirmed: dict[str, Candidate]
) -> bool:
    chosen, values = {}, []
    for (sign, name, _), each in zip(terms, picked, strict=True):
        if each:
            chosen[name] = each
            values.append(each.value if sign > 0 else -each.value)
    if settled := any(values) and adds_up(*values):
        confirmed.update(chosen)
    return settled


def _options(
    term: Term, candidates: Candidates, confirmed: dict[str, Candidate]
) -> Sequence[Candidate | None]:
    if term.name in confirmed:
        return [confirmed[term.name]]
    found = candidates[term.name][:_MOST_CANDIDATES]
    if term.optional and all(each.basis is Basis.UNPROVEN or not each.value for each in found):
        return [*found, None]
    return [*found, *_sign_slips(term.name, found)]


def _sign_slips(account: str, found: Sequence[Candidate]) -> list[Candidate]:
    """Filers print what they deduct with either sign, and now and then a loss without one."""
    return [
        replace(each, value=-each.value)
        for each in found
        if account in _DEDUCTIONS or (each.value > 0 and each.label.replace(" ", "").endswith("손실"))
    ]
