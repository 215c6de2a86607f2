"""Lists of companies and of their filings, from KIND, OpenDART and the SEC."""

import datetime as dt
import re
from collections import defaultdict
from typing import IO

import msgspec

from dartlab.data.companies import Sighting, remember
from dartlab.data.filings import dart_filing, edgar_filing, save_filings
from dartlab.data.formats import cells
from dartlab.data.formats.errors import NothingToTake
from dartlab.data.formats.table import Table
from dartlab.data.freshness import mark_stored

_EXCHANGES = {
    "유가": "KOSPI",
    "Y": "KOSPI",
    "코스닥": "KOSDAQ",
    "K": "KOSDAQ",
    "코넥스": "KONEX",
    "N": "KONEX",
}
# Ownership notices are most of a company's filings, and say nothing about its business.
_OWNERSHIP_FORMS = frozenset({"3", "4", "5", "144"})


def _month(text: str) -> int:
    digits = re.match(r"\d{1,2}", text)
    return int(digits[0]) if digits and int(digits[0]) <= 12 else 0


def _register(sightings: list[Sighting], source: str) -> list[str]:
    if not sightings:
        raise NothingToTake("It lists no company.")
    remember(sightings)
    mark_stored("listing", [source])
    return [sighting.id for sighting in sightings]


def store_kind_listing(table: Table) -> list[str]:
    dated = table.where(lambda row: row.get("listed_on"))
    days = dict(zip(dated.read("code", cells.stock_code), map(str, dated.dates("listed_on")), strict=True))
    sightings = [
        Sighting(
            code,
            row["name"],
            official=True,
            listed=True,
            exchange=_EXCHANGES.get(row.get("market", ""), row.get("market", "")),
            industry=row.get("industry", ""),
            products=row.get("products", ""),
            year_end_month=_month(row.get("year_end", "")),
            listed_on=days.get(code, ""),
            website=row.get("website", ""),
        )
        for code, row in zip(table.read("code", cells.stock_code), table.rows, strict=True)
    ]
    return _register(sightings, "kind")


def store_corp_codes(stream: IO[bytes]) -> list[str]:
    """Only the filers that have, or once had, a stock code."""
    from lxml import etree

    sightings = []
    for _, entry in etree.iterparse(stream, tag="list", resolve_entities=False):
        if code := entry.findtext("stock_code", "").strip():
            sightings.append(
                Sighting(
                    cells.stock_code(code),
                    entry.findtext("corp_name", ""),
                    official=True,
                    corp_code=entry.findtext("corp_code", ""),
                    english_name=entry.findtext("corp_eng_name", "").strip(),
                )
            )
        entry.clear()
    return _register(sightings, "opendart")


class _DartCompany(msgspec.Struct):
    corp_code: str
    corp_name: str
    corp_name_eng: str = ""
    stock_name: str = ""
    stock_code: str = ""
    corp_cls: str = ""
    induty_code: str = ""
    acc_mt: str = ""
    hm_url: str = ""


def store_dart_company(content: bytes) -> str:
    filer = msgspec.json.decode(content, type=_DartCompany)
    if not filer.stock_code.strip():
        raise NothingToTake(f"{filer.corp_name} has no stock code.")
    sighting = Sighting(
        cells.stock_code(filer.stock_code),
        filer.stock_name or filer.corp_name,
        aliases=[filer.corp_name],
        official=True,
        listed=filer.corp_cls in _EXCHANGES,
        corp_code=filer.corp_code,
        exchange=_EXCHANGES.get(filer.corp_cls, ""),
        industry_code=filer.induty_code,
        year_end_month=_month(filer.acc_mt),
        website=filer.hm_url,
        english_name=filer.corp_name_eng,
    )
    remember([sighting])
    return sighting.name


class _ListedFiling(msgspec.Struct):
    corp_code: str
    corp_name: str
    stock_code: str
    report_nm: str
    rcept_no: str


class DartFilingPage(msgspec.Struct):
    entries: list[_ListedFiling] = msgspec.field(name="list")
    total_page: int = 1


def store_dart_filings(page: DartFilingPage, stock_code: str = "") -> int:
    entries = [(code, entry) for entry in page.entries if (code := stock_code or entry.stock_code.strip())]
    filings = [dart_filing(code, entry.rcept_no, entry.report_nm) for code, entry in entries]
    remember(Sighting(code, aliases=[entry.corp_name], corp_code=entry.corp_code) for code, entry in entries)
    save_filings(filings, listed=True)
    if not stock_code:  # a fetch is recorded by its caller, once it has every page
        mark_stored("filings", [code for code, _ in entries])
    return len(filings)


class _Ticker(msgspec.Struct):
    cik_str: int
    ticker: str
    title: str


class _TickerTable(msgspec.Struct):
    data: list[tuple[int, str, str | None, str | None]]  # CIK, name, ticker, exchange


def store_sec_tickers(content: bytes) -> list[str]:
    if b'"fields"' in content[:200]:
        rows = msgspec.json.decode(content, type=_TickerTable).data
    else:
        listed = msgspec.json.decode(content, type=dict[str, _Ticker]).values()
        rows = [(entry.cik_str, entry.title, entry.ticker, None) for entry in listed]
    by_cik = defaultdict(list)
    for row in rows:
        by_cik[f"{row[0]:010}"].append(row)
    sightings = [
        Sighting(
            cik,
            classes[0][1],
            tickers=[ticker for _, _, ticker, _ in classes if ticker],
            official=True,
            listed=True,
            exchange=classes[0][3] or "",
        )
        for cik, classes in by_cik.items()
    ]
    return _register(sightings, "sec")


class _FilingColumns(msgspec.Struct, rename="camel"):
    accession_number: list[str]
    form: list[str]
    filing_date: list[dt.date]
    report_date: list[str]
    primary_document: list[str]


class _Named(msgspec.Struct):
    name: str


class _Filings(msgspec.Struct):
    recent: _FilingColumns
    files: list[_Named] = []


class _Submissions(msgspec.Struct, rename="camel"):
    cik: int | str
    name: str
    filings: _Filings
    tickers: list[str] = []
    exchanges: list[str | None] = []
    former_names: list[_Named] = []
    sic: str | None = None
    sic_description: str | None = None
    fiscal_year_end: str | None = None
    website: str | None = None


def store_submissions(content: bytes) -> tuple[str, list[str]]:
    """Returns the CIK, and the names of the pages that hold older filings."""
    filer = msgspec.json.decode(content, type=_Submissions)
    cik = f"{int(filer.cik):010}"
    sighting = Sighting(
        cik,
        filer.name,
        aliases=[former.name for former in filer.former_names],
        tickers=filer.tickers,
        official=True,
        exchange=next(iter(filer.exchanges), None) or "",
        industry=filer.sic_description or "",
        industry_code=filer.sic or "",
        year_end_month=_month(filer.fiscal_year_end or ""),
        website=filer.website or "",
    )
    remember([sighting])
    _store_columns(cik, filer.filings.recent)
    return cik, [page.name for page in filer.filings.files]


def store_submissions_page(cik: str, content: bytes) -> None:
    _store_columns(cik, msgspec.json.decode(content, type=_FilingColumns))


def _store_columns(cik: str, columns: _FilingColumns) -> None:
    filings = [
        edgar_filing(cik, accession, form, str(filed), period_end, document)
        for accession, form, filed, period_end, document in zip(
            *msgspec.structs.astuple(columns), strict=True
        )
    ]
    save_filings([filing for filing in filings if filing.form not in _OWNERSHIP_FORMS], listed=True)
    mark_stored("filings", [cik])
