"""A Report's tables as CSV or xlsx: exact numbers, and text that stays text."""

import csv
import io
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path

from dartlab.base.errors import DartLabError, UsageError
from dartlab.base.files import write_atomically
from dartlab.data.model import Fact
from dartlab.engines.report import Report, Table
from dartlab.library.text import heading_of, plain_number

_Line = list[str | Decimal | None]
_FIGURES = (
    "company",
    "table",
    "row",
    "account",
    "period",
    "start",
    "end",
    "value",
    "unit",
    "currency",
    "scope",
    "nature",
    "source",
    "url",
    "warnings",
)


def _grid(table: Table) -> Iterator[_Line]:
    yield [table.row_heading or table.title, *table.columns]
    for row in table.rows:
        yield [row.label, *(plain_number(cell) if isinstance(cell, Fact) else cell for cell in row.cells)]


def _figures(report: Report) -> Iterator[_Line]:
    yield list(_FIGURES)
    for table in report.tables:
        for row in table.rows:
            for fact in (cell for cell in row.cells if isinstance(cell, Fact)):
                period, source = fact.period, fact.source
                yield [
                    *(fact.company.name if fact.company else None, table.title, row.label, fact.account),
                    *(period.label, str(period.start or ""), str(period.end), plain_number(fact), fact.unit),
                    *(fact.currency, fact.scope, fact.nature),
                    *((source.id, source.url) if source else (None, None)),
                    " ".join(fact.warnings),
                ]


def csv_text(report: Report) -> str:
    def written(cell: str | Decimal | None) -> str:
        if isinstance(cell, Decimal):
            return f"{cell:f}"
        # A spreadsheet would run text that starts like a formula.
        return f"'{cell}" if cell and cell != "-" and cell.lstrip()[:1] in "=+-@" else cell or ""

    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    for index, table in enumerate(report.tables):
        writer.writerows([[]] * (index > 0) + [list(map(written, line)) for line in _grid(table)])
    return text.getvalue()


def xlsx_bytes(report: Report) -> bytes:
    import xlsxwriter

    tables: list[_Line] = [line for table in report.tables for line in (*_grid(table), [])]
    about = [
        heading_of(report),
        *report.notes,
        *(note for t in report.tables for note in t.notes),
        *report.gaps,
    ]
    settings: list[_Line] = [
        [a.key, plain_number(a.value) if isinstance(a.value, Fact) else a.value, a.origin, a.extreme]
        for a in report.assumptions
    ]
    notes: list[_Line] = [[line] for line in about]
    sheets: dict[str, list[_Line]] = {
        "Tables": tables,
        "Figures": list(_figures(report)),
        "Notes": notes + settings,
    }
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        whole, fraction = (book.add_format({"num_format": pattern}) for pattern in ("#,##0", "#,##0.00"))
        for name, lines in sheets.items():
            sheet = book.add_worksheet(name)
            sheet.set_column(0, 0, 48)
            sheet.set_column(1, max(map(len, lines), default=1), 22)
            for row, line in enumerate(lines):
                for column, cell in enumerate(line):
                    if isinstance(cell, Decimal):
                        sheet.write_number(row, column, float(cell), whole if cell == int(cell) else fraction)
                    elif cell:
                        sheet.write_string(row, column, cell)
    return content.getvalue()


def save(report: Report, path: Path) -> None:
    suffix = path.suffix.lower()
    if suffix not in (".csv", ".xlsx"):
        raise UsageError(f"The file's name must end in .csv or .xlsx: {path}")
    # Without the byte order mark, Excel reads Korean as another encoding.
    content = csv_text(report).encode("utf-8-sig") if suffix == ".csv" else xlsx_bytes(report)
    try:
        write_atomically(path, content)
    except OSError as error:
        raise DartLabError(f"Cannot write {path}: {error.strerror}.") from None
