"""OpenDART, the Financial Supervisory Service's API. Its errors come with HTTP 200."""

import datetime as dt
import io
import re
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

import msgspec

from dartlab.data import companies, keys
from dartlab.data.filings import DART_REPORTS, Filing, stored_filings
from dartlab.data.formats import dart_text, listings
from dartlab.data.formats.dart_audits import store_audits
from dartlab.data.formats.dart_reports import (
    REPORT_CODES,
    fiscal_quarter,
    store_dividends,
    store_share_counts,
)
from dartlab.data.formats.limits import read_member
from dartlab.data.formats.statements import recorded
from dartlab.data.formats.table import table_of
from dartlab.data.freshness import Topic, due, mark_fetched, now, stored_at
from dartlab.data.model import Entity
from dartlab.data.sources import http
from dartlab.data.sources.errors import FailureKind, NoData
from dartlab.data.sources.reading import reading, without_key
from dartlab.data.statements import ingest

SERVICE = http.Service("opendart", "OpenDART", "https://opendart.fss.or.kr/api", 0.1, keyed=True)
_FIRST_DAY = dt.date(2015, 1, 1)  # of the statements that it serves
_RECENT_DAYS = 730  # of filings of every kind; periodic reports are listed from the first day
_SETTLING_DAYS = 14  # a report's figures can reach the API some days after the report
_MOST_PAGES = 500
_STATUS = re.compile(rb'"status"\s*:\s*"(\d{3})"|<status>(\d{3})</status>')
_REFUSALS: dict[str, tuple[FailureKind, str]] = {
    "010": ("bad_key", "does not know this key."),
    "011": ("bad_key", "has suspended this key."),
    "012": ("bad_key", "does not accept this key from this network address."),
    "901": ("bad_key", "says that this key's account has expired."),
    "020": ("quota", "says that today's 20,000 calls are used up. Run the command again tomorrow."),
    "800": ("unavailable", "is closed for maintenance."),
}
_TABLES = {
    "audit": ("accnutAdtorNmNdAdtOpinion.json", store_audits),
    "dividends": ("alotMatter.json", store_dividends),
    "shares": ("stockTotqySttus.json", store_share_counts),
}


def _call(endpoint: str, **params: str) -> bytes:
    key = keys.required_key("opendart")
    content = http.get(SERVICE, f"/{endpoint}", {"crtfc_key": key, **params})
    if content.startswith(b"PK") and endpoint.endswith(".xml"):
        return content
    if not (found := _STATUS.search(content[:500])):
        raise SERVICE.failure("bad_reply", "sent a page that is not one of its replies.")
    status = (found[1] or found[2]).decode()
    if status in ("013", "014"):
        raise NoData("OpenDART has no such report.")
    if status != "000":
        kind, what = _REFUSALS.get(status, ("unavailable", "refused the request."))
        advice = f" {keys.how_to_set('opendart')}" if kind == "bad_key" else ""
        raise SERVICE.failure(kind, f"{what} (status {status}){advice}")
    return without_key(content, key)


def fetch_corp_codes() -> None:
    content = _call("corpCode.xml")
    with reading(SERVICE), zipfile.ZipFile(io.BytesIO(content)) as archive:
        listings.store_corp_codes(io.BytesIO(read_member(archive, archive.infolist()[0])))


def _corp_code(company: Entity) -> str:
    if not companies.profile(company).corp_code and due("listing", "opendart"):
        fetch_corp_codes()
        mark_fetched("listing", "opendart")
    about = companies.profile(company)
    if not about.corp_code:
        raise NoData(f"OpenDART knows no company with the stock code {company.id}.")
    if not about.year_end_month:
        content = _call("company.json", corp_code=about.corp_code)
        with reading(SERVICE):
            listings.store_dart_company(content)
    return about.corp_code


