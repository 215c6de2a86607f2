"""A Report for people to read: as text for a terminal, and as HTML for a notebook."""

import html
import textwrap
import unicodedata
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from dartlab.data.model import Document, Fact
from dartlab.data.notation import write_fact
from dartlab.engines.report import Cell, Report, Table
from dartlab.engines.sheet import facts_in
from dartlab.library.provenance import dates_and_sources, scopes_of

_FOLDED_LABEL = 34


class _Block(NamedTuple):
    heading: str
    grid: Sequence[Sequence[str]] = ()
    lines: Sequence[str] = ()
    numeric: Sequence[bool] = ()  # for each column of the grid


def report_text(report: Report, width: int | None = None) -> str:
    """With a `width`, a table that is wider has its labels folded and its columns dealt into several."""
    blocks = (
        "\n".join([*filter(None, [block.heading]), *_fitted(block, width), *block.lines])
        for block in _blocks(report)
    )
    # A filing's or a headline's text could hold escape sequences.
    return "".join(c for c in "\n\n".join(blocks) if c == "\n" or unicodedata.category(c) != "Cc")


def report_html(report: Report) -> str:
    def row(tag: str, cells: Sequence[str], numeric: Sequence[bool]) -> str:
        sides = ("right" if right else "left" for right in numeric)
        written = (
            f'<{tag} style="text-align:{side}">{html.escape(cell)}</{tag}>'
            for cell, side in zip(cells, sides, strict=True)
        )
        return f"<tr>{''.join(written)}</tr>"

    parts = []
    for block in _blocks(report):
        rows = "".join(
            row("td" if index else "th", cells, block.numeric) for index, cells in enumerate(block.grid)
        )
        parts += [f"<h4>{html.escape(block.heading)}</h4>", f"<table>{rows}</table>" if rows else ""]
        parts += [f"<div><small>{html.escape(line)}</small></div>" for line in block.lines]
    # Notebooks would otherwise read the text between two dollar amounts as mathematics.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def plain_number(fact: Fact) -> Decimal:
    """For a frame or a spreadsheet: every filed digit, and eight decimal places of a quotient."""
    return Decimal(f"{fact.value:.8f}".rstrip("0").rstrip("."))


def heading_of(report: Report) -> str:
    company = report.company
    return f"{company.name} ({company.code}): {report.title}" if company else report.title


def _blocks(report: Report) -> Iterator[_Block]:
    status = [f"Assessment: {report.assessment_status}."]
    if as_of := report.data_as_of:
        status.append(f"Data to {as_of.latest_period}, retrieved {as_of.retrieved_at:%Y-%m-%d}.")
        status += [f"Stale. {as_of.note}"] if as_of.stale else []
    yield _Block(heading_of(report), lines=[" ".join(status)])
    dated: set[str] = set()
    for table in report.tables:
        yield _table(table, dated, table.title == report.title)
    yield from map(_document, report.documents)
    if report.assumptions:
        rows = [
            (
                each.key,
                _written(each.value),
                each.origin + (f"; EXTREME: {each.extreme}" if each.extreme else ""),
            )
            for each in report.assumptions
        ]
        yield _Block("Assumptions", [("Override", "Value", "From"), *rows], (), (False, True, False))
    for heading, lines in (("Notes", report.notes), ("Missing", report.gaps)):
        if lines:
            yield _Block(heading, lines=[f"- {line}" for line in lines])


def _written(cell: Cell) -> str:
    return write_fact(cell) if isinstance(cell, Fact) else "n/a" if cell is None else " ".join(cell.split())


def _table(table: Table, said: set[str], untitled: bool) -> _Block:
    """`said` has the context that earlier tables gave."""
    facts = facts_in([table])
    cautions = list(dict.fromkeys(warning for fact in facts for warning in fact.warnings))

    def marked(cell: Cell) -> str:
        marks = (
            [str(cautions.index(warning) + 1) for warning in cell.warnings] if isinstance(cell, Fact) else []
        )
        return (f"({','.join(marks)}) " if marks else "") + _written(cell)

    grid = [
        (table.row_heading, *table.columns),
        *((_written(r.label), *map(marked, r.cells)) for r in table.rows),
    ]
    numeric = [
        False,
        *(any(isinstance(row.cells[i], Fact) for row in table.rows) for i in range(len(table.columns))),
    ]
    context = [line for line in _context(facts, said) if line not in said]
    said.update(context)
    lines = [*context, *table.notes, *(f"({place}) {text}" for place, text in enumerate(cautions, 1))]
    return _Block("" if untitled else table.title, grid, [f"  {line}" for line in lines], numeric)


def _context(facts: Sequence[Fact], said: set[str]) -> Iterator[str]:
    if scopes := scopes_of(facts):
        yield f"Scope: {' and '.join(scopes)}"
    yield from dates_and_sources(facts, said, for_people=True)


def _document(document: Document) -> _Block:
    source = document.source
    about = [
        document.company and document.company.name,
        document.period and document.period.label,
        document.scope,
    ]
    where = " · ".join(str(part) for part in (*about, source.title, source.date, source.url) if part)
    return _Block(document.title, lines=[f"  {where}", *(f"  {line}" for line in document.text.splitlines())])


def _width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in text)


def _folded(label: str) -> list[str]:
    name, bracket, korean = label.partition(" (")
    whole = _width(label) <= _FOLDED_LABEL
    return [label] if whole else [*textwrap.wrap(name, _FOLDED_LABEL), *([f" ({korean}"] if bracket else [])]


def _fitted(block: _Block, width: int | None) -> Iterator[str]:
    grid = block.grid
    if width and sum(_widths(grid)) + 2 * len(block.numeric) > width:
        blank = [""] * (len(block.numeric) - 1)
        grid = [(line, *(blank if i else row[1:])) for row in grid for i, line in enumerate(_folded(row[0]))]
    widths, pages, used = _widths(grid), [[0]], 0
    for column in range(1, len(widths)):
        if width and used and widths[0] + used + widths[column] + 2 > width:
            pages.append([0])
            used = 0
        pages[-1].append(column)
        used += widths[column] + 2
    for page in pages:
        yield from [""] * (page is not pages[0])
        for index, row in enumerate(grid):
            gaps = {column: " " * (widths[column] - _width(row[column])) for column in page}
            yield "  ".join(gaps[c] + row[c] if block.numeric[c] else row[c] + gaps[c] for c in page).rstrip()
            if index == 0:
                yield "  ".join("-" * widths[column] for column in page)


def _widths(grid: Sequence[Sequence[str]]) -> list[int]:
    return [max(map(_width, column)) for column in zip(*grid, strict=True)]
