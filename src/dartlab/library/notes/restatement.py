"""Whether the filings now stored still say what a note's key figures said."""

from decimal import Decimal

from dartlab.base.errors import DartLabError
from dartlab.checker.reading.quantities import read_quantity
from dartlab.data import companies
from dartlab.data.model import Entity, Fact, Scope
from dartlab.data.notation import write_fact, write_value
from dartlab.library.notes.note import KeyFigure, Note, company_of


def restatements(note: Note) -> list[str]:
    """One sentence for each figure that has been filed anew. Stored data only."""
    found = []
    for figure in note.key_figures:
        for filed in figure.filed:
            now = _stored(companies.entity(filed.company_id), filed.account, filed.period, filed.scope)
            if now and now.value != filed.value and any(old.value == filed.value for old in now.vintages):
                found.append(_changed(now, write_value(filed.value, now.unit, now.currency)))
            elif now and now.value != filed.value:
                was = write_value(filed.value, now.unit, now.currency)
                found.append(
                    f"{now.label} {now.period.label} was noted as {was} and is now {write_fact(now)}."
                )
        if not figure.filed and figure.period and (company := company_of(note)):
            now = _stored(company, figure.label, figure.period, None)
            if now and _is_an_earlier_vintage(figure, now):
                found.append(_changed(now, figure.text))
    return list(dict.fromkeys(found))


def _stored(company: Entity, account: str, period: str, scope: Scope | None) -> Fact | None:
    from dartlab.data.statements.load import load_book

    try:
        return load_book(company).get(account, period, scope=scope)
    except DartLabError:  # a typed label or period that names nothing
        return None


def _is_an_earlier_vintage(figure: KeyFigure, now: Fact) -> bool:
    read = read_quantity(figure.text, 0)
    if not read:
        return False
    written = read[0]

    def fits(value: Decimal) -> bool:
        return abs(abs(value) - written.size) * 2 <= written.step

    return not fits(now.value) and any(fits(old.value) for old in now.vintages)


def _changed(now: Fact, was: str) -> str:
    filing = f" ({now.source.id})" if now.source else ""
    return f"{now.label} {now.period.label} was restated from {was} to {write_fact(now)}{filing}."
