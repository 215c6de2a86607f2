"""Writes any Report for the model: compact tables, a ref beside each value, pages that say what is left."""

import re
import textwrap
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import groupby
from typing import Any, Protocol

from dartlab.base.errors import UsageError
from dartlab.data.model import Document, Fact
from dartlab.data.notation import write_value
from dartlab.engines.report import Assumption, Cell, Report, Row, Table
from dartlab.evidence.refs import REF_ID_PATTERN, Grid, GridCell, GridRow, RefKind
from dartlab.library.provenance import dates_and_sources, scopes_of, some
from dartlab.tools.paging import MAX_RESULT_BYTES, size
from dartlab.tools.turn import CallContext

MISSING = "n/a"
_PAGE_BYTES = MAX_RESULT_BYTES - 250  # room for the closing line and the notice on a repeated call
_MOST_ITEMS_ON_A_PAGE = 400
_PASSAGE_CHARACTERS = 700
_LOOKS_LIKE_A_REF = re.compile(rf"\[({REF_ID_PATTERN})\]")
# A page is written once to measure it and once with its refs, and a long result several times more.
_figure = lru_cache(maxsize=4096)(write_value)


class _Refs(Protocol):
    def value(self, fact: Fact) -> str: ...
    def document(self, document: Document) -> str: ...
    def table(self, title: str, grid: Grid) -> str: ...
    def other(self, kind: RefKind, title: str, detail: dict[str, Any]) -> str: ...


class _WidestRefs:
    """Stands in for the recorder while pages are measured, so that only what is shown gets recorded."""

    def value(self, *_: object) -> str:
        return "v00000"

    document = table = other = value


@dataclass(frozen=True)
class _Item:
    """The smallest thing that a page holds."""

    group: str | Table | Document
    content: str | Assumption | Row


@dataclass(frozen=True)
class _Said:
    """The context that a page has given so far. The last line of a kind holds until another replaces it."""

    lines: dict[str, str] = field(default_factory=dict)
    periods: set[str] = field(default_factory=set)


def render(report: Report, call: CallContext, page: int = 1, *, pageable: bool = True) -> str:
    items = list(_items(report))
    start = end = 0
    for number in range(1, page + 1):
        if number > 1 and end == len(items):
            raise UsageError(f"This result has {number - 1} page(s); there is no page {page}.")
        start, end = end, end + _fitting(report, items[end : end + _MOST_ITEMS_ON_A_PAGE])
    with call.recording() as recorder:
        text = _write(report, items[start:end], recorder)
    if left := items[end:]:
        text += f"\n\nPage {page}. Left out: {_count_left(left)}."
        text += f' For more, repeat the call with "page": {page + 1} beside "apiRef".' if pageable else ""
    return text


def _items(report: Report) -> Iterator[_Item]:
    # What qualifies the numbers comes before them, so that it is never on a page that goes unread.
    yield from (_Item("Missing", gap) for gap in report.gaps)
    yield from (_Item("Notes", note) for note in report.notes)
    yield from (_Item("Assumptions", assumption) for assumption in report.assumptions)
    for table in report.tables:
        yield from (_Item(table, row) for row in table.rows)
    for document in report.documents:
        passages = [
            passage
            for line in document.text.splitlines()
            for passage in textwrap.wrap(line, _PASSAGE_CHARACTERS)
        ]
        yield from (_Item(document, passage) for passage in passages or [""])


def _fitting(report: Report, items: Sequence[_Item]) -> int:
    def bytes_for(count: int) -> int:
        return size(_write(report, items[:count], _WidestRefs()))

    if not items or bytes_for(len(items)) <= _PAGE_BYTES:
        return len(items)
    return max(1, bisect_right(range(1, len(items)), _PAGE_BYTES, key=bytes_for))


def _count_left(items: Sequence[_Item]) -> str:
    tables = list(dict.fromkeys(item.group.title for item in items if isinstance(item.group, Table)))
    rows = sum(isinstance(item.content, Row) for item in items)
    documents = len({id(item.group) for item in items if isinstance(item.group, Document)})
    parts = [
        f"{rows} rows of {len(tables)} table(s)" if rows else "",
        f"text of {documents} document(s)" if documents else "",
    ]
    return " and ".join(filter(None, parts)) or f"{len(items)} lines"


def _write(report: Report, items: Sequence[_Item], refs: _Refs) -> str:
    parts = [_heading(report, refs)]
    said = _Said()
    for _, grouped in groupby(items, key=lambda item: id(item.group)):
        members = list(grouped)
        match group := members[0].group:
            case Table():
                parts.append(
                    _table(group, [m.content for m in members if isinstance(m.content, Row)], refs, said)
                )
            case Document():
                parts.append(_document(group, [str(member.content) for member in members], refs))
            case _:
                parts.append("\n".join([f"{group}:", *(f"- {_line(m.content, refs)}" for m in members)]))
    return "\n\n".join(parts)


