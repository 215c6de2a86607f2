"""Finding the standard accounts among a filing's lines: by id, then by label, checked by identities."""

from collections.abc import Sequence
from decimal import Decimal

from dartlab.data.accounts import ACCOUNTS
from dartlab.data.statements.filing import Figure, Filing, Line, Part, Resolved
from dartlab.data.statements.identities import Term, confirm, parse_sum
from dartlab.data.statements.matching import Basis, Candidate, Candidates, element_of, find_candidates
from dartlab.data.statements.plausibility import check_column

Figures = dict[str, Figure]

# Totals first, since other sums are built on them.
_FIRST = ("total_equity", "total_liabilities")
_SUMS = [
    (account, parse_sum(text))
    for account in dict.fromkeys((*_FIRST, *ACCOUNTS))
    for text in ACCOUNTS[account].derive
]
_SUMMED_ELEMENTS = {term.name for _, terms in _SUMS for term in terms if term.name not in ACCOUNTS}
# Where the first two differ, the filer has the third, whatever it called it.
_SPLITS = (
    ("net_income", "net_income_parent", "net_income_nci"),
    ("total_equity", "equity_parent", "equity_nci"),
)


def resolve(filing: Filing, lines: Sequence[Line]) -> Resolved:
    candidates = find_candidates(filing, lines)
    columns = [_choose(column, found) for column, found in enumerate(candidates)]
    elements = {element_of(line.tag): line for line in lines if element_of(line.tag) in _SUMMED_ELEMENTS}
    # A DART column is a whole statement. An SEC column may be a few figures from a note.
    anywhere = _reported(candidates, columns) | elements.keys() if filing.market == "US" else None
    figures: dict[str, list[Figure]] = {}
    for column, chosen in enumerate(columns):
        if chosen or any(column in line.values for line in elements.values()):
            reported = _reported([candidates[column]], [chosen]) if anywhere is None else anywhere
            _derive(column, chosen, elements, reported)
            check_column(filing, chosen)
        for account, figure in chosen.items():
            figures.setdefault(account, []).append(figure)
    return Resolved(filing, figures)


def _choose(column: int, candidates: Candidates) -> Figures:
    _drop_partial_revenue(candidates)
    confirmed = confirm(candidates)
    chosen = {}
    for account, found in candidates.items():
        if pick := confirmed.get(account):
            slipped = pick not in found and account != "income_tax"
            warning = "Filed without its minus sign; the statement's own sums show a loss." if slipped else ""
            chosen[account] = Figure(column, pick.value, pick.label, warning=warning)
        elif found and found[0].basis is not Basis.UNPROVEN:
            chosen[account] = _best_of(column, found)
    return chosen


def _best_of(column: int, found: Sequence[Candidate]) -> Figure:
    best = found[0]
    rivals = [each for each in found if each[:2] == best[:2] and each.value]
    if len({each.value for each in rivals}) > 1:
        reason = f"The statement has {len(rivals)} different lines that could be it ({best.label})."
        return Figure(column, best.value, best.label, warning=reason, refused=True)
    best = rivals[0] if rivals else best
    return Figure(column, best.value, best.label)


def _drop_partial_revenue(candidates: Candidates) -> None:
    """US filers also put the revenue elements on parts: a bank's fees, or one line of a note."""
    found = candidates.get("revenue")
    if not found or any(each.basis is not Basis.ID for each in found):
        return
    others = [
        each.value
        for account in ("revenue", "net_interest_income", "insurance_revenue")
        for each in candidates.get(account, ())
        if each.basis is Basis.ID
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
    names = {name for column in candidates for name, found in column.items() if any(c.value for c in found)}
    for total, parent, others in _SPLITS:
        if any(
            total in each and parent in each and each[total].value != each[parent].value for each in columns
        ):
            names.add(others)
    return names


def _derive(column: int, chosen: Figures, elements: dict[str, Line], reported: set[str]) -> None:
    for account, terms in _SUMS:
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
            if figure.value or not optional:
                parts.append((sign, Part(name, figure.label, figure.value)))
        elif line and column in line.values:
            parts.append((sign, Part(f"line:{line.label}", line.label, line.values[column])))
        elif not optional or name in reported:
            return []
    return parts
