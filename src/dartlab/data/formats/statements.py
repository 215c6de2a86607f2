"""Statement inputs, with the companies that they name entered in the directory."""

import zipfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import msgspec

from dartlab.data.companies import Sighting, remember
from dartlab.data.formats.limits import read_member
from dartlab.data.formats.sec_figures import store_sec_figures
from dartlab.data.formats.table import Table
from dartlab.data.statements import ingest
from dartlab.data.statements.intake import Ingested

_DART_FIELDS = {"code": "stock_code", "name": "corp_name"}


def recorded(ingested: Ingested) -> str:
    """Returns a summary for the user."""
    remember(
        Sighting(
            filer.id,
            filer.name,
            seen_on=filer.seen_on,
            corp_code=filer.corp_code or "",
            industry=filer.industry or "",
            year_end_month=filer.year_end_month or 0,
        )
        for filer in ingested.filers
    )
    filers = list({filer.id: filer.name or filer.id for filer in ingested.filers}.values())
    whose = f" of {some(filers, 'companies')}" if filers else ""
    return " ".join([f"{ingested.statements:,} statements{whose}.", *ingested.notes]).rstrip(".")


def some(names: list[str], plural: str) -> str:
    return ", ".join(names) if 0 < len(names) <= 3 else f"{len(names):,} {plural}"


def store_statement_rows(table: Table) -> str:
    rows = (
        {_DART_FIELDS.get(column, column.lower()): cell for column, cell in row.items()} for row in table.rows
    )
    return recorded(ingest.ingest_dart_rows(rows))


def store_companyfacts(content: bytes) -> str:
    summary = recorded(ingest.ingest_companyfacts(content))
    store_sec_figures(content)
    return summary


def store_companyfacts_zip(path: Path, archive: zipfile.ZipFile, progress: Callable[[str], None]) -> str:
    def counted(done: int, total: int) -> None:
        if done % 500 == 0:
            progress(f"{path.name}: {done:,} of {total:,} companies")

    summary = recorded(ingest.ingest_companyfacts_zip(path, counted))
    for member in archive.infolist():
        with suppress(msgspec.DecodeError):  # the summary has already named or counted these members
            store_sec_figures(read_member(archive, member))
    return summary
