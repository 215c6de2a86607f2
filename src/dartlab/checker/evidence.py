"""What figures are judged against: the stored filings, or the refs of one conversation."""

import datetime as dt
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Literal, Protocol
from weakref import WeakKeyDictionary

from msgspec.structs import replace

from dartlab.checker.reading.lexicon import Metric, Phrases, vocabulary
from dartlab.checker.reading.when import Part, When
from dartlab.data.accounts import ACCOUNTS
from dartlab.data.model import Document, Entity, Fact, Period, Scope
from dartlab.evidence.refs import Ref

# A date alone gives a balance, but does not say how many months of a flow are meant.
_ENDING_MID_YEAR: dict[Part, Part] = {"some_quarter": "quarter", "year": "ttm", "": "some_quarter"}
_WEEK = dt.timedelta(days=7)  # a year of 52 or 53 weeks ends near the end of its month


class Book(Protocol):
    @property
    def empty(self) -> bool: ...
    def get(self, account: str, period: str, *, scope: Scope | None = None) -> Fact | None: ...
    def periods(self, freq: Literal["Y", "Q"]) -> list[Period]: ...


Levels = dict[tuple[Entity | None, str, When, Scope | None], list[Fact]]
# A book is replaced when its company's filings change, and what was worked out from it goes with it.
_LEVELS_OF: WeakKeyDictionary[Book, Levels] = WeakKeyDictionary()
_MOST_KEPT = 2000


def ends_on(when: When, period: Period) -> bool:
    """Whether the period ends on the date, or in the month, that the words give."""
    if when.month is None:
        return True
    if when.day:
        return (period.end.month, period.end.day) == (when.month, when.day) and when.end_year in (
            None,
            period.end.year,
        )
    ends = [period.end] if period.kind in {"day", "month"} else [period.end, period.end - _WEEK]
    return any(end.month == when.month and when.end_year in (None, end.year) for end in ends)


def covers(when: When, period: Period) -> bool:
    if period.kind in {"day", "month"}:
        year, month = when.year or when.end_year, period.end.month
        in_quarter = not when.quarter or (month + 2) // 3 == when.quarter
        at_close = not when.closing or when.month is not None or month == 3 * (when.quarter or 4)
        same_month = period.kind == "month" and when.month == month
        return (
            year in (None, period.end.year)
            and in_quarter
            and at_close
            and (same_month or ends_on(when, period))
        )
    if period.kind == "span" and when.year is None:
        return when.month is not None and ends_on(when, period)
    if when.year != period.year or (when.quarter or 4) != (period.quarter or 4):
        return False
    if period.kind == "span":
        return when.since is None or when.since.year == period.first_year
    if period.start is None:
        return True
    return _length(when.part or "year", when.quarter or 4) == _length(period.kind, period.quarter or 4)


def _length(part: str, quarter: int) -> int:
    return {"quarter": 1, "ytd": quarter, "second_half": 2, "some_quarter": 0}.get(part, 4)


class Evidence:
    """Nothing at all. The two kinds below each fill in their part."""

    in_conversation = False
    labels: Phrases | None = None

    def __init__(self, refs: Sequence[Ref] = ()) -> None:
        self.refs = {ref.id: ref for ref in refs}
        self._levels: Levels = {}

    def worked_out(self, company: Entity | None) -> Levels:
        """Where to keep the levels that rest on this company's statements alone; with None, any others."""
        return self._levels

    def find(self, company: Entity | None, account: str, when: When, scope: Scope | None) -> list[Fact]:
        raise NotImplementedError

    def periods(self, company: Entity | None) -> list[Period]:
        raise NotImplementedError

    def has(self, company: Entity) -> bool:
        raise NotImplementedError

    def documents(self, company: Entity) -> list[tuple[str | None, Document]]:
        raise NotImplementedError

    def ref_of(self, fact: Fact) -> str | None:
        return None

    def pin(self, company: Entity | None, when: When) -> When | None:
        """Name by the company's fiscal calendar a period given by its last day, or as the latest."""
        if when.month is None and when.year is not None:
            return when
        if when.month and not (when.day or when.closing or when.part or when.quarter):
            return when  # 12월 매출 is one month's
        periods = [period for period in self.periods(company) if period.kind not in {"day", "month", "span"}]
        if when.month is None:
            quarterly = when.part in {"some_quarter", "quarter", "ttm", "ytd"} or when.quarters_back
            periods = [p for p in periods if quarterly or p.kind == "year"]
            periods = [p for p in periods if when.quarter in (None, p.quarter or 4)]
            if not (when.latest and periods):
                return None
            last = max(periods, key=lambda period: period.end)
            part = when.part if when.part in {"ttm", "ytd"} else "quarter"
            found = When(last.year, part, last.quarter or 4) if quarterly else When(last.year)
            return found.earlier(when.years_back, when.quarters_back)
        if when.year is None and when.end_year is None:
            return None
        for period in periods:
            named = when.year in (None, period.year) and when.quarter in (None, period.quarter or 4)
            if named and ends_on(when, period):
                quarter = period.quarter or 4
                if when.part in {"", "year"} and quarter == 4:
                    return When(period.year, closing=True)
                return When(
                    period.year, _ENDING_MID_YEAR.get(when.part, when.part), quarter, closing=when.closing
                )
        return when if when.year is None or not when.quarter else None


