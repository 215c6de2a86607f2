"""A note: what someone concluded about a company or a sector, and the figures that it rested on."""

import datetime as dt
import hashlib
import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Annotated

import msgspec

from dartlab.base.errors import NotFoundError, UsageError
from dartlab.data import companies
from dartlab.data.model import Entity, Fact, Scope
from dartlab.data.notation import write_fact
from dartlab.evidence.refs import REF_ID_PATTERN

MAX_NARRATIVE_CHARACTERS = 4_000
MAX_NOTE_BYTES = 48 * 1024
_MAX_DIGITS = 24
CompanyId = Annotated[str, msgspec.Meta(pattern=r"^([0-9A-Z]{6}|[0-9]{10})?\Z")]
# Ref ids belong to one conversation. In any other they would name different evidence.
_CITATION = re.compile(rf" ?\[{REF_ID_PATTERN}(?:[,;] ?{REF_ID_PATTERN})*\]")


class Filed(msgspec.Struct, frozen=True, rename="camel"):
    """A figure as it stood in a filing when the note was written."""

    company_id: CompanyId
    account: str
    period: str
    scope: Scope | None
    value: Decimal
    filing: str = ""
    url: str = ""

    def __post_init__(self) -> None:
        if not (self.value.is_finite() and abs(self.value.adjusted()) < _MAX_DIGITS):
            raise ValueError("`value` is not a figure that a filing could hold")


class KeyFigure(msgspec.Struct, frozen=True):
    label: str
    text: str
    period: str = ""
    filed: tuple[Filed, ...] = ()  # none where the figure was only typed
    ref: str = ""  # "OUTCOME REF", for `dartlab evidence`. It is run history, so it is never exported.


class Note(msgspec.Struct, frozen=True, kw_only=True, rename="camel"):
    id: str = ""
    company: str = ""
    company_id: CompanyId = ""
    sector: str = ""
    narrative: str
    strengths: tuple[str, ...] = ()
    weaknesses: tuple[str, ...] = ()
    key_figures: tuple[KeyFigure, ...] = ()
    source: str = ""
    date: dt.date | None = None

    def without_history(self) -> "Note":
        figures = tuple(msgspec.structs.replace(figure, ref="") for figure in self.key_figures)
        return msgspec.structs.replace(self, key_figures=figures)


def finished(note: Note) -> Note:
    """Check a note, look up its company and sector, and name it by its content."""
    narrative = without_citations(note.narrative).strip()
    if not narrative:
        raise UsageError("A note needs a narrative.")
    if not (note.company or note.company_id or note.sector):
        raise UsageError("A note needs a company or a sector.")
    if len(narrative) > MAX_NARRATIVE_CHARACTERS:
        raise UsageError(f"A note's narrative is at most {MAX_NARRATIVE_CHARACTERS:,} characters.")
    note = msgspec.structs.replace(note, id="", narrative=narrative)
    try:
        if len(msgspec.json.encode(note)) > MAX_NOTE_BYTES:
            raise UsageError(f"A note is at most {MAX_NOTE_BYTES // 1024} KiB.")
    except UnicodeEncodeError:
        raise UsageError("The note is not valid Unicode text. Check the terminal's encoding.") from None
    if company := company_of(note):
        note = msgspec.structs.replace(
            note,
            company=company.name if company.name != company.id else note.company or company.id,
            company_id=company.id,
            sector=note.sector or companies.profile(company).industry,
        )
    identity = msgspec.json.encode([note.company_id or note.company or note.sector, narrative, note.date])
    return msgspec.structs.replace(note, id=f"n-{hashlib.sha256(identity).hexdigest()[:10]}")


def company_of(note: Note) -> Entity | None:
    """None where the note names no company that is known yet. It is looked up again whenever it is read."""
    if note.company_id:
        return companies.entity(note.company_id)
    return known_company(note.company) if note.company else None


def known_company(query: str) -> Entity | None:
    """A note may be about a company that the store has never seen."""
    try:
        return companies.resolve(query)
    except companies.AmbiguousCompany:
        raise
    except NotFoundError:
        numbers = companies.numbers_in(query)
        return companies.entity(numbers[0]) if numbers else None


def without_citations(text: str) -> str:
    return _CITATION.sub("", text)


def key_figure(fact: Fact, ref: str = "") -> KeyFigure:
    return KeyFigure(fact.label, write_fact(fact), fact.period.label, tuple(dict.fromkeys(_filed(fact))), ref)


def _filed(fact: Fact) -> Iterator[Filed]:
    if fact.nature == "filed" and fact.company:
        filing, url = (fact.source.id, fact.source.url) if fact.source else ("", "")
        yield Filed(fact.company.id, fact.account, fact.period.label, fact.scope, fact.value, filing, url)
    else:
        for given in fact.inputs:
            yield from _filed(given)
