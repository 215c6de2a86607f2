"""Tables as Polars frames. Amounts are decimals, so that every digit is the filed one."""

from collections.abc import Sequence
from functools import lru_cache

import polars as pl

from dartlab.data.model import DataAsOf, Fact, Scope
from dartlab.engines.report import Cell, Report, Table
from dartlab.engines.sheet import facts_in
from dartlab.library.provenance import period_dates, scopes_of
from dartlab.library.text import heading_of, plain_number


def _numbers(name: str, cells: Sequence[Cell], places: int) -> pl.Series:
    values = [plain_number(cell) if isinstance(cell, Fact) else None for cell in cells]
    return pl.Series(name, values, pl.Decimal(38, places))


def _places(cells: Sequence[Cell]) -> int:
    written = (f"{plain_number(cell):f}" for cell in cells if isinstance(cell, Fact))
    return max((len(number.partition(".")[2]) for number in written), default=0)


def table_frame(table: Table) -> pl.DataFrame:
    """In a column of numbers, words such as "turned negative" become null."""
    columns = [pl.Series(table.row_heading or "label", [row.label for row in table.rows], pl.String)]
    for index, name in enumerate(table.columns):
        cells = [row.cells[index] for row in table.rows]
        numeric = any(isinstance(cell, Fact) for cell in cells)
        columns.append(
            _numbers(name, cells, _places(cells)) if numeric else pl.Series(name, cells, pl.String)
        )
    return pl.DataFrame(columns)


@lru_cache(maxsize=32)
def _statement_columns(report: Report) -> pl.DataFrame:
    names = report.tables[0].columns if report.tables else ()
    rows = [
        row for table in report.tables for row in table.rows if any(isinstance(c, Fact) for c in row.cells)
    ]
    firsts = [next(cell for cell in row.cells if isinstance(cell, Fact)) for row in rows]
    places = _places([cell for row in rows for cell in row.cells])
    return pl.DataFrame(
        [
            pl.Series("account", [fact.account for fact in firsts], pl.String),
            pl.Series("label", [row.label for row in rows], pl.String),
            pl.Series("unit", [_unit(fact) for fact in firsts], pl.String),
            *(_numbers(name, [row.cells[i] for row in rows], places) for i, name in enumerate(names)),
        ]
    )


class StatementFrame(pl.DataFrame):
    """`account`, `label`, `unit`, and a column for each period. A frame made from this one is a plain one."""

    report: Report  # every figure as a Fact, with its filing

    @classmethod
    def of(cls, report: Report) -> "StatementFrame":
        frame = cls(_statement_columns(report))  # a copy, which its owner may change
        frame.report = report
        return frame

    @property
    def periods(self) -> dict[str, tuple[str | None, str]]:
        """Each column's first and last day."""
        return period_dates(facts_in(self.report.tables))

    @property
    def scope(self) -> Scope | str:
        return " and ".join(scopes_of(facts_in(self.report.tables)))

    @property
    def currency(self) -> str:
        return " and ".join(sorted({fact.currency for fact in facts_in(self.report.tables) if fact.currency}))

    @property
    def warnings(self) -> list[str]:
        found = (
            f"{fact.period.label}: {warning}"
            for fact in facts_in(self.report.tables)
            for warning in fact.warnings
        )
        return list(dict.fromkeys(found))

    @property
    def gaps(self) -> tuple[str, ...]:
        return self.report.gaps

    @property
    def dataAsOf(self) -> DataAsOf | None:
        return self.report.data_as_of

    def __str__(self) -> str:
        if not hasattr(self, "report"):
            return super().__str__()
        as_of = self.dataAsOf
        about = [self.scope, self.currency]
        if as_of:
            about.append(f"data to {as_of.latest_period}{', stale' if as_of.stale else ''}")
        cautions = (
            f"\n{len(self.warnings)} warning(s), such as restatements: see .warnings" if self.warnings else ""
        )
        # Wide enough that no amount is folded over two lines.
        with pl.Config(
            tbl_rows=80,
            tbl_cols=7,
            tbl_width_chars=260,
            fmt_str_lengths=70,
            thousands_separator=True,
            tbl_hide_column_data_types=True,
        ):
            return (
                f"{heading_of(self.report)} ({', '.join(filter(None, about))})\n{super().__str__()}{cautions}"
            )


def _unit(fact: Fact) -> str:
    return {"amount": f"{fact.currency}", "per_share": f"{fact.currency}/share"}.get(fact.unit, fact.unit)