class Filings(Evidence):
    def __init__(
        self,
        book_of: Callable[[Entity], Book],
        figures_of: Callable[[Entity, str], Iterable[Fact]],
        audit_of: Callable[[Entity], Iterable[Document]],
    ) -> None:
        """`figures_of` has what the statements do not: dividends, share counts and prices."""
        super().__init__()
        self._book_of, self._figures_of, self._audit_of = book_of, figures_of, audit_of
        self._levels_of: dict[Entity | None, Levels] = {None: self._levels}

    def worked_out(self, company: Entity | None) -> Levels:
        if company is not None and company not in self._levels_of:
            levels = _LEVELS_OF.get(book := self._book_of(company))
            if levels is None or len(levels) > _MOST_KEPT:
                levels = _LEVELS_OF[book] = {}
            self._levels_of[company] = levels
        return self._levels_of[company]

    def find(self, company: Entity | None, account: str, when: When, scope: Scope | None) -> list[Fact]:
        if company is None:
            return []
        if account not in ACCOUNTS:
            found = self._figures_of(company, account)
            exact = when.day is not None
            return [
                fact for fact in found if covers(when, fact.period) and (exact or fact.period.kind != "day")
            ]
        is_balance = ACCOUNTS[account].statement == "BS"
        if (
            when.year is None
            or when.month
            or (when.part in {"some_quarter", "second_half", "ytd", "ttm"} and not when.quarter)
        ):
            return []
        if when.part in {"some_quarter", "second_half"} and not is_balance:
            return []
        label = (
            When(when.year, "quarter", when.quarter).label
            if is_balance and when.quarter
            else replace(when, since=None).label
        )
        fact = self._book_of(company).get(account, label, scope=scope)
        return [fact] if fact else []

    def periods(self, company: Entity | None) -> list[Period]:
        book = self._book_of(company) if company else None
        return [*book.periods("Y"), *book.periods("Q")] if book else []

    def has(self, company: Entity) -> bool:
        return not self._book_of(company).empty

    def documents(self, company: Entity) -> list[tuple[str | None, Document]]:
        return [(None, document) for document in self._audit_of(company)]


def is_in_scope(fact: Fact, scope: Scope | None) -> bool:
    """A figure with no scope named is consolidated, unless the company has only separate statements."""
    if fact.scope == "separate" and scope is None:
        return any("no consolidated" in warning for warning in fact.warnings)
    return fact.scope in (None, scope or "consolidated")


