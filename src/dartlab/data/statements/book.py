"""One company's statements, in memory: ask for an account and a period, get a fact or the reason why not."""

import copy
import datetime as dt
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple, TypeVar, get_args

from dartlab.base.errors import NotFoundError, UsageError
from dartlab.data.accounts import ACCOUNTS, Statement, find_account
from dartlab.data.model import DataAsOf, Entity, Fact, Period, Scope
from dartlab.data.statements.basis import MAINSTAYS, Basis
from dartlab.data.statements.filing import Filing, Line
from dartlab.data.statements.lookup import Found, as_filed, look_up
from dartlab.data.statements.periods import Freq, Span, VintageChoice, span_of
from dartlab.data.statements.reasons import why_missing
from dartlab.data.statements.selection import comparable, finish
from dartlab.data.statements.sheet import Sheet
from dartlab.data.statements.vintages import pick

When = str | int | Period
_SCOPES: tuple[Scope, ...] = get_args(Scope)
_FALLBACK = "Separate statements: no consolidated ones are known for this period."
_MOST_REMEMBERED = 16
Key = TypeVar("Key")
Value = TypeVar("Value")


class PanelRow(NamedTuple):
    account: str
    label: str
    facts: tuple[Fact | None, ...]  # one for each period


class FactBook:
    """Scope None means consolidated, or separate with a warning where the company filed no other."""

    def __init__(
        self,
        company: Entity,
        sheets: Sequence[Sheet],
        lines_of: Callable[[Filing], Sequence[Line]],
        retrieved_at: dt.datetime,
    ) -> None:
        self.company = company
        self._sheets = sorted(sheets, key=lambda sheet: (sheet.order, sheet.filing.key))
        self._lines_of = lines_of
        self._retrieved_at = retrieved_at
        self._bases: dict[Scope, Basis] = {
            scope: Basis(
                company, scope, [sheet for sheet in self._sheets if sheet.filing.scope == scope], lines_of
            )
            for scope in _SCOPES
        }
        self._cut_offs: dict[dt.date, FactBook] = {}
        self._panels: dict[object, tuple[PanelRow, ...]] = {}
        self._facts: dict[tuple[str, Span, Scope | None, VintageChoice], Fact | None] = {}
        self._periods: dict[tuple[Freq, Scope | None, Statement | None], list[Period]] = {}

    @property
    def empty(self) -> bool:
        return not self._sheets

    @cached_property
    def is_financial(self) -> bool:
        """Banks, insurers and brokers do not split their balance sheets into current and non-current."""
        recent = self._sheets[-12:]
        has = {account for sheet in recent for account in sheet.figures}
        if any(sheet.filing.financial for sheet in recent):
            return True
        lends = self.company.market == "KR" or bool(has & {"net_interest_income", "insurance_revenue"})
        return lends and "total_assets" in has and "current_assets" not in has

    @cached_property
    def data_as_of(self) -> DataAsOf | None:
        ends = [end for basis in self._bases.values() for each in MAINSTAYS for end in basis.ends(each)]
        return DataAsOf(Span(*max(ends), 0).label, self._retrieved_at) if ends else None

    def dated(self, data_as_of: DataAsOf | None) -> "FactBook":
        """The same figures, with what the caller knows of how fresh they are."""
        book = copy.copy(self)
        book.data_as_of = data_as_of
        return book

    def known_on(self, day: dt.date | None) -> "FactBook":
        """The book without what was filed after `day`, so that nothing looks ahead."""
        if day is None:
            return self
        if (book := self._cut_offs.get(day)) is None:
            known = [s for s in self._sheets if s.filing.source.date and s.filing.source.date <= day]
            book = _remember(
                self._cut_offs, day, FactBook(self.company, known, self._lines_of, self._retrieved_at)
            )
        return book

    def get(
        self,
        account: str,
        period: When,
        *,
        scope: Scope | None = None,
        vintage: VintageChoice = "latest",
        as_of: dt.date | None = None,
    ) -> Fact | None:
        book, key = self.known_on(as_of), (account, span_of(period), scope, vintage)
        if key not in book._facts:
            _check_choices(scope, vintage)
            try:
                found = book._find(account, key[1], scope)
            except NotFoundError:
                return None
            book._facts[key] = finish(found, pick(found.readings, vintage)) if found.readings else None
        return book._facts[key]

    def value(
        self,
        account: str,
        period: When,
        *,
        scope: Scope | None = None,
        vintage: VintageChoice = "latest",
        as_of: dt.date | None = None,
    ) -> Fact:
        """`account` is a standard account by any of its names, or a filed label."""
        if fact := self.get(account, period, scope=scope, vintage=vintage, as_of=as_of):
            return fact
        raise self.known_on(as_of)._missing(account, span_of(period), scope, as_of)

    def pair(
        self,
        account: str,
        earlier: When,
        later: When,
        *,
        scope: Scope | None = None,
        vintage: VintageChoice = "latest",
        as_of: dt.date | None = None,
    ) -> tuple[Fact, Fact]:
        """Two periods on one scope, currency and share basis, and from one filing if any has both."""
        for period in (earlier, later):
            self.value(account, period, scope=scope, vintage=vintage, as_of=as_of)
        before, after = (self.known_on(as_of)._find(account, span_of(p), scope) for p in (earlier, later))
        readings = (
            comparable(after.basis, before.readings, after.readings, vintage)
            if before.basis is after.basis
            else f"the first is {before.basis.scope} and the second {after.basis.scope}. "
            "Ask for the separate figures of both"
        )
        if isinstance(readings, str):
            subject = f"{self.company.name}: {before.asked.label} and {after.asked.label}"
            raise NotFoundError(f"{subject} cannot be compared: {readings}.")
        return finish(before, readings[0]), finish(after, readings[1])

    def year_on_year(self, period: When) -> Iterator[tuple[Fact, Fact | None]]:
        """Each standard account, and its figure a year earlier where `pair` has one for it.

        For reading many companies quickly: the facts come without their vintages and warnings.
        """
        span = span_of(period)
        for statement in MAINSTAYS:
            basis = next((each for each in self._bases.values() if span[:2] in each.ends(statement)), None)
            if basis is None:
                continue
            later, earlier = as_filed(span, statement), as_filed(span.year_before, statement)
            for account in basis.accounts(statement):
                history = basis.history(account)
                if after := history.readings(later):
                    fact, before = pick(after, "latest").fact, history.readings(earlier)
                    both = comparable(basis, before, after, "latest") if before else ""
                    yield fact, None if isinstance(both, str) or both[1].value != fact.value else both[0].fact

    def periods(
        self,
        freq: Freq,
        scope: Scope | None = None,
        as_of: dt.date | None = None,
        statement: Statement | None = None,
    ) -> list[Period]:
        """The periods that have figures in the statement, or in any, oldest first."""
        if freq not in get_args(Freq):
            raise UsageError(f"The frequency is one of {', '.join(get_args(Freq))}, not {freq!r}.")
        book = self.known_on(as_of)
        if (freq, scope, statement) not in book._periods:
            book._periods[freq, scope, statement] = book._list_periods(freq, scope, statement)
        return list(book._periods[freq, scope, statement])

    def rows(
        self,
        statement: Statement,
        periods: Sequence[When],
        *,
        scope: Scope | None = None,
        vintage: VintageChoice = "latest",
        as_of: dt.date | None = None,
        filed: bool = False,
    ) -> tuple[PanelRow, ...]:
        """The standard accounts that have a figure in these periods or, with `filed`, every line that has."""
        book, key = self.known_on(as_of), (statement, tuple(map(span_of, periods)), scope, vintage, filed)
        if (rows := book._panels.get(key)) is None:
            rows = _remember(book._panels, key, book._make_rows(*key))
        return rows

    def _make_rows(
        self,
        statement: Statement,
        spans: Sequence[Span],
        scope: Scope | None,
        vintage: VintageChoice,
        filed: bool,
    ) -> tuple[PanelRow, ...]:
        if filed:
            lines = [
                line for each in ([scope] if scope else _SCOPES) for line in self._bases[each].lines.lines
            ]
            names = {f"{statement}:{line.name}": line.name for line in lines if line.statement == statement}
        else:
            korean = self.company.market == "KR"
            names = {a.id: a.ko if korean else a.en for a in ACCOUNTS.values() if a.statement == statement}
        rows, labels = [], [span.label for span in spans]
        for name, label in names.items():
            facts = tuple(self.get(name, period, scope=scope, vintage=vintage) for period in labels)
            if shown := next((fact for fact in facts if fact), None):
                rows.append(PanelRow(shown.account, label, facts))
        return tuple(rows)

    def _list_periods(self, freq: Freq, scope: Scope | None, statement: Statement | None) -> list[Period]:
        found: dict[Span, Period] = {}
        for each in [statement] if statement else MAINSTAYS:
            for year, quarter in {end for basis in self._bases.values() for end in basis.ends(each)}:
                span = Span(year, quarter, {"Q": 1, "YTD": quarter}.get(freq, 4))
                # A balance alone does not make twelve trailing months.
                if (
                    span in found
                    or (freq == "Y" and quarter < 4)
                    or (freq == "TTM" and each == "BS" != statement)
                ):
                    continue
                for account in MAINSTAYS[each]:
                    if readings := self._find(account, span, scope).readings:
                        found[span] = span.dated(readings[0].fact.period.start, readings[0].fact.period.end)
                        break
        return [found[span] for span in sorted(found)]

    def _find(self, name: str, span: Span, scope: Scope | None) -> Found:
        """Raises NotFoundError for a name that could be several filed lines."""
        found = look_up(self._bases[scope or "consolidated"], name, span)
        if scope or found.readings or (found.history and span[:2] in found.basis.ends(found.statement)):
            return found
        separate = look_up(self._bases["separate"], name, span)
        if span[:2] in found.basis.ends(separate.statement) or span[:2] not in separate.basis.ends(
            separate.statement
        ):
            return found
        return separate._replace(warning=_FALLBACK)

    def _missing(self, name: str, span: Span, scope: Scope | None, as_of: dt.date | None) -> NotFoundError:
        company, account = self.company.name, find_account(name)
        if self.empty:
            when = f" that were filed by {as_of}" if as_of else ""
            return NotFoundError(f"No financial statements of {company}{when} are stored.")
        if not account and not any(basis.lines.matching(name) for basis in self._bases.values()):
            return self._bases[self._sheets[-1].filing.scope].lines.unknown(name, company)
        found = self._find(name, span, scope)
        other = next(basis for basis in self._bases.values() if basis is not found.basis)
        subject = f"{account.id if account else name} for {span.label}{f' as of {as_of}' if as_of else ''}"
        return NotFoundError(f"{company} has no {subject}. {why_missing(name, found, other)}")


def _remember(cache: dict[Key, Value], key: Key, value: Value) -> Value:
    if len(cache) >= _MOST_REMEMBERED:
        cache.clear()
    cache[key] = value
    return value


def _check_choices(scope: str | None, vintage: str) -> None:
    if scope is not None and scope not in _SCOPES:
        raise UsageError(f"The scope is consolidated or separate, not {scope!r}.")
    if vintage not in get_args(VintageChoice):
        raise UsageError(f"The vintage is latest or first, not {vintage!r}.")