def _list(company: Entity, since: dt.date, **params: str) -> None:
    params |= {"corp_code": _corp_code(company), "bgn_de": f"{since:%Y%m%d}", "page_count": "100"}
    for number in range(1, _MOST_PAGES + 1):
        try:
            content = _call("list.json", page_no=str(number), **params)
        except NoData:
            return
        with reading(SERVICE):
            page = msgspec.json.decode(content, type=listings.DartFilingPage)
            listings.store_dart_filings(page, company.id)
        if number >= page.total_page:
            return
    raise SERVICE.failure("bad_reply", f"lists more than {_MOST_PAGES} pages of filings.")


def list_periodic_reports(company: Entity) -> None:
    subject = f"{company.id} periodic"
    if (listed := stored_at("filings", subject)) is None or now() - listed > dt.timedelta(minutes=10):
        _list(company, _FIRST_DAY, pblntf_ty="A")
        mark_fetched("filings", subject)


def fetch_filings(company: Entity) -> None:
    list_periodic_reports(company)
    _list(company, now().date() - dt.timedelta(days=_RECENT_DAYS))


class _Report(NamedTuple):
    filing: Filing  # the last amendment
    quarter: int
    years: Sequence[int]


def _reports(company: Entity) -> Iterator[_Report]:
    """Newest first. Asking only for what the list shows saves most of the day's allowance."""
    list_periodic_reports(company)
    december = companies.profile(company).year_end_month in (0, 12)
    latest = {
        filing.period_end: filing for filing in reversed(stored_filings(company.id, [*DART_REPORTS.values()]))
    }
    for period_end in sorted(filter(None, latest), reverse=True):
        end, filing = dt.date.fromisoformat(period_end), latest[period_end]
        quarter = {DART_REPORTS[4]: 4, DART_REPORTS[2]: 2}.get(filing.form) or (
            1 if fiscal_quarter(company.id, end) < 3 else 3
        )
        if end >= _FIRST_DAY:
            # Which business year holds a report of a company with another year end is not documented.
            yield _Report(filing, quarter, [end.year] if december else [end.year, end.year - 1])


def _fetch_each(
    topic: Topic, company: Entity, reports: Sequence[_Report], fetch: Callable[..., bool]
) -> None:
    """A report is fetched once, and again when it is amended, so an interrupted run resumes."""
    corp_code = _corp_code(company)
    for report in reports:
        subject = f"{company.id} {report.filing.id}"
        if stored_at(topic, subject) is None:
            code = REPORT_CODES[report.quarter]
            found = [
                fetch(corp_code=corp_code, bsns_year=str(year), reprt_code=code) for year in report.years
            ]
            if any(found) or report.filing.filed < str(now().date() - dt.timedelta(days=_SETTLING_DAYS)):
                mark_fetched(topic, subject)


def fetch_statements(company: Entity) -> None:
    def both_scopes(**params: str) -> bool:
        found = False
        for division in ("CFS", "OFS"):
            with suppress(NoData):
                content = _call("fnlttSinglAcntAll.json", fs_div=division, **params)
                with reading(SERVICE):
                    recorded(ingest.ingest_dart_reply(content, stock_code=company.id, file_name=division))
                found = True
        return found

    _fetch_each("statements", company, list(_reports(company)), both_scopes)


def fetch_table(topic: Topic, company: Entity) -> None:
    """From every annual report, and from the latest report of all."""
    endpoint, store = _TABLES[topic]

    def table(**params: str) -> bool:
        with suppress(NoData):
            content = _call(endpoint, **params)
            with reading(SERVICE):
                rows = msgspec.convert(msgspec.json.decode(content)["list"], list[dict[str, object]])
                return bool(
                    store(table_of({"reprt_code": params["reprt_code"]} | row for row in rows), company.id)
                )
        return False

    wanted = [report for place, report in enumerate(_reports(company)) if report.quarter == 4 or place == 0]
    _fetch_each(topic, company, wanted, table)


def fetch_document(filing: Filing) -> None:
    content = _call("document.xml", rcept_no=filing.id)
    with reading(SERVICE), zipfile.ZipFile(io.BytesIO(content)) as archive:
        dart_text.store_document(archive, filing.company)
