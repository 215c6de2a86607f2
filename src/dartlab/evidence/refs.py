"""A ref is one piece of evidence with a short id that a model can cite, as in `258.9조 원 [v3]`."""

from typing import Any, Literal

import msgspec

from dartlab.data.model import Document, Fact

RefKind = Literal["skill", "api", "execution", "table", "value", "date", "doc", "web", "artifact", "verify"]

PREFIXES: dict[RefKind, str] = {
    "skill": "s",
    "api": "a",
    "execution": "x",
    "table": "t",
    "value": "v",
    "date": "dt",
    "doc": "d",
    "web": "w",
    "artifact": "f",
    "verify": "k",
}
REF_ID_PATTERN = rf"(?:{'|'.join(sorted(PREFIXES.values(), key=len, reverse=True))})\d{{1,6}}"


class GridCell(msgspec.Struct, frozen=True, omit_defaults=True):
    text: str
    ref: str | None = None


class GridRow(msgspec.Struct, frozen=True):
    label: str
    cells: tuple[GridCell, ...]


class Grid(msgspec.Struct, frozen=True, rename="camel"):
    """A table as the model saw it."""

    row_heading: str
    columns: tuple[str, ...]
    rows: tuple[GridRow, ...]


class Ref(msgspec.Struct, frozen=True, rename="camel", omit_defaults=True):
    """Ids count up within a conversation, so a follow-up can cite what an earlier turn found."""

    id: str
    kind: RefKind
    title: str
    tool: str
    call_id: str
    fact: Fact | None = None  # kind value. Its own inputs are left out; `inputs` has their refs.
    inputs: tuple[str, ...] = ()
    document: Document | None = None  # kinds doc and web
    grid: Grid | None = None  # kind table
    detail: dict[str, Any] | None = None  # the other kinds
    preview: bool = False  # cut to fit the size limit

    @property
    def members(self) -> tuple[str, ...]:
        """The value refs that a citation of this table or execution stands for."""
        if self.grid is None:
            return () if self.kind == "value" else self.inputs
        return tuple(cell.ref for row in self.grid.rows for cell in row.cells if cell.ref)
