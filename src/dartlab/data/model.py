"""The vocabulary of every layer above: a number or a passage, with all that is needed to check it."""

import datetime as dt
from decimal import Decimal
from operator import attrgetter
from typing import Literal

import msgspec

Market = Literal["KR", "US"]
Scope = Literal["consolidated", "separate"]
Unit = Literal["amount", "per_share", "shares", "percent", "points", "times", "days", "number"]
PeriodKind = Literal["year", "quarter", "ytd", "ttm", "span", "month", "day"]
# filed: printed in a filing. observed: a price or a series. derived: arithmetic on those.
# assumed: an input that someone chose. estimate: anything computed from an assumption.
Nature = Literal["filed", "observed", "derived", "assumed", "estimate"]
DocumentKind = Literal["filing", "section", "audit_opinion", "key_audit_matter", "news", "note"]


class Record(msgspec.Struct, frozen=True, rename="camel", omit_defaults=True):
    """Immutable, hashable, and camelCase in JSON."""


class Entity(Record, frozen=True, cache_hash=True):
    id: str  # the stock code in Korea, the ten-digit CIK in the US
    name: str
    code: str  # what people type: the stock code or the ticker
    market: Market


class Period(Record, frozen=True):
    kind: PeriodKind
    year: int  # fiscal for statements, calendar for months and days
    end: dt.date
    start: dt.date | None = None  # None for a balance or a price
    quarter: int | None = None
    first_year: int | None = None  # where a span starts: a CAGR from 2021 to 2024 has 2021

    @property
    def label(self) -> str:
        match self.kind:
            case "year":
                return str(self.year)
            case "quarter":
                return f"{self.year}Q{self.quarter}"
            case "ytd" | "ttm":
                return f"{self.year}Q{self.quarter}{self.kind.upper()}"
            case "span":
                return f"{self.first_year}-{self.year}"
            case "month":
                return f"{self.end:%Y-%m}"
            case "day":
                return self.end.isoformat()


class Source(Record, frozen=True):
    provider: str  # DART, EDGAR, FRED, ...
    id: str  # a receipt or accession number, a bulk file's name, a series id
    title: str = ""  # 사업보고서, 10-K, ...
    date: dt.date | None = None  # when it was filed or published
    url: str = ""


class Vintage(Record, frozen=True):
    """A figure as one filing gave it."""

    value: Decimal
    source: Source


_value_of = attrgetter("value")


class Fact(Record, frozen=True, cache_hash=True):
    company: Entity | None  # None for the economy and for groups of companies
    account: str  # a standard account, a measure, a series id, or "line:<filed label>"
    label: str  # as filed, or the measure's name
    value: Decimal  # whole currency units; 14.2 for 14.2%
    period: Period
    unit: Unit = "amount"
    currency: str | None = None
    scope: Scope | None = None
    nature: Nature = "filed"
    source: Source | None = None
    formula: str = ""  # over `inputs`, by position: "{0} / {1} * 100"
    inputs: tuple["Fact", ...] = ()
    vintages: tuple[Vintage, ...] = ()  # every filing that gave this figure, oldest first
    warnings: tuple[str, ...] = ()
    # Tells apart facts that are otherwise about the same thing: "bear", "WACC 9%", "industry median".
    variant: str = ""

    @property
    def restated(self) -> bool:
        return len(self.vintages) > 1 and len(set(map(_value_of, self.vintages))) > 1


class Document(Record, frozen=True):
    company: Entity | None
    kind: DocumentKind
    title: str
    text: str  # for an audit opinion: unqualified, qualified, adverse or disclaimer
    source: Source
    period: Period | None = None
    scope: Scope | None = None


class DataAsOf(Record, frozen=True):
    latest_period: str
    retrieved_at: dt.datetime
    stale: bool = False  # a refresh was due and could not be made
    note: str = ""  # why not