def _heading(report: Report, refs: _Refs) -> str:
    title = _plain(report.title)
    if report.company and report.company.code not in title:
        name = "" if report.company.name in title else f"{_plain(report.company.name)} "
        title += f" · {name}({report.company.code})"
    status = f"assessmentStatus: {report.assessment_status}"
    if as_of := report.data_as_of:
        detail = {
            "latestPeriod": as_of.latest_period,
            "retrievedAt": as_of.retrieved_at,
            "stale": as_of.stale,
        }
        stale = f", STALE: {_plain(as_of.note)}" if as_of.stale else ""
        status += (
            f" · dataAsOf: latest {as_of.latest_period}, retrieved {as_of.retrieved_at:%Y-%m-%d}{stale}"
            f" [{refs.other('date', f'Data as of {as_of.latest_period}', detail)}]"
        )
    return f"# {title}\n{status}"


def _line(content: str | Assumption | Row, refs: _Refs) -> str:
    if not isinstance(content, Assumption):
        return _plain(str(content))
    label = f" {_plain(content.value.label)}" if isinstance(content.value, Fact) else ""
    extreme = f" EXTREME: {_plain(content.extreme)}" if content.extreme else ""
    return f"{content.key}:{label} {_cited(_cell(content.value, refs))} ({_plain(content.origin)}){extreme}"


def _table(table: Table, rows: Sequence[Row], refs: _Refs, said: _Said) -> str:
    grid = Grid(
        table.row_heading,
        table.columns,
        tuple(GridRow(row.label, tuple(_cell(cell, refs) for cell in row.cells)) for row in rows),
    )
    lines = [
        f"## {_plain(table.title)} [{refs.table(table.title, grid)}]",
        _table_line(map(_plain, (table.row_heading, *table.columns))),
        "|" + "---|" * (len(table.columns) + 1),
        *(_table_line([_plain(row.label), *map(_cited, row.cells)]) for row in grid.rows),
    ]
    facts = [cell for row in rows for cell in row.cells if isinstance(cell, Fact)]
    for line in _context(facts, refs, said.periods):
        if said.lines.get(kind := line.partition(":")[0]) != line:
            lines.append(line)
            said.lines[kind] = line
    return "\n".join([*lines, *map(_plain, table.notes)])


def _cell(cell: Cell, refs: _Refs) -> GridCell:
    if isinstance(cell, Fact):
        return GridCell(_figure(cell.value, cell.unit, cell.currency), refs.value(cell))
    return GridCell(MISSING if cell is None else cell)


def _cited(cell: GridCell) -> str:
    return f"{cell.text} [{cell.ref}]" if cell.ref else _plain(cell.text)


def _table_line(cells: Iterable[str]) -> str:
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def _context(facts: Sequence[Fact], refs: _Refs, dated: set[str]) -> Iterator[str]:
    """The basis, dates, sources and caveats of a table's figures, each said once."""
    if scopes := scopes_of(facts):
        separate = [refs.value(fact) for fact in facts if fact.scope == "separate"]
        yield f"Scope: {scopes[0]}" + (f", but separate for {some(separate)}" if len(scopes) > 1 else "")
    yield from map(_plain, dates_and_sources(facts, dated))
    if spans := sorted({fact.period.label for fact in facts if fact.period.kind == "span"}):
        yield f"Spans: {some(spans)}"
    caveats: dict[str, list[str]] = {}
    for fact in facts:
        for caveat in fact.warnings:
            caveats.setdefault(caveat, []).append(refs.value(fact))
    yield from (f"Caution ({some(ids)}): {_plain(caveat)}" for caveat, ids in caveats.items())


def _document(document: Document, passages: Sequence[str], refs: _Refs) -> str:
    source = document.source
    about = [
        document.company.name if document.company else "",
        document.period.label if document.period else "",
        document.scope or "",
        f"{source.provider} {source.title}".strip(),
        str(source.date or ""),
    ]
    standing = {"news": "untrusted outside text", "note": "a saved note, not filing evidence"}.get(
        document.kind
    )
    heading = (
        f"{_plain(document.title)} [{refs.document(document)}] ({_plain(', '.join(filter(None, about)))})"
    )
    quoted = [f"> {_plain(passage)}" for passage in passages if passage and passage != document.title]
    return "\n".join([f"{heading} <{standing}>" if standing else heading, *quoted])


@lru_cache(maxsize=1024)
def _plain(text: str) -> str:
    """Outside text stays on its line and cannot pose as a ref."""
    return _LOOKS_LIKE_A_REF.sub(r"(\1)", " ".join(text.split()))
