"""The SEC's XBRL replies: one company's facts, and frames of one element across the market."""

import datetime as dt
import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import TypeVar

import msgspec

from dartlab.base.errors import DartLabError
from dartlab.data.formats.limits import MAX_WHOLE_BYTES, check_size
from dartlab.data.statements import archive
from dartlab.data.statements.filing import Filed, Filer
from dartlab.data.statements.intake import Intake
from dartlab.data.statements.sec_filing import TAXONOMIES, SecFiling, is_statement_form

Reply = TypeVar("Reply")


class _Value(msgspec.Struct, gc=False):
    end: str
    val: Decimal
    accn: str
    start: str = ""
    form: str = ""
    filed: str = ""
    fy: int | None = None
    cik: int = 0
    entityName: str | None = None


class _Element(msgspec.Struct):
    label: str | None = None
    units: dict[str, list[_Value]] = {}


class _CompanyFacts(msgspec.Struct):
    cik: int | str
    facts: dict[str, dict[str, _Element]]
    entityName: str | None = None


class _Frame(msgspec.Struct):
    taxonomy: str
    tag: str
    uom: str
    data: list[_Value]
    label: str | None = None


def _decode(content: bytes, shape: type[Reply], what: str) -> Reply:
    check_size(len(content), MAX_WHOLE_BYTES, "The reply")
    try:
        return msgspec.json.decode(content.removeprefix(b"\xef\xbb\xbf"), type=shape)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise DartLabError(f"It is not {what}: {error}.") from error


def _day(text: str) -> dt.date | None:
    """None for the mistyped dates that filers do send, such as the year 0202."""
    try:
        day = dt.date.fromisoformat(text)
    except ValueError:
        return None
    return day if 1950 < day.year < 2200 else None


def _add(filing: SecFiling, tag: str, label: str | None, unit: str, value: _Value) -> None:
    start, end = _day(value.start) if value.start else None, _day(value.end)
    if end and (start or not value.start) and value.val.is_finite() and value.val.adjusted() < 24:
        spelt_out = label or re.sub(r"(?<=[a-z])(?=[A-Z])", " ", tag.partition(":")[2])
        filing.add(tag, spelt_out, unit, (start, end), value.val)


def padded_cik(cik: int | str) -> str:
    if not re.fullmatch(r"\d{1,10}", str(cik), re.ASCII):
        raise DartLabError(f"{str(cik)[:20]!r} is not a CIK.")
    return str(cik).zfill(10)


def read_companyfacts(content: bytes, intake: Intake) -> Iterator[Filed]:
    reply = _decode(content, _CompanyFacts, "the SEC's company facts")
    cik = padded_cik(reply.cik)
    filings: dict[str, SecFiling] = {}
    for taxonomy in TAXONOMIES:
        for name, element in reply.facts.get(taxonomy, {}).items():
            tag = f"{taxonomy}:{name}"
            for unit, values in element.units.items():
                for value in values:
                    if (filing := filings.get(value.accn)) is None:
                        filing = SecFiling(
                            cik, "companyfacts", value.accn, value.form, _day(value.filed), value.fy
                        )
                        filings[value.accn] = filing
                    _add(filing, tag, element.label, unit, value)
    latest = max((filing.filed for filing in filings.values() if filing.filed), default=None)
    intake.saw(Filer("US", cik, reply.entityName or "", seen_on=latest))
    for filing in filings.values():
        if is_statement_form(filing.form) and (filed := filing.finish()):
            yield filed


def read_frames(replies: Iterable[bytes], intake: Intake) -> Iterator[Filed]:
    """A filing's figures arrive one frame at a time, so each is joined to those already stored."""
    filings: dict[tuple[int, str], SecFiling] = {}
    for content in replies:
        frame = _decode(content, _Frame, "an SEC frame")
        if frame.taxonomy not in TAXONOMIES:
            intake.skipped["frames that are not from financial statements"] += 1
            continue
        tag, unit = f"{frame.taxonomy}:{frame.tag}", frame.uom.replace("-per-", "/")
        for value in frame.data:
            if (filing := filings.get((value.cik, value.accn))) is None:
                filing = SecFiling(padded_cik(value.cik), "frames", value.accn, "filing, through XBRL frames")
                filings[value.cik, value.accn] = filing
                intake.saw(Filer("US", filing.cik, value.entityName or ""))
            _add(filing, tag, frame.label, unit, value)
    while filings:
        filing = filings.popitem()[1]
        if (filed := filing.finish()) and (stored := archive.read_filed(filed.filing)):
            filing.absorb(stored)
            filed = filing.finish()
        if filed:
            yield filed
