"""A stored filing whose columns have been given fiscal periods."""

import datetime as dt
from dataclasses import dataclass
from typing import NamedTuple

from dartlab.data.model import Period
from dartlab.data.statements.filing import Figure, Filing
from dartlab.data.statements.periods import Span


class Slot(NamedTuple):
    span: Span
    period: Period
    warning: str = ""


@dataclass(frozen=True, slots=True, eq=False)
class Sheet:
    filing: Filing
    figures: dict[str, list[Figure]]
    slots: tuple[Slot | None, ...]  # one for each column; None where its period cannot be told
    order: tuple[dt.date, dt.date]  # earlier sheets hold earlier vintages
    report: str  # shared by the copies of one report that came from different files

    @property
    def has_receipt(self) -> bool:
        """Frames name an accession, but not when it was filed nor in what form."""
        return self.filing.origin not in ("dart_bulk", "frames")