class Conversation(Evidence):
    in_conversation = True

    def __init__(self, refs: Sequence[Ref]) -> None:
        super().__init__(refs)
        self.by_account: dict[str, list[Fact]] = defaultdict(list)
        self._by_subject: dict[tuple[str | None, str], list[Fact]] = defaultdict(list)
        self._periods: dict[str | None, dict[Period, None]] = defaultdict(dict)
        self._ids: dict[tuple[object, ...], list[str]] = defaultdict(list)
        self.labels = Phrases()
        named: dict[str, dict[str, Fact]] = defaultdict(dict)
        for ref in refs:
            if fact := ref.fact:
                company = _id(fact.company)
                self.by_account[fact.account].append(fact)
                self._by_subject[company, fact.account].append(fact)
                self._periods[company].update(
                    {} if fact.nature in {"assumed", "estimate"} else {fact.period: None}
                )
                self._ids[_identity(fact)].append(ref.id)
                self._ids[_identity(fact)[:-1]].append(ref.id)
                named[fact.label][fact.account] = fact
        for label, facts in named.items():
            self._learn(label, facts)
        for variant in {ref.fact.variant for ref in refs if ref.fact and ref.fact.variant}:
            self.labels.add(f"({variant})", "variant", variant.lower())
            for part in filter(_is_name, variant.split(", ")):
                known = vocabulary().get(part)
                if not known or known.kind not in {"metric", "variant", "consolidated", "separate"}:
                    self.labels.add(part, "variant", part.lower())

    def _learn(self, label: str, facts: dict[str, Fact]) -> None:
        assert self.labels is not None
        known = vocabulary().get(label)
        unit = next(iter(facts.values())).unit
        if known and isinstance(known.value, Metric):
            # A filed line may share a standard name. A value that the model named itself may not.
            lines = [account for account in facts if account.startswith("line:")]
            self.labels.add(label, "metric", replace(known.value, accounts=(*known.value.accounts, *lines)))
        elif _is_name(label) and not (known and any(account in ACCOUNTS for account in facts)):
            self.labels.add(label, "metric", Metric(tuple(facts), unit))

    def find(self, company: Entity | None, account: str, when: When, scope: Scope | None) -> list[Fact]:
        facts = self._by_subject.get((_id(company), account), ())
        return [fact for fact in facts if covers(when, fact.period) and is_in_scope(fact, scope)]

    def periods(self, company: Entity | None) -> list[Period]:
        return list(self._periods.get(_id(company), ()))

    def has(self, company: Entity) -> bool:
        return company.id in self._periods or bool(self.documents(company))

    def documents(self, company: Entity) -> list[tuple[str | None, Document]]:
        return self._documents.get(company.id, [])

    @cached_property
    def _documents(self) -> dict[str, list[tuple[str | None, Document]]]:
        found: dict[str, list[tuple[str | None, Document]]] = defaultdict(list)
        for ref in self.refs.values():
            if ref.document and ref.document.company:
                found[ref.document.company.id].append((ref.id, ref.document))
        return found

    def ref_of(self, fact: Fact) -> str | None:
        """Its own ref or, for a figure that we worked out, its first input's."""
        return next(iter(self.refs_of(fact)), None) or next(filter(None, map(self.ref_of, fact.inputs)), None)

    def refs_of(self, fact: Fact) -> list[str]:
        """Two tools may have recorded one figure, and an earlier vintage has the ref of the latest."""
        return self._ids.get(_identity(fact)) or self._ids.get(_identity(fact)[:-1], [])

    def was_shown_under(self, ref_id: str, headers: tuple[str, ...]) -> bool:
        """Whether a tool showed this value under this very title, column and row."""
        title, column, *row = map(_plain, headers)
        return any(
            title == shown[0] and column == shown[1] and row[0] == shown[2] and set(row) <= set(shown[2:])
            for shown in self._places.get(ref_id, ())
        )

    def cited(self, ref_ids: Iterable[str]) -> list[Fact]:
        """The facts behind citations, a table's or a calculation's included."""
        refs = [self.refs[ref_id] for ref_id in ref_ids if ref_id in self.refs]
        members = [self.refs[member] for ref in refs for member in ref.members if member in self.refs]
        return [ref.fact for ref in (*refs, *members) if ref.fact]

    def words_about(self, fact: Fact) -> str:
        """All that the model was told a fact is, in lower case."""
        source = fact.source
        about = [
            fact.label,
            fact.variant,
            fact.account,
            *((source.provider, source.title, source.id) if source else ()),
        ]
        shown = (
            words
            for ref_id in self.refs_of(fact)
            for place in self._places.get(ref_id, ())
            for words in place
        )
        return " ".join([*about, *shown]).lower()

    @cached_property
    def _places(self) -> dict[str, list[list[str]]]:
        found: dict[str, list[list[str]]] = defaultdict(list)
        for ref in self.refs.values():
            for row in ref.grid.rows if ref.grid else ():
                assert ref.grid is not None
                texts = [row.label, *(cell.text for cell in row.cells if not cell.ref)]
                for column, cell in zip(ref.grid.columns, row.cells, strict=False):
                    if cell.ref:
                        found[cell.ref].append([_plain(words) for words in (ref.title, column, *texts)])
        return found


def _plain(words: str) -> str:
    return " ".join(re.sub(r"\[t\d+\]|[*_`]", "", words).lower().split())


def _id(company: Entity | None) -> str | None:
    return company.id if company else None


def _is_name(text: str) -> bool:
    return sum(map(str.isalpha, text)) > 1 and len(text) < 200


def _identity(fact: Fact) -> tuple[object, ...]:
    return _id(fact.company), fact.account, fact.period, fact.scope, fact.variant, fact.value
