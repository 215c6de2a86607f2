"""Finds the period and the scope on which several companies can be compared."""

from contextlib import suppress
from functools import partial

from dartlab.base.errors import DartLabError
from dartlab.data.model import Scope
from dartlab.data.statements.book import FactBook
from dartlab.engines import groups
from dartlab.engines.figures import Basis
from dartlab.engines.formula import Gap
from dartlab.engines.screen import leaves
from dartlab.engines.sheet import Sheet
from dartlab.library.arguments import read_period
from dartlab.library.market_inputs import whole_market_cap
from dartlab.library.statements import reported_apart


def set_side_by_side(
    sheet: Sheet, books: list[FactBook], names: list[str], period: str | int | None, scope: Scope | None
) -> None:
    shared = set.intersection(
        *({each.label for each in book.periods("Y", scope, statement="IS")} for book in books)
    )
    if not (period or shared):
        raise Gap("the companies have no fiscal year in common; give a period")
    label = read_period(period).label if period else max(shared)

    def all_have(candidate: Scope) -> bool:
        return all(book.get("net_income", label, scope=candidate) for book in books)

    if scope is None and not all_have("consolidated") and all_have("separate"):
        scope = "separate"
        sheet.notes.append("Separate statements for all, since not all have consolidated ones.")
    columns, needed = {}, frozenset().union(*map(leaves, names))
    for book in books:
        basis, company = Basis(book, scope), book.company
        figures = basis.at(label)
        if "market_cap" in needed:
            cap = sheet.attempt(
                f"Market capitalisation of {company.name}", partial(whole_market_cap, company)
            )
            figures = figures.including(cap)
            sheet.notes += [f"The price of {company.name} is of {cap.period.label}."] if cap else []
        for name in needed:
            with suppress(DartLabError):
                figures = figures.including(*reported_apart(basis, name, label))
        columns[f"{company.name} ({company.code})"] = figures
    sheet.data_as_of = min(
        (book.data_as_of for book in books if book.data_as_of),
        key=lambda each: (not each.stale, each.latest_period),
    )
    groups.side_by_side(sheet, columns, names)
