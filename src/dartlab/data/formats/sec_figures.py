"""Dividends and share counts from the SEC's companyfacts."""

import datetime as dt
from collections.abc import Iterator
from decimal import Decimal

import msgspec

from dartlab.data.filings import PERIODIC_FORMS
from dartlab.data.freshness import mark_stored
from dartlab.data.reports.figures import Figure, save_figures

# Where a filing has several tags for one account and period, the first listed is taken.
_TAGS = {
    "CommonStockDividendsPerShareDeclared": "dividend_per_share",
    "CommonStockDividendsPerShareCashPaid": "dividend_per_share",
    "DividendsRecognisedAsDistributionsToOwnersPerShare": "dividend_per_share",
    "DividendsPaidOrdinarySharesPerShare": "dividend_per_share",
    "DividendsCommonStockCash": "total_dividends",
    "DividendsCommonStock": "total_dividends",
    "DividendsCash": "total_dividends",
    "Dividends": "total_dividends",
    "DividendsRecognisedAsDistributionsToOwnersOfParent": "total_dividends",
    "EntityCommonStockSharesOutstanding": "shares_outstanding",
    "CommonStockSharesOutstanding": "shares_outstanding",
    "NumberOfSharesOutstanding": "shares_outstanding",
    "CommonStockSharesIssued": "shares_issued",
    "NumberOfSharesIssued": "shares_issued",
    "TreasuryStockCommonShares": "treasury_shares",
    "TreasuryStockShares": "treasury_shares",
}


class _Row(msgspec.Struct):
    end: dt.date
    val: Decimal
    accn: str
    form: str
    filed: dt.date
    start: dt.date | None = None


class _Tag(msgspec.Struct):
    units: dict[str, list[_Row]]
    label: str | None = None


class _Facts(msgspec.Struct):
    cik: int | str
    facts: dict[str, dict[str, msgspec.Raw]]


def store_sec_figures(content: bytes) -> None:
    reply = msgspec.json.decode(content, type=_Facts)
    cik = f"{int(reply.cik):010}"
    tags = {tag: raw for taxonomy in reply.facts.values() for tag, raw in taxonomy.items() if tag in _TAGS}
    figures: dict[tuple[object, ...], Figure] = {}
    for tag in _TAGS:
        for figure in _figures(cik, tag, msgspec.json.decode(tags[tag], type=_Tag)) if tag in tags else ():
            figures.setdefault(figure[:6], figure)
    save_figures(figures.values())
    mark_stored("dividends", [cik])
    mark_stored("shares", [cik])


def _figures(cik: str, name: str, tag: _Tag) -> Iterator[Figure]:
    account = _TAGS[name]
    # A convenience translation into dollars covers fewer periods than the filer's own currency.
    unit, rows = max(tag.units.items(), key=lambda entry: len(entry[1]), default=("", []))
    is_count = "dividend" not in account
    for row in rows:
        if row.form.removesuffix("/A") in PERIODIC_FORMS and is_count == (row.start is None) and row.val >= 0:
            yield Figure(
                cik, account, "", str(row.end), str(row.start or ""), row.accn, str(row.filed), row.form,
                tag.label or name, f"{row.val:f}", "" if is_count else unit.partition("/")[0],
            )  # fmt: skip
