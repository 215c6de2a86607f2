"""A company's filings in one scope, as they stood on one day."""

import datetime as dt
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

from msgspec.structs import replace

from dartlab.data.accounts import ACCOUNTS, Statement
from dartlab.data.model import Entity, Fact, Scope, Unit
from dartlab.data.statements.breaks import (
    ShareBreak,
    below_their_part,
    find_share_breaks,
    moved_later,
    scale_doubts,
)
from dartlab.data.statements.filing import Figure, Filing, Line
from dartlab.data.statements.history import History
from dartlab.data.statements.lines import FiledLine, LineIndex
from dartlab.data.statements.periods import Span
from dartlab.data.statements.sheet import Sheet, Slot
from dartlab.data.statements.vintages import Reading, tidy, warned

# A statement is there for a period when one of these is.
MAINSTAYS: dict[Statement, tuple[str, ...]] = {
    "IS": ("net_income", "revenue", "operating_income"),
    "CF": ("operating_cash_flow",),
    "BS": ("total_assets",),
}
# These are added up, so a line that a filer moves from one to another must not stay under both.
_BORROWINGS = ("short_term_debt", "current_long_term_debt", "current_bonds", "long_term_debt", "bonds")
_ONLY_A_PART = "The line with its id is less than amortization alone, so it is only a part."


class Basis:
    def __init__(
        self,
        company: Entity,
        scope: Scope,
        sheets: Sequence[Sheet],
        lines_of: Callable[[Filing], Sequence[Line]],
    ) -> None:
        self.scope = scope
        self.company = company
        self.sheets = sheets
        self._lines_of = lines_of
        self._histories: dict[str | FiledLine, History] = {}
        self._ends: dict[Statement, set[tuple[int, int]]] = {}

    def history(self, account: str) -> History:
        if account not in self._histories:
            figures = ((sheet, figure) for sheet in self.sheets for figure in sheet.figures.get(account, ()))
            standard = ACCOUNTS[account]
            history = self._history_of(account, standard.statement, standard.unit, figures)
            if reasons := self._contradicted(account, history):
                history = history.refusing(reasons)
            history.only_grows = standard.sign == "outflow" or account in ("revenue", "cost_of_sales")
            self._histories[account] = history
        return self._histories[account]

    def _contradicted(self, account: str, history: History) -> dict[Span, str]:
        if account == "depreciation_amortization":
            return dict.fromkeys(below_their_part(history, self.history("amortization")), _ONLY_A_PART)
        return {
            span: f"A later filing presents that amount as {other}."
            for other in (_BORROWINGS if account in _BORROWINGS else ())
            if other != account
            for span in moved_later(history, other, self.sheets)
        }

    @cached_property
    def lines(self) -> LineIndex:
        return LineIndex((sheet, self._lines_of(sheet.filing)) for sheet in self.sheets)

    def line_history(self, line: FiledLine) -> History:
        if line not in self._histories:
            history = self._history_of(line.account, line.statement, line.unit, line.figures)
            history.additive &= not line.is_cash_balance
            history.signs_vary = line.statement == "CF" and self.company.market == "KR"
            self._histories[line] = history
        return self._histories[line]

    def _history_of(
        self, account: str, statement: Statement, unit: Unit, figures: Iterable[tuple[Sheet, Figure]]
    ) -> History:
        found: dict[Span, list[Reading]] = defaultdict(list)
        refusals: dict[Span, str] = {}
        for sheet, figure in figures:
            slot = sheet.slots[figure.column]
            if slot is None or (slot.span.length == 0) != (statement == "BS"):
                continue
            if figure.refused:
                refusals[slot.span] = figure.warning
            elif not (same := found[slot.span]) or same[-1].sheet is not sheet:
                same.append(Reading(self._fact(account, unit, sheet, slot, figure), sheet))
        if statement == "BS" and self.company.market == "US":
            found = {span: self._without_strays(span, readings) for span, readings in found.items()}
        doubts = scale_doubts(found.values()) if unit == "amount" else {}
        filed = {}
        for span, readings in found.items():
            if doubts:
                readings = self._believable(span, readings, doubts, refusals)
            if readings:
                filed[span] = tidy(readings)
        return History(filed, {span: why for span, why in refusals.items() if span not in filed})

    def _fact(self, account: str, unit: Unit, sheet: Sheet, slot: Slot, figure: Figure) -> Fact:
        filing = sheet.filing
        currency = filing.currency if unit in ("amount", "per_share") else None
        company, period, scope, source = self.company, slot.period, filing.scope, filing.source
        fact = Fact(
            company, account, figure.label, figure.value, period, unit, currency, scope, "filed", source
        )
        if figure.parts:
            inputs = tuple(
                replace(fact, account=part.account, label=part.label, value=part.value)
                for part in figure.parts
            )
            label = ACCOUNTS[account].ko if company.market == "KR" else figure.label
            fact = replace(fact, label=label, nature="derived", formula=figure.formula, inputs=inputs)
        return warned(fact, figure.warning, slot.warning) if figure.warning or slot.warning else fact

    @staticmethod
    def _believable(
        span: Span, readings: list[Reading], doubts: dict[Sheet, bool], refusals: dict[Span, str]
    ) -> list[Reading]:
        kept = []
        for reading in readings:
            if reading.sheet not in doubts:
                kept.append(reading)
            elif doubts[reading.sheet]:
                refusals[span] = (
                    "The report is in the wrong unit: it is 1,000 times or more out from the others."
                )
            else:
                doubt = "Two reports differ by a factor of 1,000 or more here, so one is in the wrong unit."
                kept.append(reading._replace(fact=warned(reading.fact, doubt)))
        return kept

    def _without_strays(self, span: Span, readings: list[Reading]) -> list[Reading]:
        """A balance quoted in a note never overrides one from a balance sheet."""
        whole = [each for each in readings if (each.sheet.report, span) in self._whole_balance_sheets]
        return whole or readings

    @cached_property
    def _whole_balance_sheets(self) -> set[tuple[str, Span]]:
        return {
            (sheet.report, slot.span)
            for sheet in self.sheets
            for figure in sheet.figures.get("liabilities_and_equity", ())
            if (slot := sheet.slots[figure.column])
        }

    def accounts(self, statement: Statement) -> list[str]:
        """The standard accounts of the statement that any filing has."""
        return [account for account in self._reported if ACCOUNTS[account].statement == statement]

    @cached_property
    def _reported(self) -> list[str]:
        reported = {account for sheet in self.sheets for account in sheet.figures}
        return [account for account in ACCOUNTS if account in reported]

    def ends(self, statement: Statement) -> set[tuple[int, int]]:
        """The fiscal years and quarters with which some filed period of the statement ends."""
        if statement not in self._ends:
            self._ends[statement] = {
                slot.span[:2]
                for sheet in self.sheets
                for account in MAINSTAYS[statement]
                for figure in sheet.figures.get(account, ())
                if (slot := sheet.slots[figure.column])
            }
        return self._ends[statement]

    @cached_property
    def share_breaks(self) -> list[ShareBreak]:
        return find_share_breaks(self.history("eps_basic"), self.history("net_income_parent"))

    def breaks_between(self, one: Sheet, other: Sheet | None = None) -> list[ShareBreak]:
        """The changes in the number of shares after one filing, up to another or to the last."""
        early, late = sorted((one.order, other.order if other else (dt.date.max, dt.date.max)))
        return [each for each in self.share_breaks if early < each.sheet.order <= late]
