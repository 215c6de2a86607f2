"""A spreadsheet with one row for each figure. Text is written as text, so none of it becomes a formula."""

import io
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Any

import xlsxwriter

from dartlab.research.coverage import describe_source
from dartlab.research.export.contents import NOT_COVERED, Contents, Footnote, link_of

_COLUMNS = {
    "Figure": 22,
    "Verdict": 13,
    "Company": 20,
    "Code": 9,
    "Account": 24,
    "Period": 12,
    "Scope": 13,
    "Filed value": 24,
    "Unit": 10,
    "Ref": 6,
    "Reason": 60,
    "Source": 44,
    "Link": 50,
}
_CELL_CHARACTERS = 32_000  # a cell holds 32,767


def write(contents: Contents) -> bytes:
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as book:
        _sheet(book, "Figures", _COLUMNS, (_row(note) for note in contents.footnotes if note.figure))
        answer = contents.result.answer
        about = [
            ("Question", contents.question),
            ("Check", f"{contents.badge}. {NOT_COVERED}"),
            ("Exported", f"{contents.exported_at:%Y-%m-%d}"),
            *(
                ("Answer", answer[at : at + _CELL_CHARACTERS])
                for at in range(0, len(answer), _CELL_CHARACTERS)
            ),
        ]
        _sheet(book, "Answer", {"Part": 12, "Text": 120}, about)
        if contents.artifacts:
            rows = ((artifact.title, *row) for artifact in contents.artifacts for row in artifact.rows)
            _sheet(book, "Saved tables", {"Table": 30, "Series": 30, "Period": 12, "Value": 24}, rows)
    return buffer.getvalue()


def _row(note: Footnote) -> Sequence[str | Decimal | None]:
    figure = note.figure
    assert figure is not None
    about: Sequence[str | Decimal | None] = (None, None, None, None, None, figure.expected, None)
    if fact := figure.fact:
        name, code = (fact.company.name, fact.company.code) if fact.company else (None, None)
        about = (
            name,
            code,
            fact.label,
            fact.period.label,
            fact.scope,
            fact.value,
            fact.currency or fact.unit,
        )
    sources = "; ".join(map(describe_source, note.sources))
    link = next(filter(None, map(link_of, note.sources)), None)
    return figure.text, figure.verdict, *about, figure.ref, figure.reason, sources, link


def _sheet(
    book: Any, name: str, columns: dict[str, int], rows: Iterable[Sequence[str | Decimal | None]]
) -> None:
    sheet = book.add_worksheet(name)
    bold, wrapped = book.add_format({"bold": True}), book.add_format({"text_wrap": True, "valign": "top"})
    whole, fraction = book.add_format({"num_format": "#,##0"}), book.add_format({"num_format": "#,##0.00##"})
    for column, (title, width) in enumerate(columns.items()):
        sheet.set_column(column, column, width)
        sheet.write_string(0, column, title, bold)
    sheet.freeze_panes(1, 0)
    for number, row in enumerate(rows, 1):
        for column, cell in enumerate(row):
            if isinstance(cell, Decimal):
                sheet.write_number(
                    number, column, float(cell), whole if cell == cell.to_integral() else fraction
                )
            elif cell:
                sheet.write_string(number, column, cell, wrapped if "\n" in cell else None)
