"""OpenDART's tables of dividends and share counts, and what they share with its table of audit opinions."""

import datetime as dt
import re
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from dartlab.data import companies
from dartlab.data.companies import Sighting
from dartlab.data.filings import DART_REPORTS, Filing, dart_filing, save_filings
from dartlab.data.formats import cells
from dartlab.data.formats.errors import UnknownFiler, UnknownYearEnd
from dartlab.data.formats.table import Row, Table
from dartlab.data.freshness import Topic, mark_stored
from dartlab.data.reports.figures import Figure, save_figures
from dartlab.data.results import month_end

REPORT_CODES = {1: "11013", 2: "11012", 3: "11014", 4: "11011"}  # by quarter
_QUARTERS = {code: quarter for quarter, code in REPORT_CODES.items()}
_NUMBER = re.compile(r"\d[\d,]*(?:\.\d+)?", re.ASCII)
_COMMON = re.compile(r"(?:의결권이?있는)?보[통퉁동][주부투]식?|의결권이?있는주식수?|일반주|")
_COUNTS = {
    "distb_stock_co": ("shares_outstanding", "유통주식수"),
    "istc_totqy": ("shares_issued", "발행주식의 총수"),
    "tesstk_co": ("treasury_shares", "자기주식수"),
}
_PLAUSIBLE_SHARES = (10**4, 2 * 10**10)


class Report(NamedTuple):
    """One filing's rows of one table."""

    filing: Filing
    end: dt.date
    quarter: int
    rows: list[Row]

    def year_end(self, years_back: int) -> dt.date:
        """Of an earlier fiscal year: 1 is the last that ended before this report's began."""
        return month_end(self.end.year, self.end.month - 3 * self.quarter - 12 * (years_back - 1))


def receipt_number(text: str) -> str:
    if not re.fullmatch(r"\d{14}", text, re.ASCII):
        raise ValueError(
            f"'{text[:40]}' is not a 14-digit receipt number. Format the column as text before saving"
        )
    return text


def filers(table: Table, stock_code: str) -> list[str]:
    """Each row's stock code: its own, the one given for the whole table, or the one its DART number has."""
    corp_codes = [row.get("corp_code", "") and row["corp_code"].zfill(8) for row in table.rows]
    codes = table.read("code", lambda text: cells.stock_code(text) if text else stock_code)
    known = {}
    for corp_code in {corp_code for corp_code, code in zip(corp_codes, codes, strict=True) if not code}:
        if (company := companies.by_corp_code(corp_code)) is None:
            raise UnknownFiler(corp_code or "(blank)")
        known[corp_code] = company.id
    codes = [code or known[corp_code] for corp_code, code in zip(corp_codes, codes, strict=True)]
    names = (row.get("name", "") for row in table.rows)
    seen = dict(
        zip(zip(codes, names, corp_codes, strict=True), table.read("rcept_no", receipt_number), strict=True)
    )
    companies.remember(
        Sighting(code, name, seen_on=dt.date.fromisoformat(receipt[:8]), corp_code=corp_code)
        for (code, name, corp_code), receipt in seen.items()
    )
    return codes


def reports(table: Table, stock_code: str) -> list[Report]:
    table = table.where(lambda row: row["rcept_no"] and row.get("stlm_dt", "") not in cells.BLANKS)
    found: dict[tuple[str, str], Report] = {}
    for row, code, end in zip(table.rows, filers(table, stock_code), table.dates("stlm_dt"), strict=True):
        if (key := (code, row["rcept_no"])) not in found:
            quarter = _quarter(row, code, end)
            filing = dart_filing(*key, f"{DART_REPORTS[quarter]} ({end:%Y.%m})")
            found[key] = Report(filing, end, quarter, [])
        found[key].rows.append(row)
    save_filings([report.filing for report in found.values()], listed=False)
    return list(found.values())


def _quarter(row: Row, code: str, end: dt.date) -> int:
    if quarter := _QUARTERS.get(row.get("reprt_code", "")):
        return quarter
    if companies.profile(companies.entity(code)).year_end_month:
        return fiscal_quarter(code, end)
    if named := re.fullmatch(r"([1-4])분기", row.get("quarter", "")):
        return int(named[1])
    raise UnknownYearEnd(code)


