"""The list of each company's filings."""

import datetime as dt
import re
import sqlite3
from collections.abc import Sequence
from typing import NamedTuple

from dartlab.data.model import Document, Entity, Source
from dartlab.data.records import records
from dartlab.data.results import month_end

DART_REPORTS = {1: "분기보고서", 2: "반기보고서", 3: "분기보고서", 4: "사업보고서"}  # by quarter
ANNUAL_FORMS = ("사업보고서", "10-K", "20-F", "40-F")
PERIODIC_FORMS = (*ANNUAL_FORMS, "반기보고서", "분기보고서", "10-Q")
_DART_TITLE = re.compile(r"(?:\[[^]]*\]\s*)*(.*?)\s*(?:\((\d{4})\.(0[1-9]|1[0-2])\))?", re.DOTALL)


class Filing(NamedTuple):
    company: str
    id: str
    filed: str
    form: str  # without the mark of an amendment
    title: str
    period_end: str
    url: str

    @property
    def source(self) -> Source:
        provider = "DART" if len(self.company) == 6 else "EDGAR"
        return Source(
            provider, self.id, self.title, dt.date.fromisoformat(self.filed) if self.filed else None, self.url
        )


def dart_filing(company: str, receipt: str, title: str) -> Filing:
    """`title` as DART lists it: "[기재정정]사업보고서 (2023.12)"."""
    title = " ".join(title.split())
    form, year, month = _DART_TITLE.fullmatch(title).groups()  # type: ignore[union-attr]  # matches any text
    end = month_end(int(year), int(month)).isoformat() if year else ""
    filed = dt.date.fromisoformat(receipt[:8]).isoformat()
    return Filing(
        company, receipt, filed, form, title, end, f"https://dart.fss.or.kr/dsaf001/main.do?rcpNo={receipt}"
    )


def edgar_filing(
    cik: str, accession: str, form: str, filed: str, period_end: str = "", document: str = ""
) -> Filing:
    url = f"https://www.sec.gov/Archives/edgar/data/{int(cik)}/{accession.replace('-', '')}/{document}"
    return Filing(cik, accession, filed, form.removesuffix("/A"), form, period_end, url)


def unnumbered_filing(cik: str, form: str, period_end: str) -> Filing:
    """An SEC document does not hold its own accession number. It has a stand-in until the list gives it."""
    listed = [
        filing for filing in stored_filings(cik) if (filing.title, filing.period_end) == (form, period_end)
    ]
    if len(listed) == 1:
        return listed[0]
    url = f"https://www.sec.gov/edgar/browse/?CIK={cik}"
    return Filing(cik, f"{form} {period_end}", "", form.removesuffix("/A"), form, period_end, url)


def _number_filings(connection: sqlite3.Connection, company: str) -> None:
    matches = connection.execute(
        "SELECT min(listed.id), unnumbered.id FROM filings unnumbered JOIN filings listed "
        "USING (company, title, period_end) WHERE company = ? AND unnumbered.filed = '' "
        "AND listed.filed != '' GROUP BY unnumbered.id HAVING count(*) = 1",
        [company],
    )
    for number, stand_in in matches.fetchall():
        for table in ("sections", "audits"):
            update = f"UPDATE OR IGNORE {table} SET filing = ? WHERE company = ? AND filing = ?"
            connection.execute(update, [number, company, stand_in])
        connection.execute("DELETE FROM filings WHERE company = ? AND id = ?", [company, stand_in])


def save_filings(filings: Sequence[Filing], *, listed: bool) -> None:
    """An entry of the registry's own list replaces one that was only inferred from a filing's content."""
    with records().transaction() as connection:
        insert = "INTO filings VALUES (?, ?, ?, ?, ?, ?, ?)"
        # Of two inferred titles, the longer has the mark of an amendment.
        fuller = "ON CONFLICT DO UPDATE SET title = ?5 WHERE length(?5) > length(title)"
        connection.executemany(f"REPLACE {insert}" if listed else f"INSERT {insert} {fuller}", filings)
        for company in {filing.company for filing in filings if listed}:
            _number_filings(connection, company)


def stored_filings(company: str, forms: Sequence[str] = ()) -> list[Filing]:
    """Newest first."""
    rows = records().query("SELECT * FROM filings WHERE company = ? ORDER BY filed DESC, id DESC", [company])
    wanted = {form.upper() for form in forms}
    return [Filing(*row) for row in rows if not wanted or row["form"].upper() in wanted]


def filing_document(company: Entity, filing: Filing) -> Document:
    return Document(company, "filing", filing.title, "", filing.source)
