"""What the store keeps of a filing: its rows as filed, and the standard figures found among them."""

import datetime as dt
from decimal import Decimal
from typing import Literal

import msgspec

from dartlab.data.accounts import Statement
from dartlab.data.model import Market, Scope, Source, Unit
from dartlab.data.results import month_end

Origin = Literal["dart_api", "dart_bulk", "companyfacts", "data_set", "frames"]
Shape = Literal["to_date", "quarter", "balance", "year_end"]


class Packed(msgspec.Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """Stored by position: add fields at the end."""


class DartColumn(Packed, frozen=True, tag="dart"):
    """DART does not date its columns, so they are kept relative to the report."""

    shape: Shape
    terms_back: int


class SecColumn(Packed, frozen=True, tag="sec"):
    start: dt.date | None
    end: dt.date


class Line(Packed, frozen=True):
    tag: str  # the element's name with its prefix; empty where the filer made one up
    label: str
    values: dict[int, Decimal]  # by column; a blank cell has no entry
    unit: Unit = "amount"


class Filing(Packed, frozen=True):
    """One statement of a DART report, or all the figures of an SEC filing."""

    company: str
    origin: Origin
    source: Source
    currency: str
    columns: tuple[DartColumn | SecColumn, ...]
    scope: Scope = "consolidated"
    statement: Statement | None = None
    year: int | None = None  # as the filing states it, which is only a hint of the fiscal year
    quarter: int | None = None  # 4 for an annual report
    end: dt.date | None = None
    year_end_month: int | None = None
    financial: bool = False  # DART lists it in a bank, insurance or securities file

    @property
    def market(self) -> Market:
        return "KR" if self.origin in ("dart_api", "dart_bulk") else "US"

    @property
    def rough_end(self) -> dt.date:
        """About when its own period ends, without the company's calendar to tell."""
        filed = self.source.date or dt.date.max
        if self.market == "KR":
            return self.end or min(filed, month_end(self.year or 1, 3 * (self.quarter or 4)))
        ends = (column.end for column in self.columns if isinstance(column, SecColumn))
        return max((end for end in ends if end <= filed), default=dt.date.min)

    @property
    def key(self) -> str:
        report = f"/{self.year}/{self.quarter}/{self.end}/{self.scope}/{self.statement}"
        return f"{self.origin}/{self.source.id}{report if self.market == 'KR' else ''}"


class Filed(msgspec.Struct, frozen=True):
    filing: Filing
    lines: list[Line]


class Part(Packed, frozen=True):
    account: str
    label: str
    value: Decimal


class Figure(Packed, frozen=True):
    column: int
    value: Decimal
    label: str
    formula: str = ""  # over `parts`, when no line gives the figure
    parts: tuple[Part, ...] = ()
    warning: str = ""
    refused: bool = False  # then `warning` is the reason


class Resolved(Packed, frozen=True):
    filing: Filing
    figures: dict[str, list[Figure]]  # by standard account


class Filer(msgspec.Struct, frozen=True):
    """A company as a statement file describes it."""

    market: Market
    id: str
    name: str = ""
    corp_code: str = ""
    industry: str = ""
    year_end_month: int | None = None
    seen_on: dt.date | None = None


def unlisted_key(corp_code: str) -> str:
    """Where a reply is kept that names no stock code, until the directory connects the two."""
    return f"dart:{corp_code}"
