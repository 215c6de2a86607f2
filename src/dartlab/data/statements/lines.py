"""Every filed line, under its own label."""

import difflib
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from dartlab.base.errors import NotFoundError
from dartlab.data.accounts import ACCOUNTS, Statement, name_key
from dartlab.data.model import Unit
from dartlab.data.statements.filing import DartColumn, Figure, Line, SecColumn
from dartlab.data.statements.labels import normalise_label, plain_label
from dartlab.data.statements.matching import accounts_with_tag, element_of
from dartlab.data.statements.sheet import Sheet

# SEC facts do not say which statement they are from.
_CASH_FLOW_ELEMENT = re.compile(
    r"Payments|Proceeds|Repayments|IncreaseDecrease|NetCash|CashFlows|AdjustmentsFor|AdjustmentsToReconcile"
    r"|EffectOfExchangeRate|.*ClassifiedAs\w+Activities|.*Noncash"
)
_MOST_SUGGESTIONS = 8


@dataclass(eq=False)
class FiledLine:
    """One line, followed through the filings that have it."""

    statement: Statement
    name: str  # the label, with the element or a number after it where the label repeats
    label: str
    element: str
    unit: Unit
    figures: list[tuple[Sheet, Figure]] = field(default_factory=list)

    @property
    def account(self) -> str:
        return f"line:{self.name}"

    @property
    def is_cash_balance(self) -> bool:
        """Opening and closing cash stand in the cash flow statement, but are not flows."""
        return self.statement == "CF" and bool(
            re.search("기초|기말|^분?기?[초말]", "".join(self.label.split()))
        )


class LineIndex:
    def __init__(self, filed: Iterable[tuple[Sheet, Sequence[Line]]]) -> None:
        """Lines keep the order and the wording of the newest filing that has them."""
        found: dict[tuple[Statement, str], FiledLine] = {}
        sheets = sorted(filed, key=lambda each: each[0].order, reverse=True)
        for sheet, lines in sheets:
            for key, name, line in _named(sheet, lines):
                statement = sheet.filing.statement or _statement_of(sheet, line)
                label = plain_label(line.label)
                if (statement, key) not in found:
                    found[statement, key] = FiledLine(statement, name, label, element_of(line.tag), line.unit)
                found[statement, key].figures.extend(
                    (sheet, Figure(column, value, label, warning=_scale_doubt(line, value)))
                    for column, value in line.values.items()
                )
        self.lines = list(found.values())
        _drop_quarterly_profit(self.lines, [sheet for sheet, _ in sheets])
        self._by_name: dict[str, list[FiledLine]] = defaultdict(list)
        for each in self.lines:
            names = (each.name, each.label, each.element, f"{each.statement}:{each.name}")
            for key in {_key(name) for name in names if name}:
                self._by_name[key].append(each)

    def matching(self, name: str) -> list[FiledLine]:
        return self._by_name.get(_key(name.removeprefix("line:")), [])

    def unknown(self, name: str, company: str) -> NotFoundError:
        """A near match is offered, never taken."""
        known = {name_key(each.label): each.label for each in self.lines}
        known |= {name_key(n): account.id for account in ACCOUNTS.values() for n in (account.id, account.ko)}
        wanted = name_key(name.removeprefix("line:"))[:100]
        close = difflib.get_close_matches(wanted, known, _MOST_SUGGESTIONS)
        close += [key for key in known if wanted and wanted in key]
        similar = list(dict.fromkeys(known[key] for key in close))[:_MOST_SUGGESTIONS]
        hint = f" Candidates: {'; '.join(similar)}." if similar else ""
        return NotFoundError(f"{company} has no account or filed line called {name!r}.{hint}")


def _scale_doubt(line: Line, value: Decimal) -> str:
    multiplied = line.unit == "per_share" and value and not value % 10**6
    return "As filed, but it seems to have been multiplied by the table's unit." if multiplied else ""


def _key(name: str) -> str:
    return name_key(normalise_label(name))


def _named(sheet: Sheet, lines: Sequence[Line]) -> Iterable[tuple[str, str, Line]]:
    """Each line with the key that follows it across filings, and its name."""
    if sheet.filing.market == "US":
        yield from ((f"{line.tag}/{line.unit}", line.label, line) for line in lines)
        return
    by_label: dict[str, list[Line]] = defaultdict(list)
    for line in lines:
        same = by_label[_key(line.label)]
        if all(line.values != other.values for other in same):
            same.append(line)
    for key, same in by_label.items():
        for place, line in enumerate(same, 1):
            label = plain_label(line.label)
            if len(same) == 1:
                yield key, label, line
                continue
            # Without an element of its own, nothing says that it is the same line in another filing.
            unique = line.tag and sum(other.tag == line.tag for other in same) == 1
            mark = element_of(line.tag) if unique else f"{place} in {sheet.order[0]:%Y-%m}"
            yield f"{key}/{mark}", f"{label} [{mark}]", line


def _statement_of(sheet: Sheet, line: Line) -> Statement:
    column = sheet.filing.columns[next(iter(line.values))]
    if isinstance(column, SecColumn) and column.start is None:
        return "BS"
    for account in accounts_with_tag(line.tag):
        return ACCOUNTS[account].statement
    return "CF" if _CASH_FLOW_ELEMENT.match(element_of(line.tag)) else "IS"


def _drop_quarterly_profit(lines: Sequence[FiledLine], sheets: Sequence[Sheet]) -> None:
    """DART can fill the profit line of a year-to-date cash flow statement with three months' profit."""
    quarterly = {
        (sheet.report, figure.value)
        for sheet in sheets
        for figure in sheet.figures.get("net_income", ())
        if isinstance(column := sheet.filing.columns[figure.column], DartColumn) and column.shape == "quarter"
    }
    for line in lines:
        if line.statement == "CF" and _key(line.label) == "당기순이익":
            line.figures = [each for each in line.figures if (each[0].report, each[1].value) not in quarterly]
