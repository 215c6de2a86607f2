"""Gathering loose XBRL facts into the filing that they came from."""

import datetime as dt
import re
from collections import Counter
from dataclasses import dataclass, field
from decimal import Decimal
from functools import lru_cache

from dartlab.data.model import Source, Unit
from dartlab.data.statements.filing import Filed, Filing, Line, Origin, SecColumn

TAXONOMIES = ("us-gaap", "ifrs-full")
# Proxy statements and prospectuses repeat figures rounded or pro forma, and are left out.
_FORMS = re.compile(r"(?:10-[KQ]T?|20-F|40-F|8-K|6-K)(?:/A)?")
_ANNUAL_FORMS = ("10-K", "20-F", "40-F")
_ACCESSION = re.compile(r"\d{10}-\d\d-\d{6}", re.ASCII)
_MONEY = re.compile(r"([A-Z]{3})(/shares|-per-shares)?")

Dates = tuple[dt.date | None, dt.date]


def is_statement_form(form: str) -> bool:
    return bool(_FORMS.fullmatch(form))


@lru_cache(maxsize=256)
def _unit_and_currency(written: str) -> tuple[Unit, str]:
    if money := _MONEY.fullmatch(written):
        return "per_share" if money[2] else "amount", money[1]
    return "shares" if written == "shares" else "number", ""


@dataclass
class SecFiling:
    cik: str
    origin: Origin
    accession: str
    form: str
    filed: dt.date | None = None
    year: int | None = None
    # By tag, label and unit as written.
    facts: dict[tuple[str, str, str], dict[Dates, Decimal]] = field(default_factory=dict)

    def add(self, tag: str, label: str, unit: str, dates: Dates, value: Decimal) -> None:
        self.facts.setdefault((tag, label, unit), {})[dates] = value

    def absorb(self, stored: Filed) -> None:
        """Take in the facts of this filing that are already stored."""
        for line in stored.lines:
            currency = stored.filing.currency
            unit = {"amount": currency, "per_share": f"{currency}/shares"}.get(line.unit, line.unit)
            values = self.facts.setdefault((line.tag, line.label, unit), {})
            for place, value in line.values.items():
                if isinstance(column := stored.filing.columns[place], SecColumn):
                    values.setdefault((column.start, column.end), value)

    def finish(self) -> Filed | None:
        """Keeps the currency that the filing reports in, and drops translations made for convenience."""
        uses: Counter[str] = Counter()
        for (_, _, unit), values in self.facts.items():
            if currency := _unit_and_currency(unit)[1]:
                uses[currency] += len(values)
        if not self.facts or not _ACCESSION.fullmatch(self.accession):
            return None
        currency = max(
            sorted(uses, key=lambda each: (each == "USD", each)), key=uses.__getitem__, default="USD"
        )
        kept = {
            key: values
            for key, values in self.facts.items()
            if _unit_and_currency(key[2])[1] in (currency, "")
        }
        periods = sorted(
            {dates for values in kept.values() for dates in values}, key=lambda d: (d[1], d[0] or d[1])
        )
        places = {dates: place for place, dates in enumerate(periods)}
        lines = [
            Line(
                tag,
                label,
                dict(sorted((places[d], v) for d, v in values.items())),
                _unit_and_currency(unit)[0],
            )
            for (tag, label, unit), values in sorted(kept.items())
        ]
        folder = f"https://www.sec.gov/Archives/edgar/data/{int(self.cik)}/{self.accession.replace('-', '')}"
        source = Source(
            "EDGAR", self.accession, self.form, self.filed, f"{folder}/{self.accession}-index.htm"
        )
        columns = tuple(SecColumn(*dates) for dates in periods)
        quarter = 4 if self.form.startswith(_ANNUAL_FORMS) else None
        return Filed(
            Filing(self.cik, self.origin, source, currency, columns, year=self.year, quarter=quarter), lines
        )
