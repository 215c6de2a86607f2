"""The one shape of every result, so that one renderer serves them all and every number can be cited."""

from typing import Literal

from dartlab.data.model import DataAsOf, Document, Entity, Fact, Record

# A number is always a Fact. Text cells hold words, codes and dates; None is a figure that is missing.
Cell = Fact | str | None


class Row(Record, frozen=True):
    label: str
    cells: tuple[Cell, ...]


class Table(Record, frozen=True):
    title: str
    columns: tuple[str, ...]  # one for each cell of a row
    rows: tuple[Row, ...]
    row_heading: str = ""
    notes: tuple[str, ...] = ()


class Assumption(Record, frozen=True):
    key: str  # the override that sets it
    value: Fact | str
    origin: str  # "override", or how the default was found
    extreme: str = ""  # why the value is out of the ordinary, if it is


class Report(Record, frozen=True):
    title: str
    tables: tuple[Table, ...] = ()
    company: Entity | None = None
    documents: tuple[Document, ...] = ()
    assumptions: tuple[Assumption, ...] = ()
    gaps: tuple[str, ...] = ()  # what could not be measured, and why
    notes: tuple[str, ...] = ()
    data_as_of: DataAsOf | None = None

    @property
    def assessment_status(self) -> Literal["complete", "partial"]:
        return "partial" if self.gaps else "complete"
