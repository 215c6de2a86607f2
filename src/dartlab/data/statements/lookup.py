"""Turning a name into a standard account or a filed line, and finding its readings for a period."""

from collections.abc import Sequence
from typing import NamedTuple

from dartlab.base.errors import NotFoundError
from dartlab.data.accounts import ACCOUNTS, Account, Statement, find_account, name_key
from dartlab.data.statements.basis import Basis
from dartlab.data.statements.history import History
from dartlab.data.statements.periods import Span
from dartlab.data.statements.vintages import Reading


class Found(NamedTuple):
    readings: Sequence[Reading]
    basis: Basis
    statement: Statement
    history: History | None  # None if nothing has that name
    asked: Span
    warning: str = ""


def as_filed(span: Span, statement: Statement) -> Span:
    return span.lasting(0) if statement == "BS" else span


def look_up(basis: Basis, name: str, span: Span) -> Found:
    if account := ACCOUNTS.get(name):
        return _found(basis, account.statement, basis.history(name), span)
    if account := find_account(name):
        return _account_or_line(basis, account, name, span)
    lines = basis.lines.matching(name)
    found = [_found(basis, line.statement, basis.line_history(line), span) for line in lines]
    present = {
        f"{line.statement}:{line.name}": each
        for line, each in zip(lines, found, strict=True)
        if each.readings
    }
    if len(present) > 1:
        raise NotFoundError(
            f"{basis.company.name} filed several lines called {name!r}. Candidates: {'; '.join(present)}."
        )
    return next(iter([*present.values(), *found]), Found((), basis, "IS", None, span))


def _found(basis: Basis, statement: Statement, history: History, span: Span) -> Found:
    return Found(history.readings(as_filed(span, statement)), basis, statement, history, span)


def _account_or_line(basis: Basis, account: Account, name: str, span: Span) -> Found:
    """A synonym that the company also filed as a line of its own, with another figure, means that line."""
    history = basis.history(account.id)
    standard = _found(basis, account.statement, history, span)
    settled = history.refusals if not standard.readings else name == account.ko
    if settled or name.isascii():
        return standard
    same_name = [
        found
        for line in basis.lines.matching(name)
        if line.statement == account.statement and name_key(line.name) == name_key(name)
        if (found := _found(basis, line.statement, basis.line_history(line), span)).readings
    ]
    sizes = {0, *(abs(reading.value) for reading in standard.readings)}  # a heading may be filed as zero
    if len(same_name) == 1 and all(abs(reading.value) not in sizes for reading in same_name[0].readings):
        return same_name[0]
    return standard
