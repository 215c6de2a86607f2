"""One company's accounts and measures for one period, read on one basis."""

import datetime as dt
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from dartlab.base.errors import NotFoundError
from dartlab.data.accounts import ACCOUNTS, Statement
from dartlab.data.model import Fact, Period, Scope
from dartlab.data.statements.basis import MAINSTAYS
from dartlab.data.statements.book import FactBook
from dartlab.data.statements.periods import Freq, Span, VintageChoice
from dartlab.engines.formula import Gap
from dartlab.engines.measures import MEASURES, NotReported, compute, difference, growth

TITLES: Mapping[Statement, str] = {
    "IS": "Income statement",
    "BS": "Balance sheet",
    "CF": "Cash flow statement",
}


class NotStored(Gap):
    def __init__(self, title: str) -> None:
        super().__init__("not stored, so the figures that need it are missing")
        self.title = title


@dataclass(frozen=True)
class Basis:
    book: FactBook
    scope: Scope | None = None
    vintage: VintageChoice = "latest"
    as_of: dt.date | None = None
    until: dt.date | None = None  # periods that end later are left out
    _read: dict[str, "Figures"] = field(default_factory=dict, init=False, repr=False)

    def at(self, label: str) -> "Figures":
        if label not in self._read:
            self._read[label] = Figures(self, label)
        return self._read[label]

    def periods(self, freq: Freq, statement: Statement | None = "IS") -> list[Period]:
        every = self.book.periods(freq, self.scope, self.as_of, statement=statement)
        return [period for period in every if not self.until or period.end <= self.until]

    def years(self, most: int = 5, statement: Statement = "IS") -> list["Figures"]:
        return [self.at(period.label) for period in self.periods("Y", statement)[-most:]]

    def since(self, years: Sequence["Figures"], statement: Statement) -> list["Figures"]:
        """The statement's latest quarter, if it follows these years; as twelve months where it can be."""
        interim = self.periods("YTD", statement)
        if not interim or not interim[-1].quarter or (years and interim[-1].year <= years[-1].year):
            return []
        trailing = self.at(f"{interim[-1].year}Q{interim[-1].quarter}TTM")
        whole = trailing.has("IS") and trailing.has(statement)
        year, quarter = interim[-1].year, interim[-1].quarter
        return [trailing if whole else self.at(Span(year, quarter, quarter).label)]

    def latest(self) -> "Figures":
        """The last twelve months that are filed: the fiscal year, unless quarters have followed it."""
        years = self.periods("Y")
        trailing = [period for period in self.periods("TTM") if not years or period.end > years[-1].end]
        for period in reversed(trailing):
            figures = self.at(period.label)
            if figures.get("net_income") and (figures.get("total_assets") or not years):
                return figures
        if not years:
            raise Gap("no twelve months of statements are stored")
        return self.at(years[-1].label)


@dataclass(frozen=True)
class Figures:
    basis: Basis
    label: str
    given: Mapping[str, Fact] = field(default_factory=dict)  # from outside the statements, such as a price
    _found: dict[str, Fact | None] = field(default_factory=dict, init=False, repr=False)

    @property
    def year(self) -> int:
        return int(self.label[:4])

    @property
    def year_before(self) -> "Figures":
        return self.basis.at(f"{self.year - 1}{self.label[4:]}")

    @property
    def previous(self) -> "Figures":
        """The quarter before, or for anything longer, the year before."""
        if len(self.label) != len("2024Q1"):
            return self.year_before
        year, index = divmod(self.year * 4 + int(self.label[5]) - 2, 4)
        return self.basis.at(f"{year}Q{index + 1}")

    def including(self, *facts: Fact | None) -> "Figures":
        return replace(self, given={**self.given, **{fact.account: fact for fact in facts if fact}})

    def _lookup(self, name: str) -> Fact | None:
        if name not in ACCOUNTS or name in self.given:
            return self.given.get(name)
        if name not in self._found:
            basis = self.basis
            self._found[name] = basis.book.get(
                name, self.label, scope=basis.scope, vintage=basis.vintage, as_of=basis.as_of
            )
        return self._found[name]

    def need(self, name: str) -> Fact:
        """An account or a measure, or a Gap that says why not."""
        if fact := self._lookup(name):
            return fact
        try:
            if name not in MEASURES:
                raise NotReported(name)
            return compute(
                name, self._lookup, self.year_before._lookup, financial=self.basis.book.is_financial
            )
        except NotReported as absent:
            # "Not reported" would blame the company for what is only missing from the store.
            account = ACCOUNTS.get(absent.account)
            if account and not self.has(account.statement):
                raise NotStored(TITLES[account.statement]) from None
            raise

    def has(self, statement: Statement) -> bool:
        return any(map(self._lookup, MAINSTAYS[statement]))

    @property
    def is_twelve_months(self) -> bool:
        return self.label.isdigit() or self.label.endswith("TTM")

    def get(self, name: str) -> Fact | None:
        try:
            return self.read(name)
        except NotFoundError:
            return None

    def pair(self, name: str, earlier: "Figures") -> tuple[Fact, Fact]:
        """The earlier figure and this one, from one filing where there is one that gives both."""
        self.need(name)
        if not earlier.get(name):
            raise Gap("the earlier period is not available")
        if name in ACCOUNTS:
            basis = self.basis
            return basis.book.pair(
                name, earlier.label, self.label, scope=basis.scope, vintage=basis.vintage, as_of=basis.as_of
            )
        paired = [self.pair(leaf, earlier) for leaf in _accounts_in(self.need(name)) if earlier.get(leaf)]
        before = earlier.including(*(first for first, _ in paired))
        return before.need(name), self.including(*(second for _, second in paired)).need(name)

    def read(self, name: str) -> Fact:
        """As `need`, or the year-on-year change when the name ends in `:yoy`."""
        return self.yoy(name.removesuffix(":yoy")) if name.endswith(":yoy") else self.need(name)

    def yoy(self, name: str) -> Fact:
        """Growth for an amount; for a ratio, the difference."""
        before, now = self.pair(name, self.year_before)
        if now.unit in ("amount", "per_share", "shares"):
            return growth(before, now)
        return difference(before, now, "yoy")


def _accounts_in(fact: Fact) -> set[str]:
    if fact.account in ACCOUNTS:
        return {fact.account}
    return {account for source in fact.inputs for account in _accounts_in(source)}
