"""Builds a Report, turning whatever cannot be computed into a named gap."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from functools import partial
from typing import TypeVar

from dartlab.base.errors import DartLabError, UsageError
from dartlab.data.accounts import ACCOUNTS
from dartlab.data.model import DataAsOf, Document, Entity, Fact, Period
from dartlab.engines.figures import Figures, NotStored
from dartlab.engines.formula import tally
from dartlab.engines.measures import MEASURES, NoRate, name_of
from dartlab.engines.report import Assumption, Cell, Report, Row, Table

_T = TypeVar("_T")


def row_label(account: str, company: Entity | None = None) -> str:
    """The English name, with the Korean one beside it for a Korean company."""
    known = ACCOUNTS.get(account) or MEASURES.get(account)
    if known and company and company.market == "KR" and known.ko != known.en:
        return f"{known.en} ({known.ko})"
    return name_of(account)


def facts_in(tables: Iterable[Table]) -> list[Fact]:
    return [cell for table in tables for row in table.rows for cell in row.cells if isinstance(cell, Fact)]


class Sheet:
    def __init__(self, company: Entity | None = None, data_as_of: DataAsOf | None = None) -> None:
        self.company = company
        self.data_as_of = data_as_of
        self.tables: list[Table] = []
        self.documents: list[Document] = []
        self.assumptions: dict[str, Assumption] = {}
        self.notes: list[str] = []
        self._missing: dict[str, dict[str, list[str]]] = {}  # reason -> subject -> periods

    def label(self, account: str) -> str:
        return row_label(account, self.company)

    def gap(self, subject: str, reason: object, period: str = "") -> None:
        if isinstance(reason, NotStored):
            subject = reason.title
        periods = self._missing.setdefault(str(reason).rstrip("."), {}).setdefault(subject, [])
        if period and period not in periods:
            periods.append(period)
            periods.sort()

    def attempt(self, subject: str, work: Callable[[], _T], period: str = "") -> _T | None:
        try:
            return work()
        except UsageError:
            raise
        except DartLabError as reason:
            self.gap(subject, reason, period)
            return None

    def cell(self, subject: str, work: Callable[[], Fact], period: str = "") -> Cell:
        """A rate that has no meaning is said in words, since nothing is missing."""
        try:
            return work()
        except NoRate as words:
            return str(words)
        except UsageError:
            raise
        except DartLabError as reason:
            self.gap(subject, reason, period)
            return None

    def figure(self, figures: Figures, name: str) -> Cell:
        return self.cell(name_of(name), partial(figures.read, name), figures.label)

    def table(
        self, title: str, columns: Iterable[str], rows: Iterable[Row], *notes: str, heading: str = ""
    ) -> None:
        """Rows with nothing in them are left out: their gaps name them."""
        if kept := tuple(row for row in rows if any(row.cells)):
            self.tables.append(Table(title, tuple(columns), kept, heading, notes))

    def by_period(self, title: str, periods: Sequence[Figures], names: Iterable[str], *notes: str) -> None:
        rows = [Row(self.label(name), tuple(self.figure(one, name) for one in periods)) for name in names]
        self.table(title, (one.label for one in periods), rows, *notes)

    def listing(self, title: str, facts: Iterable[Fact | None], *notes: str) -> None:
        """Figures that stand alone, each with the period or the day that it is for."""
        rows = [Row(self._full_label(fact), (fact, fact.period.label)) for fact in facts if fact]
        self.table(title, ("Value", "For"), rows, *notes)

    def counts(
        self, title: str, counts: Mapping[str, int], period: Period, account: str = "company_count"
    ) -> None:
        """Counts that a reader would quote, as facts that can be cited."""
        facts = (
            tally(name, Decimal(n), period, self.company, variant=name, account=account)
            for name, n in counts.items()
        )
        self.table(title, ("Count",), (Row(fact.label, (fact,)) for fact in facts))

    def _full_label(self, fact: Fact) -> str:
        standard = fact.account in ACCOUNTS or fact.label == name_of(fact.account)
        name = self.label(fact.account) if standard else fact.label
        return f"{name}, {fact.variant}" if fact.variant else name

    def report(self, title: str) -> Report:
        return Report(
            title,
            tuple(self.tables),
            self.company,
            tuple(self.documents),
            tuple(self.assumptions.values()),
            tuple(self.gaps()),
            tuple(dict.fromkeys(self.notes)),
            self.data_as_of,
        )

    def gaps(self) -> Iterator[str]:
        for reason, subjects in self._missing.items():
            alike: dict[tuple[str, ...], list[str]] = {}
            for subject, periods in subjects.items():
                alike.setdefault(tuple(periods), []).append(subject)
            named = [
                "; ".join(names) + (f" ({', '.join(periods)})" if periods else "")
                for periods, names in alike.items()
            ]
            yield f"{'; '.join(named)}: {reason}."
