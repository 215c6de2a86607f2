"""Stored audit opinions and key audit matters, as documents."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple, cast

from dartlab.data.filings import Filing
from dartlab.data.model import Document, Entity, Scope
from dartlab.data.records import records
from dartlab.data.reports.calendar import FiscalCalendar


class Audit(NamedTuple):
    company: str
    year_end: str
    scope: str  # empty where the filing does not say
    filing: str
    years_back: int  # 0 in the year's own annual report
    opinion: str  # empty where the wording is none of the four opinions
    wording: str
    auditor: str
    matters: str
    emphasis: str


def save_audits(audits: Iterable[Audit]) -> None:
    with records().transaction() as connection:
        connection.executemany("REPLACE INTO audits VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", audits)


def audited_companies() -> list[str]:
    return [row[0] for row in records().query("SELECT DISTINCT company FROM audits")]


def stored_audits(company: Entity) -> list[Document]:
    """Oldest first. A year comes from its own report, last amended, and failing that from a later one."""
    rows = records().query(
        "SELECT audits.*, filings.* FROM audits "
        "JOIN filings ON filings.company = audits.company AND id = filing WHERE audits.company = ? "
        "ORDER BY year_end, opinion = '', years_back, filed DESC, filing DESC, scope",
        [company.id],
    )
    width = len(Audit._fields)
    by_year = defaultdict(list)
    for row in rows:
        by_year[row["year_end"]].append((Audit(*row[:width]), Filing(*row[width:])))
    calendar = FiscalCalendar(company)
    documents = []
    for year_end, entries in by_year.items():
        if entries[0][0].years_back and calendar.irregular:
            continue
        period = calendar.year_ending(dt.date.fromisoformat(year_end))
        filing = entries[0][1]
        own = [audit for audit, _ in entries if audit.filing == filing.id]
        later = {audit.opinion for audit, other in entries if other.filed > filing.filed and audit.opinion}
        revised = sorted(later - {audit.opinion for audit in own})
        for audit in own:
            scope = cast(Scope, audit.scope) or None
            if audit.opinion:
                documents.append(
                    Document(
                        company,
                        "audit_opinion",
                        _title(audit, revised),
                        audit.opinion,
                        filing.source,
                        period,
                        scope,
                    )
                )
            if audit.matters:
                documents.append(
                    Document(
                        company,
                        "key_audit_matter",
                        audit.auditor,
                        audit.matters,
                        filing.source,
                        period,
                        scope,
                    )
                )
    return list(dict.fromkeys(documents))


def _title(audit: Audit, revised: list[str]) -> str:
    parts = [": ".join(filter(None, [audit.auditor, audit.wording]))]
    if audit.emphasis:
        parts.append(f"Emphasis of matter: {audit.emphasis}")
    if revised:
        parts.append(f"A later report gives this year as {' and '.join(revised)}")
    return ". ".join(parts)