def fiscal_quarter(code: str, end: dt.date) -> int:
    year_end = companies.profile(companies.entity(code)).year_end_month or 12
    return (end.month - year_end - 1) % 12 // 3 + 1


def _number(text: str) -> Decimal | None:
    """Cells also hold dashes, notes and "#######". None of them is a figure, and a dash is not a zero."""
    return Decimal(text.replace(",", "")) if _NUMBER.fullmatch(text) else None


def _share_class(label: str) -> str:
    bare = re.sub(r"[\s*-]|\(\**\)|\(주\d*\)", "", label)
    return "" if _COMMON.fullmatch(bare) else bare


def _figure(report: Report, account: str, variant: str, label: str, value: Decimal) -> Figure:
    filing = report.filing
    return Figure(
        filing.company, account, variant, str(report.end), "", filing.id, filing.filed, filing.title, label,
        f"{value:f}", quarter=report.quarter,
    )  # fmt: skip


def _unambiguous(figures: Iterator[Figure]) -> list[Figure]:
    """Two rows for one class that disagree are usually two classes under one name, in no fixed order."""
    versions: defaultdict[tuple[object, ...], dict[str, Figure]] = defaultdict(dict)
    for figure in figures:
        versions[figure[:6]][figure.value] = figure
    return [figure for filed in versions.values() if len(filed) == 1 for figure in filed.values()]


def store_dividends(table: Table, stock_code: str = "") -> list[str]:
    found = reports(table, stock_code)
    save_figures([figure for report in found for figure in _checked(_unambiguous(_dividends(report)))])
    return mark_filers("dividends", found)


def _dividends(report: Report) -> Iterator[Figure]:
    for row in report.rows:
        label = row["se"].replace(" ", "")
        if label == "주당현금배당금(원)":
            account, variant, scale = "dividend_per_share", _share_class(row.get("stock_knd", "")), 1
        elif label == "현금배당금총액(백만원)":
            account, variant, scale = "total_dividends", "", 10**6
        else:
            continue
        # An interim report's other columns are whole years for some filers and year to date for others.
        for years_back, column in enumerate(
            ("thstrm", "frmtrm", "lwfr") if report.quarter == 4 else ("thstrm",)
        ):
            if (value := _number(row.get(column, ""))) is not None:
                yield _figure(report, account, variant, row["se"].partition("(")[0], value * scale)._replace(
                    start=str(report.year_end(years_back + 1) + dt.timedelta(days=1)),
                    end=str(report.year_end(years_back) if years_back else report.end),
                    currency="KRW",
                    comparative=years_back > 0,
                )


def _checked(figures: list[Figure]) -> Iterator[Figure]:
    """Some filers type won into the cell that is in millions of won."""
    per_share = {
        f.end: Decimal(f.value) for f in figures if f.account == "dividend_per_share" and not f.variant
    }
    low, high = _PLAUSIBLE_SHARES
    for figure in figures:
        each = per_share.get(figure.end) if figure.account == "total_dividends" else None
        doubtful = each and not low <= Decimal(figure.value) / each <= high
        warning = (
            "As filed, but out of all proportion to the dividend per share: probably typed in another unit."
        )
        yield figure._replace(warning=warning) if doubtful else figure


def store_share_counts(table: Table, stock_code: str = "") -> list[str]:
    found = reports(table, stock_code)
    save_figures([figure for report in found for figure in _unambiguous(_share_counts(report))])
    return mark_filers("shares", found)


def _share_counts(report: Report) -> Iterator[Figure]:
    for row in report.rows:
        if (variant := _share_class(row["se"])) not in ("합계", "비고"):
            for column, (account, label) in _COUNTS.items():
                if (value := _number(row.get(column, ""))) is not None:
                    yield _figure(report, account, variant, label, value)


def mark_filers(topic: Topic, found: list[Report]) -> list[str]:
    codes = {report.filing.company for report in found}
    mark_stored(topic, codes)
    return sorted(codes)
