"""Finding the standard accounts among a filing's lines: by id, then by label, checked by identities."""

from collections.abc import Sequence
from decimal import Decimal
from typing import get_args

from dartlab.data.accounts import ACCOUNTS, Statement
from dartlab.data.statements.filing import Figure, Filing, Line, Part, Resolved
from dartlab.data.statements.identities import Term, confirm, parse_sum
from dartlab.data.statements.matching import Basis, Candidate, Candidates, element_of, find_candidates
from dartlab.data.statements.plausibility import check_column

Figures = dict[str, Figure]

# Tried first, since other sums are built on them.
_FIRST = ("redeemable_equity", "total_equity", "total_liabilities", "net_income_parent")
_SUMS = [(account, parse_sum(text)) for account in (*_FIRST, *ACCOUNTS) for text in ACCOUNTS[account].derive]
_SUMMED_ELEMENTS = {term.name for _, terms in _SUMS for term in terms if term.name not in ACCOUNTS}
_DISCONTINUED = {"discontinued_income", *(name for name in _SUMMED_ELEMENTS if "Discontinued" in name)}
# Unless the first two are seen to be equal, a filer with both has the third, whatever it called it.
_SPLITS = (
    ("net_income", "net_income_parent", "net_income_nci"),
    ("total_equity", "equity_parent", "equity_nci"),
)
_OPTIONAL = {term.name for _, terms in _SUMS for term in terms if term.optional}
_DECISIVE = _OPTIONAL.union(*_SPLITS)  # the names of which it matters whether the filer has them
_SUMS_IN: dict[Statement | None, list[tuple[str, tuple[Term, ...]]]] = {
    statement: [each for each in _SUMS if statement in (None, ACCOUNTS[each[0]].statement)]
    for statement in (*get_args(Statement), None)
}
_LOSS_UNSIGNED = "Filed without its minus sign; the statement's own sums show a loss."
_DEDUCTED = "Filed as a deduction, with a minus sign; the statement's own sums show a profit."


def resolve(filing: Filing, lines: Sequence[Line]) -> Resolved:
    candidates = find_candidates(filing, lines)
    if filing.market == "US":
        for found in candidates:
            _drop_partial_revenue(found)
    columns = [_choose(column, found) if found else {} for column, found in enumerate(candidates)]
    elements = {name: line for line in lines if (name := element_of(line.tag)) in _SUMMED_ELEMENTS}
    # A DART column is a whole statement. An SEC column may be a few figures from a note.
    anywhere = _reported(candidates, columns) | elements.keys() if filing.market == "US" else None
    discontinued = any("중단" in line.label and any(line.values.values()) for line in lines)
    figures: dict[str, list[Figure]] = {}
    for column, chosen in enumerate(columns):
        if chosen or any(column in line.values for line in elements.values()):
            reported = _reported([candidates[column]], [chosen]) if anywhere is None else anywhere
            if discontinued or "discontinued_income" in reported:
                reported = reported | _DISCONTINUED
            _derive(filing.statement, column, chosen, elements, reported)
            check_column(filing, chosen)
        for account, figure in chosen.items():
            figures.setdefault(account, []).append(figure)
    return Resolved(filing, figures)


def _choose(column: int, candidates: Candidates) -> Figures:
    confirmed = confirm(candidates)
    chosen = {}
    for account, found in candidates.items():
        if pick := confirmed.get(account):
            slipped = pick not in found and account != "income_tax"
            warning = (_LOSS_UNSIGNED if pick.value < 0 else _DEDUCTED) if slipped else ""
            chosen[account] = Figure(column, pick.value, pick.label, warning=warning)
        elif found and found[0].basis is not Basis.UNPROVEN:
            chosen[account] = _best_of(column, found)
    return chosen


def _best_of(column: int, found: Sequence[Candidate]) -> Figure:
    best = found[0]
    if len(found) == 1:
        return Figure(column, best.value, best.label)
    rank = best.basis, best.preference
    rivals = [each for each in found if (each.basis, each.preference) == rank and each.value]
    if len({each.value for each in rivals}) > 1:
        reason = f"The statement has {len(rivals)} different lines that could be it ({best.label})."
        return Figure(column, best.value, best.label, warning=reason, refused=True)
    best = rivals[0] if rivals else best
    return Figure(column, best.value, best.label)


def _drop_partial_revenue(candidates: Candidates) -> None:
    """US filers also put the revenue elements on parts: a bank's fees, or one line of a note."""
    found = candidates.get("revenue")
    if not found:
        return
    others = [
        each.value
        for account in ("revenue", "net_interest_income", "insurance_revenue")
        for each in candidates.get(account, ())
    ]
    lender = "net_interest_income" in candidates or "insurance_revenue" in candidates
    candidates["revenue"] = [
        each
        for each in found
        if each.element == "RevenuesNetOfInterestExpense"
        or each.value * (1 if lender and each.element.startswith("RevenueFromContract") else 2) >= max(others)
        or each.value == max(others)
    ]


def _reported(candidates: Sequence[Candidates], columns: Sequence[Figures]) -> set[str]:
    """The accounts that the filer has, even where their figure could not be told."""
    names = {
        name
        for found in candidates
        for name in _DECISIVE & found.keys()
        for each in found[name]
        if each.value
    }
    for total, parent, others in _SPLITS:
        equal = [
            each[total].value == each[parent].value for each in columns if total in each and parent in each
        ]
        if not all(equal) or (not equal and total in names and parent in names):
            names.add(others)
    return names


def _derive(
    statement: Statement | None, column: int, chosen: Figures, elements: dict[str, Line], reported: set[str]
) -> None:
    for account, terms in _SUMS_IN[statement]:
        if account in chosen or not (parts := _parts(column, terms, chosen, elements, reported)):
            continue
        value = sum((sign * part.value for sign, part in parts), Decimal(0))
        if len(parts) == 1:
            chosen[account] = Figure(column, value, parts[0][1].label)
            continue
        formula = " ".join(f"{'+' if sign > 0 else '-'} {{{place}}}" for place, (sign, _) in enumerate(parts))
        chosen[account] = Figure(
            column, value, ACCOUNTS[account].en, formula.removeprefix("+ "), tuple(part for _, part in parts)
        )


def _parts(
    column: int, terms: Sequence[Term], chosen: Figures, elements: dict[str, Line], reported: set[str]
) -> list[tuple[int, Part]]:
    parts = []
    for sign, name, optional in terms:
        figure, line = chosen.get(name), elements.get(name)
        if figure and not figure.refused:
            part = Part(name, figure.label, figure.value)
        elif line and column in line.values:
            part = Part(f"line:{line.label}", line.label, line.values[column])
        elif optional and name not in reported:
            continue
        else:
            return []
        if part.value or not optional:
            parts.append((sign, part))
    return parts
