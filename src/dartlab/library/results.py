"""A Report as Python users get it: it prints, and turns into frames or plain data."""

from typing import TYPE_CHECKING, Any

import msgspec

from dartlab.data.model import DataAsOf, Fact
from dartlab.engines.report import Cell, Report
from dartlab.engines.sheet import facts_in
from dartlab.library.text import report_html, report_text

if TYPE_CHECKING:
    import polars as pl


class Result(Report, frozen=True):
    """`assumptions`, `gaps`, `tables` and `documents` are attributes too. Every number is a Fact."""

    @classmethod
    def of(cls, report: Report) -> "Result":
        return cls(*msgspec.structs.astuple(report))

    @property
    def assessmentStatus(self) -> str:
        return self.assessment_status

    @property
    def dataAsOf(self) -> DataAsOf | None:
        return self.data_as_of

    @property
    def facts(self) -> list[Fact]:
        return facts_in(self.tables)

    @property
    def frames(self) -> "dict[str, pl.DataFrame]":
        """Each table as a Polars frame, by its title."""
        from dartlab.library.frames import table_frame

        return {table.title: table_frame(table) for table in self.tables}

    @property
    def frame(self) -> "pl.DataFrame":
        """The first table: the rows of a scan, a search or a comparison."""
        import polars as pl

        from dartlab.library.frames import table_frame

        return table_frame(self.tables[0]) if self.tables else pl.DataFrame()

    def to_dict(self) -> dict[str, Any]:
        """Fit for JSON. Values are decimal strings, so that none loses a digit."""
        tables = [
            {
                "title": table.title,
                "columns": table.columns,
                "rows": [{"label": row.label, "cells": [*map(_plain, row.cells)]} for row in table.rows],
                "notes": table.notes,
            }
            for table in self.tables
        ]
        assumptions = [
            {
                "key": each.key,
                "value": _plain(each.value),
                "origin": each.origin,
                "extreme": each.extreme or None,
            }
            for each in self.assumptions
        ]
        whole = {
            "title": self.title,
            "company": self.company,
            "assessmentStatus": self.assessment_status,
            "dataAsOf": self.data_as_of,
            "tables": tables,
            "documents": self.documents,
            "assumptions": assumptions,
            "gaps": self.gaps,
            "notes": self.notes,
        }
        return msgspec.json.decode(msgspec.json.encode(whole), type=dict[str, Any])

    def __repr__(self) -> str:
        return report_text(self)

    def _repr_html_(self) -> str:
        return report_html(self)


def _plain(cell: Cell, depth: int = 1) -> Any:
    """A fact with its direct inputs. Their inputs stay on the Fact, since a valuation has thousands."""
    if not isinstance(cell, Fact):
        return cell
    period = cell.period
    plain = {
        "account": cell.account,
        "label": cell.label,
        "value": f"{cell.value:f}",
        "unit": cell.unit,
        "currency": cell.currency,
        "period": period.label,
        "start": period.start,
        "end": period.end,
        "scope": cell.scope,
        "nature": cell.nature,
        "variant": cell.variant,
        "source": cell.source,
        "restated": cell.restated,
        "warnings": cell.warnings,
        "formula": cell.formula if depth else "",
        "inputs": [_plain(source, 0) for source in cell.inputs if depth],
    }
    return {key: value for key, value in plain.items() if value}
